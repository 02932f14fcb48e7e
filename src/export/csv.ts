import { dataColumns, type ExportCell } from './columns.ts'
import type { ExportFormat } from './types.ts'

/** Without it, Excel takes the file for the system's legacy encoding. */
const BYTE_ORDER_MARK = '\ufeff'
const FORMULA_START = /^(?:[\t\r]|\s*[-=+@－＝＋＠])/
const NEEDS_QUOTES = /[",;\t\r\n]/

/** Only text is guarded against becoming a formula, so a negative number stays a number. */
function formatCell(cell: ExportCell): string {
  if (typeof cell !== 'string') return cell === null ? '' : String(cell)
  const text = FORMULA_START.test(cell) ? `'${cell}` : cell
  return NEEDS_QUOTES.test(text) ? `"${text.replaceAll('"', '""')}"` : text
}

export const csv: ExportFormat = {
  contentType: 'text/csv; charset=utf-8',
  extension: 'csv',
  async *write({ fields, pages }) {
    const columns = dataColumns(fields)
    // Excel takes a file that starts with ID for another format, unless it is quoted.
    yield `${BYTE_ORDER_MARK}${columns.map(({ name }) => (name.startsWith('ID') ? `"${name}"` : name)).join(',')}\r\n`
    for await (const records of pages)
      yield records
        .map((record) => `${columns.map(({ read }) => formatCell(read(record))).join(',')}\r\n`)
        .join('')
  },
}
