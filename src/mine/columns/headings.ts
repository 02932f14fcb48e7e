import type { Element } from 'domhandler'
import { textOf } from '../../extract/text.ts'
import { groupBy, maxBy } from '../collections.ts'
import { cssForAll } from '../css/write.ts'
import type { Site } from '../finding.ts'
import type { Part } from '../tree/outline.ts'
import type { Column } from './column.ts'
import { dateExpressionOf } from './trim.ts'

const LONGEST_HEADING = 100
const NEAR_BLOCKS = 8
const TITLE_TAG = /^(?:h[1-6]|caption|summary|legend)$/

interface Heading {
  part: Part
  element: Element
  text: string
  /** How many records come before it on its page. */
  recordsBefore: number
}

/** Short blocks outside the records that are titles or hold a date, up to each page's last record. */
function headingsBefore(records: { head: Part; parts: Part[] }[], roots: Part[]): Heading[] {
  const heads = new Set(records.map(({ head }) => head))
  const taken = new Set(records.flatMap(({ parts }) => parts))
  const around = new Set<Part>()
  for (const head of heads)
    for (let part = head.parent; part && !around.has(part); part = part.parent) around.add(part)

  return roots.flatMap((root) => {
    const headings: Heading[] = []
    let seen = 0
    const visit = (part: Part): void => {
      const { element, letters, shape } = part
      if (heads.has(part)) seen++
      if (!element || taken.has(part) || letters === 0 || (shape.tag === 'form' && !around.has(part))) return
      const hasOwnText = part.children.some((child) => !child.element && child.letters > 0)
      if (!around.has(part) && letters <= LONGEST_HEADING && (hasOwnText || TITLE_TAG.test(shape.tag))) {
        headings.push({ part, element, text: textOf(element), recordsBefore: seen })
      } else part.children.forEach(visit)
    }
    root.children.forEach(visit)
    return headings.filter(({ recordsBefore }) => recordsBefore < seen)
  })
}

/** What the headings over a list say of its records: their date, or the section that they stand in. */
export function headingColumns(
  records: { head: Part; parts: Part[] }[],
  { outline, documents }: Site,
): Column[] {
  if (records.length === 0) return []
  const headings = headingsBefore(records, outline.roots)
  const isDated = ({ text }: Heading): boolean => /\d/.test(text) && dateExpressionOf([text]) !== undefined
  const sectionsOf = (kind: Heading[]): number =>
    new Set(kind.filter(({ part }) => part.page === 0).map(({ recordsBefore }) => recordsBefore)).size
  const kindsOf = (some: Heading[]): Heading[][] =>
    [...groupBy(some, ({ part }) => part.path).values()]
      .filter((kind) => kind[0]?.recordsBefore === 0)
      .reverse()

  // A single date is the list's only if it is a title, or stands right above.
  const near = headings
    .filter(({ part, recordsBefore }) => part.page === 0 && recordsBefore === 0)
    .slice(-NEAR_BLOCKS)
  const isOfList = (kind: Heading[]): boolean =>
    sectionsOf(kind) > 1 ||
    kind.some((heading) => near.includes(heading) || TITLE_TAG.test(heading.part.shape.tag))
  const dated = maxBy(kindsOf(headings.filter(isDated)).filter(isOfList), sectionsOf)
  const titled = maxBy(kindsOf(headings.filter(({ part }) => TITLE_TAG.test(part.shape.tag))), sectionsOf)
  const selectorOf = (kind: Heading[]): string =>
    cssForAll(
      kind.map(({ element }) => element),
      documents,
    )
  const regex = dated && dateExpressionOf(dated.map(({ text }) => text))
  const columns: Column[] =
    dated && regex ? [{ rule: { heading: selectorOf(dated), regex }, name: 'date', isSpare: true }] : []
  if (titled && sectionsOf(titled) > 1 && !titled.every(isDated))
    columns.push({ rule: { heading: selectorOf(titled) }, name: 'section' })
  return columns
}
