import { sum } from 'es-toolkit'
import type { PublicRecord } from '../store/shapes.ts'
import { type ExportCell, type ExportColumn, reportColumns } from './columns.ts'
import { escapeMarkup } from './markup.ts'
import { officePackage, officeType, schemas } from './office.ts'
import type { ExportFormat, ExportSource } from './types.ts'

const namespace = `xmlns:w="${schemas}/wordprocessingml/2006/main"`
/** More would not be legible across a page, so each record then gets a row for each field. */
const MAX_COLUMNS = 10

/** A4 on its side, in twentieths of a point. */
const page = { width: 16_838, height: 11_906, margin: 720 }
const textWidth = page.width - 2 * page.margin
const margins = ['top', 'right', 'bottom', 'left'].map((side) => `w:${side}="${page.margin}"`).join(' ')
const section = `<w:sectPr><w:pgSz w:w="${page.width}" w:h="${page.height}" w:orient="landscape"/>
<w:pgMar ${margins} w:header="0" w:footer="0" w:gutter="0"/></w:sectPr>`

const styles = `<w:styles ${namespace}><w:docDefaults><w:rPrDefault><w:rPr>
<w:rFonts w:ascii="Calibri" w:hAnsi="Calibri"/><w:sz w:val="18"/></w:rPr></w:rPrDefault></w:docDefaults></w:styles>`

const bold = '<w:b/>'

function paragraph(cell: ExportCell, style = '', isRight = false): string {
  const text = escapeMarkup(String(cell ?? '')).replaceAll('\n', '</w:t><w:br/><w:t xml:space="preserve">')
  const alignment = isRight ? '<w:pPr><w:jc w:val="right"/></w:pPr>' : ''
  return `<w:p>${alignment}<w:r>${style && `<w:rPr>${style}</w:rPr>`}<w:t xml:space="preserve">${text}</w:t></w:r></w:p>`
}

function row(paragraphs: string[], properties = ''): string {
  return `<w:tr>${properties}${paragraphs.map((content) => `<w:tc>${content}</w:tc>`).join('')}</w:tr>`
}

function tableStart(shares: number[]): string {
  const unit = textWidth / sum(shares)
  const grid = shares.map((share) => `<w:gridCol w:w="${Math.floor(share * unit)}"/>`)
  const borders = ['top', 'bottom', 'insideH'].map(
    (side) => `<w:${side} w:val="single" w:sz="4" w:color="BBBBBB"/>`,
  )
  const padding = ['left', 'right'].map((side) => `<w:${side} w:w="80" w:type="dxa"/>`)
  return `<w:tbl><w:tblPr><w:tblW w:w="${textWidth}" w:type="dxa"/><w:tblBorders>${borders.join('')}</w:tblBorders>
<w:tblLayout w:type="fixed"/><w:tblCellMar>${padding.join('')}</w:tblCellMar></w:tblPr><w:tblGrid>${grid.join('')}</w:tblGrid>`
}

/** Word joins tables that no paragraph parts. */
const tableEnd = '</w:tbl><w:p/>'

interface Layout {
  start: string
  write(record: PublicRecord): string
  end: string
}

function oneTable(columns: ExportColumn[]): Layout {
  const shares = columns.map(({ type }) => type.export.pageWidth)
  const headers = columns.map((column) => paragraph(column.label, bold, column.type.isNumeric))
  return {
    start: tableStart(shares) + row(headers, '<w:trPr><w:tblHeader/></w:trPr>'),
    write: (record) =>
      row(columns.map((column) => paragraph(column.read(record), '', column.type.isNumeric))),
    end: tableEnd,
  }
}

function tablePerRecord(columns: ExportColumn[]): Layout {
  const start = tableStart([1, 5])
  const writeRows = (record: PublicRecord): string[] =>
    columns.map(({ label, read }) => row([paragraph(label, bold), paragraph(read(record))]))
  return { start: '', write: (record) => start + writeRows(record).join('') + tableEnd, end: '' }
}

async function* body({ name, fields, pages }: ExportSource): AsyncGenerator<string> {
  const columns = reportColumns(fields)
  const layout = columns.length > MAX_COLUMNS ? tablePerRecord(columns) : oneTable(columns)
  yield `<w:document ${namespace}><w:body>${paragraph(name, `${bold}<w:sz w:val="36"/>`)}${layout.start}`
  for await (const records of pages) yield records.map(layout.write).join('')
  yield `${layout.end}${section}</w:body></w:document>`
}

export const docx: ExportFormat = {
  contentType: `${officeType}.wordprocessingml.document`,
  extension: 'docx',
  // Already hundreds of pages, all of which a word processor lays out on opening.
  maxRecords: 10_000,
  write: (source) =>
    officePackage(
      'word',
      { path: 'document.xml', kind: 'wordprocessingml.document.main', content: body(source) },
      [{ path: 'styles.xml', kind: 'wordprocessingml.styles', content: [styles] }],
    ),
}
