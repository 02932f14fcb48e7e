import { type Element, isTag } from 'domhandler'
import { closest } from '../../document/nodes.ts'
import { visibleText } from '../../document/text.ts'
import { getScopeNode, type Scope } from '../../extract/records/scope.ts'
import { buildGrid } from '../../extract/table/grid.ts'
import { layOutRows } from '../../extract/table/layout.ts'
import { shareOf } from '../../mine/collections.ts'
import { escapeCssName } from '../../mine/css/escape.ts'
import { contains } from '../rules/tree.ts'
import { type Cut, cutsOf } from './cuts.ts'
import { eachOf } from './each.ts'
import { lifted, widened } from './items.ts'
import { membersOf } from './members.ts'
import { windowOf } from './resemblance.ts'
import type { Layout, Sample } from './types.ts'

const MOST_CUTS = 3
const LONGEST_HEADER = 40
const LOOK_AHEAD = 3
const TABLE_COVERAGE = 0.9

/** Headers with digits, such as a date, will have changed by the next crawl. */
function lastingHeaders(texts: string[]): string[] {
  return [...new Set(texts)].filter(
    (text) => /\p{L}/u.test(text) && !/\d/.test(text) && text.length <= LONGEST_HEADER,
  )
}

/** The table as a `table` group, if it has a header and its rows are the members. */
function tableOf(lead: Element, members: Element[]): Layout[] {
  const table = lead.name === 'tr' && closest(lead, ({ name }) => name === 'table')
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
function sidewaysTableOf([first, second]: Element[]): Layout[] {
  const [a, b] = [first, second].map(
    (lead) => lead && closest(lead, ({ name }) => name === 'td' || name === 'th'),
  )
  const table = a && a !== b && a.parent === b?.parent && closest(a, ({ name }) => name === 'table')
  const headers = table
    ? lastingHeaders(layOutRows(table).map(({ cells }) => (cells[0] ? visibleText(cells[0]) : '')))
    : []
  return headers.length > 1 ? [{ table: { headers: headers.slice(0, 4), sideways: true } }] : []
}

function runOf({ leads, reach, separator }: Cut, each: string): Layout {
  const window = windowOf(leads[0] as Element, 0, reach[1] + LOOK_AHEAD).map(({ node }) => node)
  const tags = window.map((node) => (isTag(node) ? escapeCssName(node.name) : ''))
  // Where `<p>` parts the records, all but the first lie in one; the first must end before it.
  const nextHolder = window.findIndex(
    (node, at) => at > 0 && leads.some((lead) => lead !== node && contains(node, lead)),
  )
  const end = nextHolder > 0 ? nextHolder : tags.indexOf(separator ?? 'hr')
  const until = end > reach[1] && tags.indexOf(tags[end] ?? '') === end ? tags[end] : each
  if (!separator) return { each, until }
  return { each, since: escapeCssName(separator), ...(reach[1] > 0 && { until }) }
}

function layoutsFor(cut: Cut, regions: Scope[], words: string[]): Layout[] {
  const isRun = cut.reach.some(Boolean)
  const found = membersOf(isRun ? cut : widened(cut, regions), regions, words)
  const members = isRun ? found : lifted(found, regions)
  const { sure } = members
  const each = eachOf(members, regions.map(getScopeNode))
  if (isRun) return [runOf(cut, each)]
  const lead = closest(cut.leads[0] as Element, (element) => sure.includes(element))
  return [...(lead ? tableOf(lead, sure) : []), ...sidewaysTableOf(cut.leads), { each }]
}

/** Where records like the samples may be in a page's markup. */
export function treeLayouts(samples: Sample[], regions: Scope[], words: string[]): Layout[] {
  const cuts = cutsOf(samples)
  const isNearBest = ({ coverage }: Cut): boolean => coverage >= (cuts[0]?.coverage ?? 0) - 0.5
  const single = cuts.find(({ reach }) => !reach.some(Boolean))
  const chosen = new Set([...cuts.filter(isNearBest).slice(0, MOST_CUTS), ...(single ? [single] : [])])
  return [...chosen].flatMap((cut) => layoutsFor(cut, regions, words))
}
