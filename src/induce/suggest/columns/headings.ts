import type { Element } from 'domhandler'
import { maxBy } from 'es-toolkit'
import { visibleText } from '../../../document/text.ts'
import { groupBy } from '../../arrays.ts'
import type { TreeNode } from '../../dom/simplified-tree.ts'
import { writeSetSelector } from '../../selectors/write.ts'
import type { SitePages } from '../finding.ts'
import type { DraftColumn } from './column.ts'
import { findDateRegex } from './trim.ts'

const MAX_HEADING_LENGTH = 100
const NEAR_BLOCKS = 8
const TITLE_TAG = /^(?:h[1-6]|caption|summary|legend)$/

interface Heading {
  part: TreeNode
  element: Element
  text: string
  /** How many records come before it on its page. */
  recordsBefore: number
}

/** Short blocks outside the records that are titles or hold a date, up to each page's last record. */
function findHeadings(records: { head: TreeNode; nodes: TreeNode[] }[], roots: TreeNode[]): Heading[] {
  const heads = new Set(records.map(({ head }) => head))
  const taken = new Set(records.flatMap(({ nodes }) => nodes))
  const around = new Set<TreeNode>()
  for (const head of heads)
    for (let part = head.parent; part && !around.has(part); part = part.parent) around.add(part)

  return roots.flatMap((root) => {
    const headings: Heading[] = []
    let seen = 0
    const visit = (part: TreeNode): void => {
      const { element, chars, shape } = part
      if (heads.has(part)) seen++
      if (!element || taken.has(part) || chars === 0 || (shape.tag === 'form' && !around.has(part))) return
      const hasOwnText = part.children.some((child) => !child.element && child.chars > 0)
      if (!around.has(part) && chars <= MAX_HEADING_LENGTH && (hasOwnText || TITLE_TAG.test(shape.tag))) {
        headings.push({ part, element, text: visibleText(element), recordsBefore: seen })
      } else part.children.forEach(visit)
    }
    root.children.forEach(visit)
    return headings.filter(({ recordsBefore }) => recordsBefore < seen)
  })
}

/** What the headings over a list say of its records: their date, or the section that they stand in. */
export function findHeadingColumns(
  records: { head: TreeNode; nodes: TreeNode[] }[],
  { tree, documents }: SitePages,
): DraftColumn[] {
  if (records.length === 0) return []
  const headings = findHeadings(records, tree.roots)
  const isDated = ({ text }: Heading): boolean => /\d/.test(text) && findDateRegex([text]) !== undefined
  const countSections = (kind: Heading[]): number =>
    new Set(kind.filter(({ part }) => part.page === 0).map(({ recordsBefore }) => recordsBefore)).size
  const groupByPath = (some: Heading[]): Heading[][] =>
    [...groupBy(some, ({ part }) => part.path).values()]
      .filter((kind) => kind[0]?.recordsBefore === 0)
      .reverse()

  // A single date is the list's only if it is a title, or stands right above.
  const near = headings
    .filter(({ part, recordsBefore }) => part.page === 0 && recordsBefore === 0)
    .slice(-NEAR_BLOCKS)
  const isOfList = (kind: Heading[]): boolean =>
    countSections(kind) > 1 ||
    kind.some((heading) => near.includes(heading) || TITLE_TAG.test(heading.part.shape.tag))
  const dated = maxBy(groupByPath(headings.filter(isDated)).filter(isOfList), countSections)
  const titled = maxBy(
    groupByPath(headings.filter(({ part }) => TITLE_TAG.test(part.shape.tag))),
    countSections,
  )
  const writeSelector = (kind: Heading[]): string =>
    writeSetSelector(
      kind.map(({ element }) => element),
      documents,
    )
  const regex = dated && findDateRegex(dated.map(({ text }) => text))
  const columns: DraftColumn[] =
    dated && regex ? [{ rule: { heading: writeSelector(dated), regex }, name: 'date', isFallback: true }] : []
  if (titled && countSections(titled) > 1 && !titled.every(isDated))
    columns.push({ rule: { heading: writeSelector(titled) }, name: 'section' })
  return columns
}
