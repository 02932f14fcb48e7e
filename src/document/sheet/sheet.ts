// The grid that a CSV file, a worksheet or a part of a PDF is read into, before its tables are found.
import { pageError } from '../limits.ts'

export interface Cell {
  text: string
  /** The value of a spreadsheet's numeric cell, which no locale changes. */
  number?: number
  /** The text is a spreadsheet's date or time, in ISO 8601. */
  isDate?: boolean
}

export interface SheetRow {
  /** An empty cell is undefined. A merged cell stands in every position that it covers. */
  cells: (Cell | undefined)[]
  /** An empty row or a gap comes before it. */
  afterGap: boolean
  /**
   * In a CSV file: where the row begins, and how many fields it has, empty ones included. The last may lack a line end.
   * In a part of a large file, a row that is context helps to find the table, but another part gives it.
   */
  source?: { line: number; fields: number; isUnended?: boolean; isContext?: boolean }
}

export interface Sheet {
  name?: string
  hidden?: boolean
  /** Only the rows that hold something. */
  rows: SheetRow[]
  /** Why this part of the file could not be read. */
  error?: string
}

/** The tree of so many cells just fits the heap of an extractor thread. */
const MAX_CELLS = 1_500_000

export function checkCellCount(count: number): void {
  if (count > MAX_CELLS) throw pageError(`The file's tables have more than ${MAX_CELLS} cells`)
}

/** A row of these is a rule that is drawn with characters, or a row with no value. */
const DASHES = /^[-–—=_+: ]+$/

/** Leaves out the empty rows, and notes where they were. */
export function dropEmptyRows(rows: Omit<SheetRow, 'afterGap'>[]): SheetRow[] {
  const filled: SheetRow[] = []
  let afterGap = false
  for (const { cells, source } of rows) {
    cells.length = cells.findLastIndex(Boolean) + 1
    if (cells.some((cell) => cell && !DASHES.test(cell.text))) filled.push({ cells, source, afterGap })
    afterGap = cells.length === 0
  }
  return filled
}

export function listCells({ cells }: SheetRow): Cell[] {
  return cells.filter((cell, x): cell is Cell => cell !== undefined && cell !== cells[x - 1])
}

export function hasOneCell({ cells }: SheetRow): boolean {
  const last = cells.at(-1)
  return cells.every((cell) => !cell || cell === last)
}

export function hasMergedCell({ cells }: SheetRow): boolean {
  return cells.some((cell, x) => cell && cell === cells[x + 1])
}

export function getWidth(rows: SheetRow[]): number {
  return rows.reduce((width, { cells }) => Math.max(width, cells.length), 0)
}

export function joinCells(row: SheetRow): string {
  return listCells(row)
    .map(({ text }) => text)
    .join(' ')
}
