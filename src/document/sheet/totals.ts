// Tells the rows that add up other rows from rows of data.
import { zipWith } from 'es-toolkit'
import { type CellType, classifyCell, hasValues, isValueType } from './cell-types.ts'
import type { SheetRow } from './sheet.ts'

const TOTAL =
  /^(?:(?:grand |sub[- ]?|sous-)?total[es]?|zwischensumme|sum(?:me|a)?|gesamt|average|mean|итого|合计|合計)(?!\p{L})/iu
const SUM_TOLERANCE = 1e-4

export const readsAsTotal = (text: string): boolean => TOTAL.test(text)

const isCalledTotal = ({ cells }: SheetRow): boolean => readsAsTotal(cells.find(Boolean)?.text ?? '')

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
