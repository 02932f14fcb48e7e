import type { AnyNode, Element } from 'domhandler'
import { maxBy, uniqBy } from 'es-toolkit'
import { visibleText } from '../../../document/text.ts'
import { compileTexts } from '../../../extract/fields/rule.ts'
import type { OpenPage } from '../../../extract/open-page.ts'
import type { Rule } from '../../../template/format/field.ts'
import { groupBy, sampleEvenly } from '../../arrays.ts'
import { isHeading, type TreeNode } from '../../dom/simplified-tree.ts'
import { writeSetSelector } from '../../selectors/write.ts'
import type { SitePages } from '../finding.ts'
import type { DraftColumn } from './column.ts'
import { findDateRegex } from './trim.ts'

const MAX_HEADING_LENGTH = 100
const NEAR_BLOCKS = 8
const CHECKED_RECORDS = 60

interface Heading {
  part: TreeNode
  element: Element
  text: string
  /** How many records come before it on its page. */
  recordsBefore: number
  /** It is the first text of an element that holds the records too. */
  isLead: boolean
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
      const add = (nodes: AnyNode[], isLead: boolean): number =>
        headings.push({ part, element, text: visibleText(nodes), recordsBefore: seen, isLead })
      const [lead] = part.children
      if (around.has(part) && shape.tag === 'li' && lead?.text) add(lead.domNodes, true)
      if (!around.has(part) && chars <= MAX_HEADING_LENGTH && (hasOwnText || isHeading(part)))
        add(element.children, false)
      else part.children.forEach(visit)
    }
    root.children.forEach(visit)
    return headings.filter(({ recordsBefore }) => recordsBefore < seen)
  })
}

const countSections = (kind: Heading[]): number =>
  new Set(kind.filter(({ part }) => part.page === 0).map(({ recordsBefore }) => recordsBefore)).size

/** The wrappers of sections may each have a name of their own, and so may headings. */
function describeKind({ part }: Heading): string {
  const { shape, parent, chars, index } = part
  if (isHeading(part)) return shape.tag
  const isCell = /^t[dh]$/.test(shape.tag)
  return [parent?.shape.tag, shape.tag, shape.signature, parent?.chars === chars, isCell && index].join()
}

/** Those kinds of heading of which one stands before the first record, the nearest first. */
function groupByKind(headings: Heading[], describe: (heading: Heading) => unknown): Heading[][] {
  return [...groupBy(headings, describe).values()].filter((kind) => kind[0]?.recordsBefore === 0).reverse()
}

function writeRule(kind: Heading[], { documents }: SitePages): Rule {
  const elements = kind.map(({ element }) => element)
  return { heading: writeSetSelector(elements, documents), ...(kind[0]?.isLead && { textNode: 0 }) }
}

/** A rule for the title of each record's section, if the titles tell the sections apart. */
function findSectionRule(headings: Heading[], heads: TreeNode[], site: SitePages): Rule | undefined {
  const onPage = heads.filter(({ page }) => page === 0)
  const sample = sampleEvenly([...onPage.entries()], CHECKED_RECORDS)
  const listTitles = (kind: Heading[]): (string | undefined)[] =>
    sample.map(
      ([at]) => kind.findLast(({ part, recordsBefore }) => part.page === 0 && recordsBefore <= at)?.text,
    )
  // Any block may happen to stand between records, but only a title differs each time, and is alone of its kind there.
  const areTitles = (kind: Heading[]): boolean => {
    const own = kind.filter(({ part }) => part.page === 0)
    return (
      isHeading((kind[0] as Heading).part) || uniqBy(own, ({ text }) => text).length === countSections(own)
    )
  }
  const rank = (kind: Heading[]): number =>
    countSections(kind) + (isHeading((kind[0] as Heading).part) ? 0.5 : 0)
  const open = site.pages[0] as OpenPage
  for (const kind of groupByKind(headings, describeKind).sort((a, b) => rank(b) - rank(a))) {
    if (countSections(kind) < 2 || !areTitles(kind)) continue
    const titles = listTitles(kind)
    if (new Set(titles).size < 2) continue
    const rule = writeRule(kind, site)
    // Sections of other lengths would put other elements at these positions.
    if (rule.heading?.includes(':nth-')) continue
    const read = compileTexts(rule)
    if (sample.every(([, { element }], at) => read({ open, anchor: element })[0] === titles[at])) return rule
  }
  return undefined
}

/** What the headings over a list say of its records: their date, or the section that they stand in. */
export function findHeadingColumns(
  records: { head: TreeNode; nodes: TreeNode[] }[],
  site: SitePages,
): DraftColumn[] {
  if (records.length === 0) return []
  const headings = findHeadings(records, site.tree.roots)
  const isDated = ({ text }: Heading): boolean => /\d/.test(text) && findDateRegex([text]) !== undefined

  // A single date is the list's only if it is a title, or stands right above.
  const near = headings
    .filter(({ part, recordsBefore }) => part.page === 0 && recordsBefore === 0)
    .slice(-NEAR_BLOCKS)
  const isOfList = (kind: Heading[]): boolean =>
    countSections(kind) > 1 || kind.some((heading) => near.includes(heading) || isHeading(heading.part))
  const dated = maxBy(
    groupByKind(headings.filter(isDated), ({ part }) => part.path).filter(isOfList),
    countSections,
  )
  const regex = dated && findDateRegex(dated.map(({ text }) => text))
  const section = findSectionRule(
    headings.filter((heading) => !dated?.includes(heading)),
    records.map(({ head }) => head),
    site,
  )
  return [
    ...(dated && regex
      ? [{ rule: { ...writeRule(dated, site), regex }, name: 'date', isFallback: true }]
      : []),
    ...(section ? [{ rule: section, name: 'section' }] : []),
  ]
}
