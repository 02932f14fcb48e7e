import type { Element } from 'domhandler'
import { parentElement, searchElements } from '../../document/nodes.ts'
import { hasMoreTextThan, visibleText } from '../../document/text.ts'
import { type Column, findColumns, mayHaveHeader } from './columns.ts'
import type { GridRow } from './layout.ts'

/** How far down a table its header is looked for. */
const HEADER_SEARCH_ROWS = 20
const MAX_HEADER_ROWS = 6
const MAX_HEADER_LENGTH = 300

const MEDIA = { names: ['img', 'input', 'a'] }

export function isFilled(cell: Element | undefined): cell is Element {
  if (!cell) return false
  return hasMoreTextThan(cell, 0) || searchElements(cell, MEDIA, ({ name }) => MEDIA.names.includes(name))
}

/** The cell of a layout table may hold a whole page, whose text need not be put together. */
export function getHeaderText(cell: Element | undefined): string {
  if (!cell) return ''
  return hasMoreTextThan(cell, MAX_HEADER_LENGTH) ? '…' : visibleText(cell)
}

function distinctCells({ cells }: GridRow): Element[] {
  return [...new Set(cells)].filter((cell) => cell !== undefined)
}

/** An empty row, or a title: one cell across most of the table. */
export function isTitleOrEmpty({ cells }: GridRow, width: number): boolean {
  const first = cells.find(isFilled)
  if (!first) return true
  const span = cells.lastIndexOf(first) - cells.indexOf(first) + 1
  return span > 1 && span > width / 2 && !cells.some((cell) => cell !== first && isFilled(cell))
}

const isInThead = (row: GridRow): boolean => parentElement(row.element)?.name === 'thead'

function isMarkedAsHeader(row: GridRow): boolean {
  const cells = distinctCells(row)
  return (
    isInThead(row) ||
    (cells.some(({ name }) => name === 'th') && !cells.some((cell) => cell.name === 'td' && isFilled(cell)))
  )
}

/** Whether the lower row divides a cell of the upper one. */
function subdivides(upper: GridRow, lower: GridRow): boolean {
  return upper.cells.some(
    (cell, x) => cell && cell === upper.cells[x + 1] && lower.cells[x] !== lower.cells[x + 1],
  )
}

function continuesHeader(upper: GridRow, lower: GridRow): boolean {
  if (isInThead(upper)) return isInThead(lower)
  const spansDown = upper.cells.some((cell, x) => cell && cell === lower.cells[x])
  return isMarkedAsHeader(lower)
    ? spansDown || subdivides(upper, lower)
    : spansDown && subdivides(upper, lower)
}

export function buildColumns(header: GridRow[], width: number): Column[] {
  return Array.from({ length: width }, (_, x) => {
    const cells = [...new Set(header.flatMap((row) => row.cells[x] ?? []))].filter(getHeaderText)
    const parts = cells.map(getHeaderText)
    return { parts, header: parts.join(' '), cells }
  })
}

/** The ways in which the rows from `start` may be a header, the likeliest first. */
function* listHeaderCandidates(rows: GridRow[], start: number): Generator<GridRow[]> {
  const header = rows.slice(start, start + 1)
  for (const row of rows.slice(start + 1, start + MAX_HEADER_ROWS)) {
    const upper = header.at(-1) as GridRow
    if (!continuesHeader(upper, row)) {
      yield [...header]
      if (!subdivides(upper, row)) return
    }
    header.push(row)
  }
  yield header
}

export function findHeader(rows: GridRow[], width: number, wanted: string[]): GridRow[] | undefined {
  const top = rows.slice(0, HEADER_SEARCH_ROWS + MAX_HEADER_ROWS)
  const mayHave = (name: string): boolean =>
    top.some((row) => mayHaveHeader(row.cells.map(getHeaderText), name))
  if (!wanted.every(mayHave)) return undefined
  const candidates = top.filter((row) => !isTitleOrEmpty(row, width))
  if (wanted.length === 0) {
    const start = candidates.findIndex((row) => width === 1 || distinctCells(row).length > 1)
    const first = candidates[start]
    return first && isMarkedAsHeader(first) ? listHeaderCandidates(candidates, start).next().value : []
  }
  // What looks like a title may be the top of a stacked header, if the wanted names say so.
  for (const pool of candidates.length < top.length ? [candidates, top] : [top]) {
    for (let start = 0; start < Math.min(pool.length, HEADER_SEARCH_ROWS); start++) {
      for (const header of listHeaderCandidates(pool, start)) {
        const columns = buildColumns(header, width)
        if (wanted.every((name) => findColumns(columns, name).length > 0)) return header
      }
    }
  }
  return undefined
}
