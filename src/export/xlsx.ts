import { fieldTypes } from '../types/registry.ts'
import { dataColumns, type ExportCell, type ExportColumn } from './columns.ts'
import { escapeMarkup } from './markup.ts'
import { officePackage, officeType, schemas } from './office.ts'
import type { ExportFormat, ExportSource } from './types.ts'

const namespace = `xmlns="${schemas}/spreadsheetml/2006/main"`
const MAX_CELL_LENGTH = 32_767
const DAY_MS = 86_400_000
const EPOCH = Date.UTC(1899, 11, 30)
/** Excel counts a 29 February 1900, so the days before it have no number that all programs agree on. */
const FIRST_SAFE_DAY = 61

const HEADER_STYLE = 1
const numberFormats = Object.values(fieldTypes).flatMap((type) => type.export.sheetFormat ?? [])
/** Lower ids are Excel's built-in formats. */
const FIRST_FORMAT_ID = 164
const font = (weight: string): string => `<font>${weight}<sz val="11"/><name val="Calibri"/></font>`
const styles = `<styleSheet ${namespace}>
<numFmts>${numberFormats.map((code, index) => `<numFmt numFmtId="${FIRST_FORMAT_ID + index}" formatCode="${escapeMarkup(code)}"/>`).join('')}</numFmts>
<fonts>${font('')}${font('<b/>')}</fonts>
<fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
<borders><border/></borders>
<cellStyleXfs><xf/></cellStyleXfs>
<cellXfs><xf/><xf fontId="1" applyFont="1"/>${numberFormats.map((_, index) => `<xf numFmtId="${FIRST_FORMAT_ID + index}" applyNumberFormat="1"/>`).join('')}</cellXfs>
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

function toSerialDate(text: string, { hasDate }: ExportColumn['type']): number | undefined {
  const days = (Date.parse(hasDate ? text : `1899-12-30T${text}Z`) - EPOCH) / DAY_MS
  return days >= (hasDate ? FIRST_SAFE_DAY : 0) ? days : undefined
}

/** In `cellXfs`, the styles of the number formats follow that of the header. */
function styleAttribute({ export: { sheetFormat } }: ExportColumn['type']): string {
  return sheetFormat ? ` s="${HEADER_STYLE + 1 + numberFormats.indexOf(sheetFormat)}"` : ''
}

function formatCell(cell: ExportCell, type: ExportColumn['type'], reference: string): string {
  if (cell === null) return ''
  if (typeof cell === 'boolean') return `<c ${reference} t="b"><v>${Number(cell)}</v></c>`
  const number = typeof cell === 'number' ? cell : type.isTemporal ? toSerialDate(cell, type) : undefined
  return number === undefined
    ? textCell(String(cell), reference)
    : `<c ${reference}${styleAttribute(type)}><v>${number}</v></c>`
}

function toColumnLetters(index: number): string {
  return (
    (index >= 26 ? toColumnLetters(Math.floor(index / 26) - 1) : '') + String.fromCharCode(65 + (index % 26))
  )
}

async function* sheet({ fields, pages }: ExportSource): AsyncGenerator<string> {
  const columns = dataColumns(fields).map((column, index) => ({ ...column, letters: toColumnLetters(index) }))
  const widths = columns.map(({ name, type }, index) => {
    const width = Math.max(name.length + 4, type.export.sheetWidth)
    return `<col min="${index + 1}" max="${index + 1}" width="${width}" customWidth="1"/>`
  })
  const headers = columns.map(({ name, letters }) => textCell(name, `r="${letters}1" s="${HEADER_STYLE}"`))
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
