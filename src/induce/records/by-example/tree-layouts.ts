import type { Element } from 'domhandler'
import { visibleTextNodes } from '../../../document/text.ts'
import { getScopeNode, type Scope } from '../../../extract/records/scope.ts'
import { fractionWhere, groupBy, sampleEvenly } from '../../arrays.ts'
import { mentionsField } from '../../labels/hints.ts'
import { MAX_HEADER_LENGTH } from '../header-row.ts'
import type { Layout } from '../regions/layout.ts'
import { writeLayout } from '../regions/layout.ts'
import type { Segment } from '../regions/segments.ts'
import type { DataRecord } from '../regions/select-records.ts'
import { type ExampleRegion, findExampleRegions, findValues } from './example-regions.ts'
import { findTitleElements, joinedTablesLayout, sidewaysTableLayout, tableLayout } from './table-layouts.ts'
import type { ExampleRecord } from './types.ts'

const SAMPLE_SIZE = 20

const readTexts = ({ nodes }: Segment): string[] =>
  visibleTextNodes(nodes.flatMap(({ domNodes }) => domNodes))
const hasDigits = (record: Segment): boolean => readTexts(record).some((text) => /\d/.test(text))

/**
 * A header may be built just like the rows below it. It shows by coming first, and by naming the fields,
 * being the same above every list, or having no digits where the records do.
 */
function dropHeaders({ records, examples }: ExampleRegion, words: string[]): DataRecord[] {
  const lists = [...groupBy(records, ({ head }) => head.parent).values()].filter(({ length }) => length > 1)
  const firsts = lists.map(([first]) => first as Segment)
  const heads = new Set(firsts.map(({ head }) => head))
  if (examples.some(({ head }) => heads.has(head))) return records
  const namesFields = (record: Segment): boolean =>
    fractionWhere(readTexts(record), (text) => mentionsField(text, words)) >= 0.5
  const variantsAt = (at: number): number =>
    new Set(lists.map((list) => readTexts(list[at] as Segment).join())).size
  const areHeaders =
    (firsts.every(namesFields) && !examples.some(namesFields)) ||
    (variantsAt(0) === 1 && variantsAt(1) > 1) ||
    (firsts.every(
      (first) => !hasDigits(first) && readTexts(first).every(({ length }) => length <= MAX_HEADER_LENGTH),
    ) &&
      lists.every((list) => sampleEvenly(list.slice(1), SAMPLE_SIZE).every(hasDigits)))
  return areHeaders ? records.filter(({ head }) => !heads.has(head)) : records
}

const headElements = (segments: Segment[]): Element[] => segments.map(({ head }) => head.element as Element)

/** Where records like the examples may be in a page's markup. */
export function proposeTreeLayouts(examples: ExampleRecord[], scopes: Scope[], words: string[]): Layout[] {
  const roots = scopes.map(getScopeNode)
  const layouts = findExampleRegions(examples, roots).flatMap((region) => {
    const [first] = headElements(region.examples) as [Element]
    const titles = findTitleElements(first)
    const isData = ({ head }: Segment): boolean => titles.has(first) || !titles.has(head.element)
    const records = dropHeaders(region, words).filter(isData)
    const areRows = records.every(({ nodes }) => nodes.length === 1)
    const joined = areRows && joinedTablesLayout(region.examples[0] as Segment, records, roots)
    return [
      ...(joined ? [joined] : areRows ? tableLayout(first, headElements(records)) : []),
      writeLayout({ ...region, records }, roots, new Set(headElements(region.doubtful.filter(isData)))),
    ]
  })
  return [...sidewaysTableLayout(examples.slice(0, 2).map(findValues)), ...layouts]
}
