import type { Element } from 'domhandler'
import { HEADER_ROW } from '../../document/sheet/markup.ts'
import { normalizeLabel } from '../../document/text.ts'
import type { Column } from './columns.ts'
import { buildColumns, findHeader, getHeaderText, isFilled, isTitleOrEmpty } from './header.ts'
import { checkAddedSlots, type GridRow, layOutRows } from './layout.ts'
import { dropTotals } from './totals.ts'

export interface Grid {
  columns: Column[]
  /** The data: no title, header, repeated header, section title, total or empty row. */
  rows: GridRow[]
}

function getRowLabels(row: GridRow): string[] {
  return row.cells.map((cell) => normalizeLabel(getHeaderText(cell)))
}

/** Leaves out repeated headers. Where one lists the columns in another order, the rows below follow it. */
function selectDataRows(rows: GridRow[], header: GridRow[], width: number, sideways: boolean): GridRow[] {
  const headerLabels = header.map(getRowLabels)
  const known = new Set(headerLabels.flat())
  const isKnown = (cell: Element | undefined): boolean =>
    !cell || known.has(normalizeLabel(getHeaderText(cell))) || !isFilled(cell)
  let order: number[] | undefined
  const data: GridRow[] = []
  for (const row of rows) {
    if (isTitleOrEmpty(row, width) || (!sideways && row.element.attribs[HEADER_ROW] !== undefined)) continue
    const labels = header.length > 0 && row.cells.every(isKnown) ? getRowLabels(row) : undefined
    const repeated =
      labels && headerLabels.find((texts) => texts.every((text) => !text || labels.includes(text)))
    if (!repeated) data.push(order ? { ...row, cells: order.map((x) => row.cells[x]) } : row)
    else if (header.length === 1 && new Set(repeated).size === repeated.length) {
      order = repeated.map((text) => labels.indexOf(text))
    }
  }
  return data
}

/** Columns as rows, without titles. The element of such a row is the table's first row. */
function transpose(rows: GridRow[]): GridRow[] {
  const width = getWidth(rows)
  const lines = rows.filter((row) => !isTitleOrEmpty(row, width))
  const element = lines[0]?.element
  if (!element) return []
  checkAddedSlots(lines.reduce((sum, { cells }) => sum + width - cells.length, 0))
  return Array.from({ length: width }, (_, x) => ({ element, cells: lines.map(({ cells }) => cells[x]) }))
}

/** A title's colspan is often larger than the table, and does not count. */
function getWidth(rows: GridRow[]): number {
  return rows.reduce((widest, { cells }) => Math.max(widest, cells[0] === cells.at(-1) ? 1 : cells.length), 1)
}

/**
 * A table with its spans and headers resolved. With no `wanted` headers, only `<th>` and `<thead>` make a
 * header; with some, any row that has them does, and a table without them gives undefined.
 */
export function buildGrid(
  table: Element,
  wanted: string[] = [],
  { sideways = false, isFile = false }: { sideways?: boolean | undefined; isFile?: boolean } = {},
): Grid | undefined {
  const rows = sideways ? transpose(layOutRows(table)) : layOutRows(table)
  const width = getWidth(rows)
  const header = findHeader(rows, width, wanted)
  if (!header) return undefined
  const below = rows.slice(rows.indexOf(header.at(-1) as GridRow) + 1)
  const data = selectDataRows(below, header, width, sideways)
  // A file's totals were found as it was converted, with the rows of its other parts in view.
  return { columns: buildColumns(header, width), rows: isFile || sideways ? data : dropTotals(data) }
}
