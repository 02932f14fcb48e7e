import { type Element, isTag } from 'domhandler'
import { closest } from '../../../document/nodes.ts'
import { visibleText } from '../../../document/text.ts'
import { buildGrid } from '../../../extract/table/grid.ts'
import { layOutRows } from '../../../extract/table/layout.ts'
import { shareOf } from '../../arrays.ts'
import type { Occurrence } from '../../values/occurrences.ts'
import type { Layout } from '../regions/layout.ts'

const MAX_HEADERS = 4
export const MAX_HEADER_CHARS = 40
const MIN_ROW_SHARE = 0.9

/** Headers with digits, such as a date, will have changed by the next crawl. */
function lastingHeaders(texts: string[]): string[] {
  return [...new Set(texts)].filter(
    (text) => /\p{L}/u.test(text) && !/\d/.test(text) && text.length <= MAX_HEADER_CHARS,
  )
}

/** The table as a `table` group, if it has a header and its rows are the records. */
export function tableLayout(head: Element, records: Element[]): Layout[] {
  const table = head.name === 'tr' && closest(head, ({ name }) => name === 'table')
  if (!table) return []
  const chosen = new Set(records)
  const rows = layOutRows(table)
  const above = rows[rows.findIndex(({ element }) => chosen.has(element)) - 1]
  const marked = buildGrid(table)?.columns.map(({ header }) => header) ?? []
  const headers = lastingHeaders(
    marked.some(Boolean) ? marked : (above?.cells ?? []).map((cell) => (cell ? visibleText(cell) : '')),
  )
  const data = headers.length < 2 ? undefined : buildGrid(table, headers.slice(0, MAX_HEADERS))?.rows
  const width = (row: Element): number => row.children.filter(isTag).length
  const isRecord = ({ element, cells }: { element: Element; cells: (Element | undefined)[] }): boolean =>
    chosen.has(element) ||
    width(element) === width(head) ||
    cells.some((cell) => cell && cell.parent !== element)
  const fits = data && shareOf(data, isRecord) >= MIN_ROW_SHARE
  return fits ? [{ table: { headers: headers.slice(0, MAX_HEADERS) } }] : []
}

/** A table whose records are its columns, if a field has the first two examples' values in one row. */
export function sidewaysTableLayout([first = [], second = []]: Occurrence[][][]): Layout[] {
  const cellsOf = (occurrences: Occurrence[] = []): Element[] =>
    occurrences.flatMap(({ node }) => closest(node, ({ name }) => name === 'td' || name === 'th') ?? [])
  const [cell] = first.flatMap((field, at) => {
    const others = cellsOf(second[at])
    return cellsOf(field).filter((own) =>
      others.some((other) => other !== own && other.parent === own.parent),
    )
  })
  const table = cell && closest(cell, ({ name }) => name === 'table')
  const headers = table
    ? lastingHeaders(layOutRows(table).map(({ cells }) => (cells[0] ? visibleText(cells[0]) : '')))
    : []
  return headers.length > 1 ? [{ table: { headers: headers.slice(0, MAX_HEADERS), sideways: true } }] : []
}
