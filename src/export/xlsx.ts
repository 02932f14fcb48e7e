import { type Cell, type Column, dataColumns } from './columns.ts'
import { escapeMarkup } from './markup.ts'
import { officePackage, officeType, schemas } from './office.ts'
import type { ExportFormat, ExportSource } from './types.ts'

const namespace = `xmlns="${schemas}/spreadsheetml/2006/main"`
const MAX_CELL_LENGTH = 32_767
const DAY_MS = 86_400_000
const EPOCH = Date.UTC(1899, 11, 30)
/** Excel counts a 29 February 1900, so the days before it have no number that all programs agree on. */
const FIRST_SAFE_DAY = 61

/** Indexes into `cellXfs`. */
const STYLES = { header: 1, date: 2, datetime: 3, time: 4, integer: 5 }
const numberFormat = (id: number): string => `<xf numFmtId="${id}" applyNumberFormat="1"/>`
const font = (weight: string): string => `<font>${weight}<sz val="11"/><name val="Calibri"/></font>`
const styles = `<styleSheet ${namespace}>
<numFmts><numFmt numFmtId="164" formatCode="yyyy\\-mm\\-dd"/><numFmt numFmtId="165" formatCode="yyyy\\-mm\\-dd\\ hh:mm:ss"/></numFmts>
<fonts>${font('')}${font('<b/>')}</fonts>
<fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
<borders><border/></borders>
<cellStyleXfs><xf/></cellStyleXfs>
<cellXfs><xf/><xf fontId="1" applyFont="1"/>${[164, 165, 21, 1].map(numberFormat).join('')}</cellXfs>
</styleSheet>`

/** An inline string is never evaluated. `_x0041_` is the format's own escape, so it is escaped in turn. */
function textCell(text: string, attributes: string): string {
  const fitted = text.length > MAX_CELL_LENGTH ? `${text.slice(0, MAX_CELL_LENGTH - 1)}…` : text
  const escaped = escapeMarkup(
    fitted.includes('_x') ? fitted.replace(/_(?=x[\da-f]{4}_)/gi, '_x005F_') : fitted,
  )
  const space = /^\s|\s$|\n/.test(fitted) ? ' xml:space="preserve"' : ''
  return `<c ${attributes} t="inlineStr"><is><t${space}>${escaped}</t></is></c>`
}

function toSerialDate(text: string, type: 'date' | 'datetime' | 'time'): number | undefined {
  const days = (Date.parse(type === 'time' ? `1899-12-30T${text}Z` : text) - EPOCH) / DAY_MS
  return days >= (type === 'time' ? 0 : FIRST_SAFE_DAY) ? days : undefined
}

function formatCell(cell: Cell, type: Column['type'], reference: string): string {
  if (cell === null) return ''
  if (typeof cell === 'boolean') return `<c ${reference} t="b"><v>${Number(cell)}</v></c>`
  if (typeof cell === 'number')
    return `<c ${reference}${type === 'integer' ? ` s="${STYLES.integer}"` : ''}><v>${cell}</v></c>`
  if (type !== 'date' && type !== 'datetime' && type !== 'time') return textCell(cell, reference)
  const serial = toSerialDate(cell, type)
  return serial === undefined
    ? textCell(cell, reference)
    : `<c ${reference} s="${STYLES[type]}"><v>${serial}</v></c>`
}

function toColumnLetters(index: number): string {
  return (
    (index >= 26 ? toColumnLetters(Math.floor(index / 26) - 1) : '') + String.fromCharCode(65 + (index % 26))
  )
}

async function* sheet({ fields, pages }: ExportSource): AsyncGenerator<string> {
  const columns = dataColumns(fields).map((column, index) => ({ ...column, letters: toColumnLetters(index) }))
  const widths = columns.map(({ name, type }, index) => {
    const width = Math.max(name.length + 4, /string|url/.test(type) ? 28 : type === 'datetime' ? 20 : 14)
    return `<col min="${index + 1}" max="${index + 1}" width="${width}" customWidth="1"/>`
  })
  const headers = columns.map(({ name, letters }) => textCell(name, `r="${letters}1" s="${STYLES.header}"`))
  yield `<worksheet ${namespace}><sheetViews><sheetView workbookViewId="0">`
  yield '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>'
  yield `<cols>${widths.join('')}</cols><sheetData><row r="1">${headers.join('')}</row>`
  let row = 1
  for await (const records of pages) {
    let rows = ''
    for (const record of records) {
      rows += `<row r="${++row}">`
      for (const { read, type, letters } of columns)
        rows += formatCell(read(record), type, `r="${letters}${row}"`)
      rows += '</row>'
    }
    yield rows
  }
  yield '</sheetData></worksheet>'
}

/** A sheet's name has 31 characters at most, and Excel keeps "History" for itself. */
function workbook(name: string): string {
  const sheetName = escapeMarkup(name.slice(0, 31).replace(/^history$/i, '$&_'))
  const relations = `xmlns:r="${schemas}/officeDocument/2006/relationships"`
  const sheets = `<sheets><sheet name="${sheetName}" sheetId="1" r:id="rId2"/></sheets>`
  return `<workbook ${namespace} ${relations}><bookViews><workbookView/></bookViews>${sheets}</workbook>`
}

export const xlsx: ExportFormat = {
  contentType: `${officeType}.spreadsheetml.sheet`,
  extension: 'xlsx',
  // The rows of a sheet, less the header.
  maxRecords: 1_048_575,
  write: (source) =>
    officePackage(
      'xl',
      { path: 'workbook.xml', kind: 'spreadsheetml.sheet.main', content: [workbook(source.name)] },
      [
        { path: 'styles.xml', kind: 'spreadsheetml.styles', content: [styles] },
        { path: 'worksheets/sheet1.xml', kind: 'spreadsheetml.worksheet', content: sheet(source) },
      ],
    ),
}
