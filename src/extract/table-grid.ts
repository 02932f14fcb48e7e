import type { Element } from 'domhandler'
import { parentElement, searchElements } from './nodes.ts'
import { type Column, findColumns, mayHaveHeader } from './table/columns.ts'
import { type GridRow, rowsOf } from './table/slots.ts'
import { foldLabel, showsMoreThan, textOf } from './text.ts'

export interface Grid {
  columns: Column[]
  /** The data: no title, header, repeated header, section title or empty row. */
  rows: GridRow[]
}

/** How far down a table its header is looked for. */
const HEADER_SEARCH_ROWS = 20
const MAX_HEADER_ROWS = 6
const LONGEST_HEADER = 300

const MEDIA = { names: ['img', 'input', 'a'] }

function isFilled(cell: Element | undefined): cell is Element {
  if (!cell) return false
  return showsMoreThan(cell, 0) || searchElements(cell, MEDIA, ({ name }) => MEDIA.names.includes(name))
}

/** The cell of a layout table may hold a whole page, whose text need not be put together. */
function headerTextOf(cell: Element | undefined): string {
  if (!cell) return ''
  return showsMoreThan(cell, LONGEST_HEADER) ? '…' : textOf(cell)
}

function distinctCells({ cells }: GridRow): Element[] {
  return [...new Set(cells)].filter((cell) => cell !== undefined)
}

/** An empty row, or a title: one cell across most of the table. */
function holdsNoData({ cells }: GridRow, width: number): boolean {
  const first = cells.find(isFilled)
  if (!first) return true
  const span = cells.lastIndexOf(first) - cells.indexOf(first) + 1
  return span > 1 && span > width / 2 && !cells.some((cell) => cell !== first && isFilled(cell))
}

const inHead = (row: GridRow): boolean => parentElement(row.element)?.name === 'thead'

function isMarkedAsHeader(row: GridRow): boolean {
  const cells = distinctCells(row)
  return (
    inHead(row) ||
    (cells.some(({ name }) => name === 'th') && !cells.some((cell) => cell.name === 'td' && isFilled(cell)))
  )
}

/** Whether the lower row divides a cell of the upper one. */
function divides(upper: GridRow, lower: GridRow): boolean {
  return upper.cells.some(
    (cell, x) => cell && cell === upper.cells[x + 1] && lower.cells[x] !== lower.cells[x + 1],
  )
}

function continuesHeader(upper: GridRow, lower: GridRow): boolean {
  if (inHead(upper)) return inHead(lower)
  const spansDown = upper.cells.some((cell, x) => cell && cell === lower.cells[x])
  return isMarkedAsHeader(lower) ? spansDown || divides(upper, lower) : spansDown && divides(upper, lower)
}

function columnsOf(header: GridRow[], width: number): Column[] {
  return Array.from({ length: width }, (_, x) => {
    const cells = new Set(header.map((row) => row.cells[x]))
    const parts = [...cells].map((cell) => headerTextOf(cell)).filter(Boolean)
    return { parts, header: parts.join(' ') }
  })
}

/** The ways in which the rows from `start` may be a header, the likeliest first. */
function* headersAt(rows: GridRow[], start: number): Generator<GridRow[]> {
  const header = rows.slice(start, start + 1)
  for (const row of rows.slice(start + 1, start + MAX_HEADER_ROWS)) {
    const upper = header.at(-1) as GridRow
    if (!continuesHeader(upper, row)) {
      yield [...header]
      if (!divides(upper, row)) return
    }
    header.push(row)
  }
  yield header
}

function findHeader(rows: GridRow[], width: number, wanted: string[]): GridRow[] | undefined {
  const top = rows.slice(0, HEADER_SEARCH_ROWS + MAX_HEADER_ROWS)
  if (
    wanted.length > 0 &&
    !wanted.every((name) => top.some((row) => mayHaveHeader(row.cells.map(headerTextOf), name)))
  )
    return undefined
  const candidates = top.filter((row) => !holdsNoData(row, width))
  if (wanted.length === 0) {
    const start = candidates.findIndex((row) => width === 1 || distinctCells(row).length > 1)
    const first = candidates[start]
    return first && isMarkedAsHeader(first) ? headersAt(candidates, start).next().value : []
  }
  // What looks like a title may be the top of a stacked header, if the wanted names say so.
  for (const pool of candidates.length < top.length ? [candidates, top] : [top]) {
    for (let start = 0; start < Math.min(pool.length, HEADER_SEARCH_ROWS); start++) {
      for (const header of headersAt(pool, start)) {
        const columns = columnsOf(header, width)
        if (wanted.every((name) => findColumns(columns, name).length > 0)) return header
      }
    }
  }
  return undefined
}

function labelsOf(row: GridRow): string[] {
  return row.cells.map((cell) => foldLabel(headerTextOf(cell)))
}

/** Leaves out repeated headers. Where one lists the columns in another order, the rows below follow it. */
function dataRows(rows: GridRow[], header: GridRow[], width: number): GridRow[] {
  const headerLabels = header.map(labelsOf)
  const known = new Set(headerLabels.flat())
  const isKnown = (cell: Element | undefined): boolean =>
    !cell || known.has(foldLabel(headerTextOf(cell))) || !isFilled(cell)
  let order: number[] | undefined
  const data: GridRow[] = []
  for (const row of rows) {
    if (holdsNoData(row, width)) continue
    const labels = header.length > 0 && row.cells.every(isKnown) ? labelsOf(row) : undefined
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
function transposed(rows: GridRow[]): GridRow[] {
  const width = widthOf(rows)
  const lines = rows.filter((row) => !holdsNoData(row, width))
  const element = lines[0]?.element
  if (!element) return []
  return Array.from({ length: width }, (_, x) => ({ element, cells: lines.map(({ cells }) => cells[x]) }))
}

/** A title's colspan is often larger than the table, and does not count. */
function widthOf(rows: GridRow[]): number {
  return rows.reduce((widest, { cells }) => Math.max(widest, cells[0] === cells.at(-1) ? 1 : cells.length), 1)
}

/**
 * A table with its spans and headers resolved. With no `wanted` headers, only `<th>` and `<thead>` make a
 * header; with some, any row that has them does, and a table without them gives undefined.
 */
export function gridOf(table: Element, wanted: string[] = [], sideways = false): Grid | undefined {
  const rows = sideways ? transposed(rowsOf(table)) : rowsOf(table)
  const width = widthOf(rows)
  const header = findHeader(rows, width, wanted)
  if (!header) return undefined
  const below = rows.slice(rows.indexOf(header.at(-1) as GridRow) + 1)
  return { columns: columnsOf(header, width), rows: dataRows(below, header, width) }
}
