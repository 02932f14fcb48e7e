// Tells titles and notes from rows of data. In doubt a row is data: a stray record shows, and a lost one does not.
import { type CellType, classifyCell, hasValues, isValueType } from './cell-types.ts'
import { hasMergedCell, hasOneCell, listCells, type SheetRow } from './sheet.ts'

const NOTE =
  /^(?:[*†‡©]|# |\(\w\) |(?:foot)?notes?\b|(?:sources?|remarks?|quelle|fuente|fonte|notas?) ?:)|[:：]$/i
const LABELLED = /\p{L} ?[:：](?: |$)/u

/** Such as `Date:, 2027-03-04` above a table, or `Email:, …` below it. */
export function isLabelledLine(row: SheetRow, tableWidth: number): boolean {
  const cells = listCells(row)
  return cells.length < tableWidth && LABELLED.test(cells[0]?.text ?? '')
}

/** `gapsMatter` is false for a table that has empty rows throughout. */
export function isNote(row: SheetRow, types: CellType[], gapsMatter: boolean): boolean {
  const x = row.cells.findIndex(Boolean)
  const cell = row.cells[x]
  if (classifyCell(cell) !== 'text') return false
  const text = cell?.text ?? ''
  const followsGap = gapsMatter && row.afterGap
  if (hasOneCell(row)) {
    const lacksSeparators = row.source?.fields === 1 && types.length > 2
    return followsGap || lacksSeparators || hasMergedCell(row) || isValueType(types[x]) || NOTE.test(text)
  }
  if (types[x] === 'date' && isLabelledLine(row, types.length)) return true
  if (hasValues(row, types)) return false
  const isNarrow = listCells(row).length < types.length
  return (NOTE.test(text) && (isNarrow || followsGap)) || (followsGap && isValueType(types[x]))
}

/** Where the notes below a table's rows begin. Once they have, they go on over short rows of words. */
export function findNotes(
  rows: SheetRow[],
  types: CellType[],
  gapsMatter: boolean,
  totals: Set<SheetRow>,
): number {
  const isShortText = (row: SheetRow): boolean => {
    const cells = listCells(row)
    const isShort = cells.length === 1 || (types.includes('number') && cells.length < types.length / 2)
    return isShort && cells.every((cell) => classifyCell(cell) === 'text')
  }
  let start = rows.length
  for (let y = rows.length - 1; y >= 0; y--) {
    const row = rows[y] as SheetRow
    if (isNote(row, types, gapsMatter) || totals.has(row)) start = y
    else if (!isShortText(row)) break
  }
  return start
}
