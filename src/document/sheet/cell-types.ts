// A file has no <th>. What tells a header from data is that words stand over numbers and dates.
import { countBy, maxBy, range } from 'es-toolkit'
import { type Cell, getWidth, hasOneCell, listCells, type SheetRow } from './sheet.ts'

/** `none` is an empty cell, or one that stands for a missing value. */
export type CellType = 'number' | 'date' | 'text' | 'none'

const MISSING = /^(?:[-–—.…*?]+|#?n[./]?[ad]\.?|null|nan)$/i
export const FORMULA_ERROR = /^#(?:DIV\/0!|VALUE!|REF!|NAME\?|NUM!|NULL!|SPILL!|CALC!|NO_RESULT!)$/
const NUMBER = /^[-+−(]?(?:[A-Z]{0,2}\p{Sc} ?)?-?\.?\d[\d.,'’\s]*(?:e[-+]?\d+)?\)?\s?[%*\p{Sc}]?$/iu
const DATE = new RegExp(
  [
    String.raw`^\d{4}(?:[-/][QM]?\d\d?\b|\.\d\d?\.\d|年)`,
    String.raw`^\d\d?([-/.]) ?\d\d?\1 ?\d\d(?:\d\d)?(?:$|[ T.])`,
    String.raw`^(?:\p{L}{3,9},? )?\d\d?[-./ ]+\p{L}{3,10}[-./, ]+\d\d(?:\d\d)?$`,
    String.raw`^\p{L}{3,10}\.? \d\d?,? \d{4}$`,
    String.raw`^\d\d?:\d\d`,
  ].join('|'),
  'u',
)
const YEAR = /^(?:19|20)\d\d$/
const SAMPLED_ROWS = 30

export function classifyText(text: string): CellType {
  if (DATE.test(text)) return 'date'
  if (NUMBER.test(text)) return 'number'
  return MISSING.test(text) || FORMULA_ERROR.test(text) ? 'none' : 'text'
}

export function classifyCell(cell: Cell | undefined): CellType {
  return cell ? classifyText(cell.text) : 'none'
}

export function isValueType(type: CellType | undefined): boolean {
  return type === 'number' || type === 'date'
}

export const findFirstColumn = (types: CellType[]): number => types.findIndex((type) => type !== 'none')

/** Columns may be headed by years, or by days or sizes that count up. */
function areLabels(numbers: Cell[]): boolean {
  const values = numbers.map(({ text }) => Number(text))
  const areYears = numbers.every(({ text }) => YEAR.test(text))
  const step = areYears && (values[1] ?? 0) < (values[0] ?? 0) ? -1 : 1
  const countsUp = values.every((value, index) => value === (values[0] as number) + index * step)
  return countsUp && numbers.length >= (areYears ? 2 : 5)
}

/** Whether a row holds numbers that cannot be the labels of columns. */
export function hasNumbers(row: SheetRow): boolean {
  const numbers = listCells(row).filter((cell) => classifyCell(cell) === 'number')
  return numbers.length > 0 && !areLabels(numbers)
}

/** The usual type of each column in the first block of rows with numbers that comes at or after `start`. */
export function findColumnTypes(rows: SheetRow[], start: number): CellType[] {
  const ahead = rows.slice(start, start + SAMPLED_ROWS).filter((row) => !hasOneCell(row))
  const block = ahead.slice(Math.max(0, ahead.findIndex(hasNumbers)))
  const end = block.findIndex((row, index) => index > 0 && row.afterGap && !hasNumbers(row))
  const sample = end < 0 ? block : block.slice(0, end)
  return range(getWidth(sample)).map((x) => {
    const types = sample.map(({ cells }) => classifyCell(cells[x])).filter((type) => type !== 'none')
    const counts = countBy(types, (type) => type)
    return maxBy(types, (type) => counts[type]) ?? 'none'
  })
}

/** Whether a row has a number, or a date in a column of dates. */
export function hasValues(row: SheetRow, types: CellType[]): boolean {
  return hasNumbers(row) || row.cells.some((cell, x) => types[x] === 'date' && classifyCell(cell) === 'date')
}

/** The texts that a row has in the columns of numbers and dates. */
export function listLabelsOverValues({ cells }: SheetRow, types: CellType[]): string[] {
  return cells.flatMap((cell, x) =>
    cell && isValueType(types[x]) && classifyCell(cell) !== 'none' ? cell.text : [],
  )
}
