import { visibleText } from '../../../document/text.ts'
import { groupBy } from '../../arrays.ts'
import type { TreeNode } from '../../dom/simplified-tree.ts'
import { DETAIL_SCORE } from '../../weights.ts'
import type { SitePages } from '../finding.ts'

const MAX_TITLE_LENGTH = 40
const MAX_ITEM_LENGTH = 80

/** Short texts under a heading, such as a hotel's amenities. */
export interface TitledList {
  title: string
  /** One from each page that has it. */
  lists: TreeNode[]
}

/** Two or more items with one tag and class, which is how their shape counts them. */
function holdsChips({ shape, children }: TreeNode): boolean {
  const [kind, other] = shape.children
  return children.length > 1 && !other && kind?.signature !== '' && /^(?:span|div)$/.test(kind?.tag ?? '')
}

function findTitle(list: TreeNode): string | undefined {
  const { shape, parent, index, children, chars, linkChars } = list
  const heading = /^[uo]l$/.test(shape.tag) || holdsChips(list) ? parent?.children[index - 1] : undefined
  const isTitled = heading && /^h[2-6]$/.test(heading.shape.tag) && heading.chars <= MAX_TITLE_LENGTH
  const isPlain = (item: TreeNode): boolean => item.runs <= 1 && item.chars <= MAX_ITEM_LENGTH
  return isTitled && linkChars < chars && children.every(isPlain) ? visibleText(heading.domNodes) : undefined
}

/** The first page's lists whose headings most of the pages share, and whose items they do not. */
export function findTitledLists({ tree, noise, pages }: SitePages): TitledList[] {
  const titled = [...tree.byElement.values()].filter(
    (part) => findTitle(part) && !part.hidden && noise.isInBody(part),
  )
  return [...groupBy(titled, findTitle)]
    .map(([title = '', lists]) => ({ title, lists }))
    .filter(({ lists }) => lists[0]?.page === 0 && lists.length * 2 > pages.length)
    .filter(({ lists }) => new Set(lists.map(({ page }) => page)).size === lists.length)
    .filter(({ lists }) => lists.some((list) => noise.importanceOf(list) > DETAIL_SCORE.minListImportance))
}
