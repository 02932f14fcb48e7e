// A list may go on under further headings, in wrappers that are named for their section or lie at another depth.
import { existsOne } from 'domutils'
import { maxBy } from 'es-toolkit'
import { visibleText } from '../../../document/text.ts'
import { groupBy, sampleEvenly } from '../../arrays.ts'
import { isAside, isPageWrapper } from '../../dom/boilerplate.ts'
import { similarity } from '../../dom/matching.ts'
import { lineage, type SimplifiedTree, type TreeNode } from '../../dom/simplified-tree.ts'
import { SECTION } from '../../weights.ts'
import { ASIDE_TITLE } from '../../words.ts'
import { recordFinder, type Segment, segmentAt } from './segments.ts'

const MAX_MODELS = 5
const MAX_BLOCKS_BACK = 4

/** The short block that stands last before a node, at any level. A heading goes before a nearer plain one. */
export function findTitle(node: TreeNode): TreeNode | undefined {
  // A row's title stands above its table's header.
  const before = lineage(node)
    .slice(0, node.shape.tag === 'tr' ? -2 : undefined)
    .flatMap(({ parent, index }) => parent?.children.slice(Math.max(0, index - MAX_BLOCKS_BACK), index) ?? [])
    .filter(({ chars }) => chars > 0)
    .slice(-MAX_BLOCKS_BACK)
  const isShort = ({ runs, chars }: TreeNode): boolean => runs <= 2 && chars <= SECTION.maxTitleChars
  const near = before.slice(before.findLastIndex((block) => !isShort(block) && block.runs > 1) + 1)
  return near.findLast(({ shape }) => /^h\d$/.test(shape.tag)) ?? near.findLast(isShort)
}

/** Whether the markup or the title says that a part of the page only accompanies its data. */
export function isAccompanying(node: TreeNode): boolean {
  const title = findTitle(node)
  return (
    lineage(node).some((each) => each.element && !isPageWrapper(each) && isAside(each.element)) ||
    (title !== undefined && ASIDE_TITLE.test(visibleText(title.domNodes)))
  )
}

const hasHeaderCell = ({ domNodes }: TreeNode): boolean => existsOne(({ name }) => name === 'th', domNodes)

/** The lowest node that holds all the records. */
function findContainer(records: Segment[]): TreeNode {
  const [first = [], last = []] = [records[0], records.at(-1)].map((record) =>
    lineage(record?.head.parent as TreeNode),
  )
  return first.findLast((node) => last.includes(node)) ?? (first[0] as TreeNode)
}

/**
 * A list's segments with the like ones under other parents, if there are any: those under a like title, and those
 * that stand among the list's own in a wrapper of theirs, as an indented search result does.
 */
export function joinSections(
  records: Segment[],
  { byElement, shapes }: SimplifiedTree,
): Segment[] | undefined {
  const { head, nodes, shape } = records[0] as Segment
  // Whether tables belong together shows in their headers, which the table finder compares.
  const isHeadedRow = head.shape.tag === 'tr' && hasHeaderCell(head.parent?.parent as TreeNode)
  if (isHeadedRow || /^t[dh]$/.test(head.shape.tag) || isAccompanying(head)) return undefined
  const titleTag = findTitle(nodes[0] as TreeNode)?.shape.tag
  const container = findContainer(records)
  const models = sampleEvenly(records, MAX_MODELS)
  const parents = new Set(records.map((record) => record.head.parent))
  const holders = new Set([...parents].flatMap((parent) => lineage(parent as TreeNode)))
  const findOwner = recordFinder(records)
  const others = [...byElement.values()].filter(
    (node) =>
      node.shape.tag === head.shape.tag &&
      node.shape.signature === head.shape.signature &&
      !parents.has(node.parent) &&
      !holders.has(node) &&
      !findOwner(node),
  )
  const isSection = (first: TreeNode): boolean =>
    titleTag !== undefined &&
    first.parent?.shape.tag === head.parent?.shape.tag &&
    findTitle(first)?.shape.tag === titleTag
  const isAmong = (first: TreeNode): boolean =>
    shape.size >= SECTION.minUntitledNodes && [first.parent, first.parent?.parent].includes(container)
  const isAlike = (segment: Segment): boolean =>
    segment.runs > 1 &&
    models.some((model) => similarity(segment.shape, model.shape) >= SECTION.minSimilarity)
  const selectAlike = (heads: TreeNode[]): Segment[] => {
    const first = heads[0] as TreeNode
    if (!(isAmong(first) || isSection(first)) || isAccompanying(first)) return []
    const ways = segmentAt(heads, shapes).map(({ segments }) => segments.filter(isAlike))
    const most = maxBy(ways, ({ length }) => length) ?? []
    return most.length * 2 >= heads.length ? most : []
  }
  const added = [...groupBy(others, ({ parent }) => parent).values()].flatMap(selectAlike)
  if (added.length === 0) return undefined
  const byHead = new Map([...records, ...added].map((segment) => [segment.head, segment]))
  return [...byElement.values()].flatMap((node) => byHead.get(node) ?? [])
}
