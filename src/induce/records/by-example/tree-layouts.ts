import { type Element, isTag } from 'domhandler'
import { closest } from '../../../document/nodes.ts'
import { visibleText } from '../../../document/text.ts'
import { getScopeNode, type Scope } from '../../../extract/records/scope.ts'
import { buildGrid } from '../../../extract/table/grid.ts'
import { layOutRows } from '../../../extract/table/layout.ts'
import { shareOf } from '../../arrays.ts'
import { contains } from '../../dom/ancestors.ts'
import { escapeCssName } from '../../selectors/escape.ts'
import { writeEach } from './each.ts'
import { liftToParents, widenToItems } from './items.ts'
import { type ExampleSegmentation, segmentExamples } from './segment-examples.ts'
import { findSimilarRecords } from './similar-records.ts'
import { siblingWindow } from './similarity.ts'
import type { ExampleRecord, Layout } from './types.ts'

const MAX_SEGMENTATIONS = 3
const MAX_HEADER_CHARS = 40
const LOOK_AHEAD = 3
const TABLE_COVERAGE = 0.9

/** Headers with digits, such as a date, will have changed by the next crawl. */
function lastingHeaders(texts: string[]): string[] {
  return [...new Set(texts)].filter(
    (text) => /\p{L}/u.test(text) && !/\d/.test(text) && text.length <= MAX_HEADER_CHARS,
  )
}

/** The table as a `table` group, if it has a header and its rows are the members. */
function tableLayout(head: Element, members: Element[]): Layout[] {
  const table = head.name === 'tr' && closest(head, ({ name }) => name === 'table')
  if (!table) return []
  const chosen = new Set(members)
  const rows = layOutRows(table)
  const above = rows[rows.findIndex(({ element }) => chosen.has(element)) - 1]
  const marked = buildGrid(table)?.columns.map(({ header }) => header) ?? []
  const headers = lastingHeaders(
    marked.some(Boolean) ? marked : (above?.cells ?? []).map((cell) => (cell ? visibleText(cell) : '')),
  )
  const data = headers.length < 2 ? undefined : buildGrid(table, headers.slice(0, 4))?.rows
  const fits =
    data &&
    shareOf(
      data,
      ({ element, cells }) => chosen.has(element) || cells.some((cell) => cell && cell.parent !== element),
    ) >= TABLE_COVERAGE
  return fits ? [{ table: { headers: headers.slice(0, 4) } }] : []
}

/** A table whose records are its columns. */
function sidewaysTableLayout([first, second]: Element[]): Layout[] {
  const [a, b] = [first, second].map(
    (head) => head && closest(head, ({ name }) => name === 'td' || name === 'th'),
  )
  const table = a && a !== b && a.parent === b?.parent && closest(a, ({ name }) => name === 'table')
  const headers = table
    ? lastingHeaders(layOutRows(table).map(({ cells }) => (cells[0] ? visibleText(cells[0]) : '')))
    : []
  return headers.length > 1 ? [{ table: { headers: headers.slice(0, 4), sideways: true } }] : []
}

function siblingRunLayout({ heads, extent, separator }: ExampleSegmentation, each: string): Layout {
  const window = siblingWindow(heads[0] as Element, 0, extent[1] + LOOK_AHEAD).map(({ node }) => node)
  const tags = window.map((node) => (isTag(node) ? escapeCssName(node.name) : ''))
  // Where `<p>` parts the records, all but the first lie in one; the first must end before it.
  const nextHolder = window.findIndex(
    (node, at) => at > 0 && heads.some((head) => head !== node && contains(node, head)),
  )
  const end = nextHolder > 0 ? nextHolder : tags.indexOf(separator ?? 'hr')
  const until = end > extent[1] && tags.indexOf(tags[end] ?? '') === end ? tags[end] : each
  if (!separator) return { each, until }
  return { each, since: escapeCssName(separator), ...(extent[1] > 0 && { until }) }
}

function writeLayouts(segmentation: ExampleSegmentation, regions: Scope[], words: string[]): Layout[] {
  const isRun = segmentation.extent.some(Boolean)
  const found = findSimilarRecords(isRun ? segmentation : widenToItems(segmentation, regions), regions, words)
  const members = isRun ? found : liftToParents(found, regions)
  const { sure } = members
  const each = writeEach(members, regions.map(getScopeNode))
  if (isRun) return [siblingRunLayout(segmentation, each)]
  const head = closest(segmentation.heads[0] as Element, (element) => sure.includes(element))
  return [...(head ? tableLayout(head, sure) : []), ...sidewaysTableLayout(segmentation.heads), { each }]
}

/** Where records like the samples may be in a page's markup. */
export function proposeTreeLayouts(samples: ExampleRecord[], regions: Scope[], words: string[]): Layout[] {
  const segmentations = segmentExamples(samples)
  const isNearBest = ({ coverage }: ExampleSegmentation): boolean =>
    coverage >= (segmentations[0]?.coverage ?? 0) - 0.5
  const single = segmentations.find(({ extent }) => !extent.some(Boolean))
  const chosen = new Set([
    ...segmentations.filter(isNearBest).slice(0, MAX_SEGMENTATIONS),
    ...(single ? [single] : []),
  ])
  return [...chosen].flatMap((segmentation) => writeLayouts(segmentation, regions, words))
}
