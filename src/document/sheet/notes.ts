// Tells titles and notes from rows of data. In doubt a row is data: a stray record shows, and a lost one does not.
import { zipWith } from 'es-toolkit'
import { type CellType, classifyCell, hasValues, isValueType } from './cell-types.ts'
import { hasMergedCell, hasOneCell, listCells, type SheetRow } from './sheet.ts'

const NOTE =
  /^(?:[*†‡©]|# |\(\w\) |(?:foot)?notes?\b|(?:sources?|remarks?|quelle|fuente|fonte|notas?) ?:)|[:：]$/i
const TOTAL =
  /^(?:(?:grand |sub[- ]?|sous-)?total[es]?|zwischensumme|sum(?:me|a)?|gesamt|average|mean|итого|合计|合計)(?!\p{L})/iu
const SUM_TOLERANCE = 1e-4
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

const isCalledTotal = ({ cells }: SheetRow): boolean => TOTAL.test(cells.find(Boolean)?.text ?? '')

/** Each cell twice: with a point for its decimal mark, and with a comma. */
function readAmounts({ cells }: SheetRow): number[] {
  return Array.from(cells).flatMap((cell) =>
    [/[^\d.-]/g, /[^\d,-]/g].map((other) => Number(cell?.text.replace(other, '').replace(',', '.')) || 0),
  )
}

/** Whether a row has a text, beside its first, that no other row has in that column. */
function hasOwnWords(row: SheetRow, rows: SheetRow[]): boolean {
  const first = row.cells.findIndex(Boolean)
  return row.cells.some(
    (cell, x) =>
      x > first &&
      classifyCell(cell) === 'text' &&
      !rows.some((other) => other !== row && other.cells[x]?.text === cell?.text),
  )
}

/**
 * The rows of totals and subtotals. A company may be called Total, so the word counts only in a column of dates, or
 * beside the sum of a column: of all the rows above, or of those since the last total.
 */
export function findTotals(rows: SheetRow[], types: CellType[]): Set<SheetRow> {
  const totals = new Set<SheetRow>()
  if (!rows.some(isCalledTotal)) return totals
  const lastData = rows.findLastIndex((row) => hasValues(row, types) && !isCalledTotal(row))
  const isPart = rows.some(({ source }) => source?.isContext)
  let [all, section]: [number[], number[]] = [[], []]
  for (const [y, row] of rows.entries()) {
    const amounts = readAmounts(row)
    const matches = (sums: number[]): boolean => {
      const isSum = (at: number): boolean => {
        const share = (sums[at] ?? 0) / (amounts[at] ?? 0)
        // A part of a file holds only some of the rows that its last one adds up.
        return Math.abs(share - 1) < SUM_TOLERANCE || (isPart && y > lastData && share > 0 && share < 1)
      }
      const found = row.cells.flatMap((cell, x) =>
        classifyCell(cell) === 'number' && amounts[x * 2] !== 0 ? isSum(x * 2) || isSum(x * 2 + 1) : [],
      )
      // Among the data one column may add up by chance, as ranks 1 and 2 do. A total has no words of its own.
      if (found.filter(Boolean).length < 2 && hasOwnWords(row, rows)) return false
      return found.includes(true) && (y > lastData || !found.includes(false))
    }
    const add = (sums: number[]): number[] => zipWith(sums, amounts, (a = 0, b = 0) => a + b)
    const isInValues = isValueType(types[row.cells.findIndex(Boolean)])
    if (isCalledTotal(row) && (isInValues || (y > 1 && (matches(all) || matches(section))))) {
      totals.add(row)
      section = []
    } else [all, section] = [add(all), add(section)]
  }
  return totals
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
