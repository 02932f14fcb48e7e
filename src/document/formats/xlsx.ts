import { pageError } from '../limits.ts'
import { type Cell, checkCellCount, dropEmptyRows, type Sheet } from '../sheet/sheet.ts'
import { renderSheets } from '../sheet/to-html.ts'
import { openZip, toBuffer, unpackZip, ZIP_SIGNATURE } from '../unpack.ts'
import { readLayouts, type SheetLayout } from '../workbook.ts'
import type { FileFormat } from './format.ts'

/** The container of `.xls` and `.doc`, and of any Office file with a password. */
const COMPOUND_FILE = /^\xd0\xcf.\xe0/
const WORKBOOK = 'xl/workbook.xml'
/** Excel shows no more, and the digits beyond are the noise of binary fractions. */
const PRECISION = 15
/** A time of day is a date on the first day of one of Excel's two calendars. */
const FIRST_DAY = /^(?:1899-12-3\d|1904-01-01) /

/** A cell's date has no time zone; the library gives it as UTC. */
function formatDate(date: Date): string {
  const text = new Date(Math.round(date.getTime() / 1000) * 1000).toISOString().slice(0, 19).replace('T', ' ')
  return FIRST_DAY.test(text) ? text.replace(FIRST_DAY, '') : text.replace(' 00:00:00', '')
}

function formatDuration(days: number): string {
  const seconds = Math.round(Math.abs(days) * 86_400)
  const parts = [seconds / 3600, (seconds / 60) % 60, seconds % 60]
  return (days < 0 ? '-' : '') + parts.map((part) => String(Math.floor(part)).padStart(2, '0')).join(':')
}

function toCell(value: unknown): Cell | undefined {
  if (value === null) return undefined
  if (value instanceof Date) return { text: formatDate(value), isDate: true }
  if (typeof value !== 'number') return { text: String(value) }
  const number = Number.isInteger(value) ? value : Number(value.toPrecision(PRECISION))
  return { text: String(number), number }
}

function toSheet(name: string, data: unknown[][], layout: SheetLayout | undefined): Sheet {
  const { hidden, merges = [], padded = [], durations = [], unevaluated = [] } = layout ?? {}
  const grid = data.map((values) =>
    values.slice(0, values.findLastIndex((value) => value !== null) + 1).map(toCell),
  )
  for (const { x, y, text } of unevaluated) {
    while (grid.length <= y) grid.push([])
    ;(grid[y] as (Cell | undefined)[])[x] = { text }
  }
  for (const { x, y, digits } of padded) {
    const cell = grid[y]?.[x]
    if (cell?.number !== undefined && /^\d+$/.test(cell.text)) cell.text = cell.text.padStart(digits, '0')
  }
  for (const { x, y, days } of durations) {
    const cells = grid[y]
    // One of less than a day stays a time, as such formats are used for times of day too.
    const isTime = cells?.[x]?.isDate && days >= 0 && days < 1
    if (cells && (cells[x]?.isDate || cells[x]?.number !== undefined) && !isTime)
      cells[x] = { text: formatDuration(days) }
  }
  const width = grid.reduce((widest, { length }) => Math.max(widest, length), 0)
  let covered = 0
  for (const [start, end] of merges) {
    const cell = grid[start.y]?.[start.x]
    for (const cells of cell ? grid.slice(start.y, end.y + 1) : []) {
      for (let x = start.x; x <= Math.min(end.x, width - 1); x++, covered++) cells[x] = cell
      checkCellCount(covered)
    }
  }
  return { name, hidden, rows: dropEmptyRows(grid.map((cells) => ({ cells: Array.from(cells) }))) }
}

function refuseCompoundFile(body: Uint8Array): Error {
  const isLocked = toBuffer(body).includes('EncryptedPackage', 0, 'utf16le')
  return pageError(
    isLocked
      ? 'The workbook is locked with a password. Save a copy without one'
      : 'The file is in an old binary Office format such as .xls, which cannot be read. Save it as .xlsx or CSV',
  )
}

const isCompoundFile = (body: Uint8Array): boolean =>
  COMPOUND_FILE.test(toBuffer(body).toString('latin1', 0, 4))

export const xlsx: FileFormat = {
  name: 'XLSX',
  mediaTypes: /excel|spreadsheet|[/-]xlsx?$/,
  signature: new RegExp(`${COMPOUND_FILE.source}|${ZIP_SIGNATURE.source}`),
  confirm: async (body) =>
    isCompoundFile(body) || (await openZip(body)).entries.some(({ fileName }) => fileName === WORKBOOK),
  async convert(body, { budget }) {
    if (isCompoundFile(body)) throw refuseCompoundFile(body)
    const files = await unpackZip(body, budget)
    const layouts = readLayouts(files)
    // LibreOffice writes `true`, which the library would take for false, and so date everything four years early.
    files.set(
      WORKBOOK,
      Buffer.from(String(files.get(WORKBOOK)).replace(/date1904=["']true["']/, 'date1904="1"')),
    )
    const [{ default: readWorkbook }, { zipSync }] = await Promise.all([
      import('read-excel-file/node'),
      import('fflate'),
    ])
    // The library unpacks without a limit, so it is given only what has been checked.
    const sheets = await readWorkbook(toBuffer(zipSync(Object.fromEntries(files), { level: 0 })))
    // A sheet that is a chart has no data.
    return renderSheets(sheets.map(({ sheet, data = [] }) => toSheet(sheet, data, layouts.get(sheet))))
  },
}
