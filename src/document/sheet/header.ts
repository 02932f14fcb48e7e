import {
  type CellType,
  classifyCell,
  findColumnTypes,
  findFirstColumn,
  hasValues,
  isValueType,
  listLabelsOverValues,
} from './cell-types.ts'
import { type Cell, getWidth, hasMergedCell, hasOneCell, listCells, type SheetRow } from './sheet.ts'

export interface Header {
  /** The rows that name the columns together, from the top down. None if the table begins with data. */
  stacked: SheetRow[]
  /** Further rows that describe the columns, such as their units or sources. */
  extra: SheetRow[]
  /** Of the columns below. */
  types: CellType[]
}

const MAX_STACKED_ROWS = 5
const MAX_EXTRA_ROWS = 30

/** A table of words alone is taken to begin with its header, as CSV files usually do. */
export function looksLikeHeader(row: SheetRow, types: CellType[]): boolean {
  if (hasValues(row, types)) return false
  return !types.some(isValueType) || listLabelsOverValues(row, types).length > 0
}

/** Whether the lower row divides a cell of the upper one, or shares one with it. */
function isMergedWith({ cells: upper }: SheetRow, { cells: lower }: SheetRow): boolean {
  return upper.some(
    (cell, x) =>
      cell && (cell === lower[x] || (cell === upper[x + 1] && lower[x + 1] && lower[x] !== lower[x + 1])),
  )
}

/** CSV has no merged cells: saving leaves the text in the first of them, or repeats it in all. */
function leavesGapsFor({ cells: upper }: SheetRow, { cells: lower }: SheetRow): boolean {
  const first = upper.findIndex(Boolean)
  return lower.some(
    (cell, x) => x > first && cell && lower[x - 1] && (!upper[x] || upper[x]?.text === upper[x - 1]?.text),
  )
}

function continuesStack(upper: SheetRow, lower: SheetRow, types: CellType[]): boolean {
  if (hasValues(lower, types)) return false
  if (isMergedWith(upper, lower)) return true
  const first = findFirstColumn(types)
  const labels = listLabelsOverValues(lower, types).length
  if (!lower.cells[first]) return labels > 0 || leavesGapsFor(upper, lower)
  return labels > 1 && (!upper.cells[first] || leavesGapsFor(upper, lower))
}

/** Above a column of dates or numbers, a row such as "Units, USD, JPY" is not yet data. */
function describesColumns(row: SheetRow, types: CellType[]): boolean {
  const first = findFirstColumn(types)
  if (!isValueType(types[first]) || classifyCell(row.cells[first]) !== 'text') return false
  return !hasValues(row, types)
}

/** Stretches each cell of the upper rows over the columns that it heads. */
function restoreMerges(rows: SheetRow[]): SheetRow[] {
  if (rows.some(hasMergedCell)) return rows
  const width = getWidth(rows)
  const restored = rows.map((row) => ({ ...row, cells: [...row.cells] }))
  for (const [y, { cells }] of restored.slice(0, -1).entries()) {
    const isDivided = (x: number): boolean => rows.slice(y + 1).some((row) => row.cells[x])
    const startsGroup = (x: number): boolean =>
      restored.slice(0, y).some((row) => row.cells[x] !== row.cells[x - 1])
    for (let x = 1; x < width; x++) {
      const left: Cell | undefined = cells[x - 1]
      const isFree = !cells[x] || cells[x]?.text === left?.text
      if (isFree && isDivided(x) && isDivided(x - 1) && !startsGroup(x)) cells[x] = left
    }
  }
  return restored
}

/** Whether a cell by itself heads some of the columns of the next row, as against a title over all of them. */
export function headsColumnGroup(row: SheetRow, next: SheetRow | undefined): boolean {
  if (!next || next.afterGap || listCells(next).length < 3 || hasValues(next, [])) return false
  return row.cells.findIndex(Boolean) > next.cells.findIndex(Boolean) && hasMergedCell(row)
}

/** The header of the table that lies from `start` up to `limit` at most. */
export function readHeader(rows: SheetRow[], start: number, limit: number): Header {
  const first = rows[start] as SheetRow
  const types = findColumnTypes(rows, Math.min(start + 1, rows.length - 1))
  if (!looksLikeHeader(first, types)) return { stacked: [], extra: [], types }
  const stacked = [first]
  for (const row of rows.slice(start + 1, Math.min(limit, start + MAX_STACKED_ROWS))) {
    if (
      (hasOneCell(row) && row.cells[findFirstColumn(types)]) ||
      !continuesStack(stacked.at(-1) as SheetRow, row, types)
    )
      break
    stacked.push(row)
  }
  const below = rows.slice(start + stacked.length, Math.min(limit, start + MAX_EXTRA_ROWS))
  const end = below.findIndex((row) => !describesColumns(row, types))
  return { stacked: restoreMerges(stacked), extra: below.slice(0, Math.max(0, end)), types }
}
