import { type Element, isTag } from 'domhandler'
import { closest } from '../../../document/nodes.ts'
import { visibleText } from '../../../document/text.ts'
import { buildGrid } from '../../../extract/table/grid.ts'
import { layOutRows } from '../../../extract/table/layout.ts'
import { fractionWhere } from '../../arrays.ts'
import type { Occurrence } from '../../values/occurrences.ts'
import { REGION } from '../../weights.ts'
import { identifyingHeaders } from '../header-row.ts'
import type { Layout } from '../regions/layout.ts'

/** The table as a `table` group, if it has a header and its rows are the records. */
export function tableLayout(head: Element, records: Element[]): Layout[] {
  const table = head.name === 'tr' && closest(head, ({ name }) => name === 'table')
  if (!table) return []
  const chosen = new Set(records)
  const rows = layOutRows(table)
  const above = rows[rows.findIndex(({ element }) => chosen.has(element)) - 1]
  const marked = buildGrid(table)?.columns.map(({ header }) => header) ?? []
  const headers = identifyingHeaders(
    marked.some(Boolean) ? marked : (above?.cells ?? []).map((cell) => (cell ? visibleText(cell) : '')),
  )
  const data = headers.length < 2 ? undefined : buildGrid(table, headers)?.rows
  const width = (row: Element): number => row.children.filter(isTag).length
  const isRecord = ({ element, cells }: { element: Element; cells: (Element | undefined)[] }): boolean =>
    chosen.has(element) ||
    width(element) === width(head) ||
    cells.some((cell) => cell && cell.parent !== element)
  const fits = data && fractionWhere(data, isRecord) >= REGION.minTableRowShare
  return fits ? [{ table: { headers } }] : []
}

/** A table whose records are its columns, if a field has the first two examples' values in one row. */
export function sidewaysTableLayout([first = [], second = []]: Occurrence[][][]): Layout[] {
  const findCells = (occurrences: Occurrence[] = []): Element[] =>
    occurrences.flatMap(({ node }) => closest(node, ({ name }) => name === 'td' || name === 'th') ?? [])
  const [cell] = first.flatMap((field, at) => {
    const others = findCells(second[at])
    return findCells(field).filter((own) =>
      others.some((other) => other !== own && other.parent === own.parent),
    )
  })
  const table = cell && closest(cell, ({ name }) => name === 'table')
  const headers = table
    ? identifyingHeaders(layOutRows(table).map(({ cells }) => (cells[0] ? visibleText(cells[0]) : '')))
    : []
  return headers.length > 1 ? [{ table: { headers, sideways: true } }] : []
}
