import ExcelJS from 'exceljs'
import { zipSync } from 'fflate'
import { openResponse } from '../../../src/document/open.ts'
import { readsTables } from '../../../src/template/reads-tables.ts'
import { extractorOf, pageUrl } from '../../extract/support/read.ts'

/** Reads a file as a crawl does. */
export async function readFile(content, group, { contentType = undefined, ...template } = {}) {
  const response = { body: Buffer.from(content), contentType }
  const page = await openResponse(response, { tables: readsTables([group]) })
  const extraction = extractorOf(group, template).read(Object.assign(page, { url: pageUrl }))
  return {
    rows: extraction.records.map(({ values }) => Object.values(values)),
    problems: extraction.problems.map(({ message }) => message),
    rejected: extraction.rejections?.length ?? 0,
  }
}

/** A group that reads these columns, of which all but the first are numbers. */
export function columns(...names) {
  const fields = names.map((column, x) => [`f${x}`, { column, ...(x > 0 && { type: 'number' }) }])
  return { table: { headers: [names[0]] }, fields: Object.fromEntries(fields) }
}

export const clean = (rows) => ({ rows, problems: [], rejected: 0 })

/** `sheets` has the rows of each sheet by its name. */
export async function buildWorkbook(sheets, edit = (_workbook) => {}) {
  const workbook = new ExcelJS.Workbook()
  for (const [name, rows] of Object.entries(sheets)) workbook.addWorksheet(name).addRows(rows as unknown[][])
  edit(workbook)
  return Buffer.from(await workbook.xlsx.writeBuffer())
}

export function buildZip(files, level: 0 | 6 = 6) {
  const entries = Object.entries(files).map(([name, content]) => [name, Buffer.from(content as string)])
  return Buffer.from(zipSync(Object.fromEntries(entries), { level }))
}

/** The width of a character of the font that `buildPdf` uses. */
export const CHARACTER = 6
export const SCAN = 'q 595 0 0 842 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q'

/** A page is a list of `[x, y, text, size?]`, with y from the top, or a content stream. */
export function buildPdf(pages, trailer = '') {
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, at) => `${4 + at * 2} 0 R`).join(' ')}] >>`,
    '<< /Type /Font /Subtype /Type1 /BaseFont /Courier >>',
    ...pages.flatMap((page, at) => {
      const draw = ([x, y, text, size = 10]) => `BT /F ${size} Tf ${x} ${842 - y} Td (${text}) Tj ET`
      const stream = typeof page === 'string' ? page : page.map(draw).join('\n')
      return [
        `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents ${5 + at * 2} 0 R /Resources << /Font << /F 3 0 R >> >> >>`,
        `<< /Length ${stream.length} >>\nstream\n${stream}\nendstream`,
      ]
    }),
  ]
  let text = '%PDF-1.4\n'
  const offsets = objects.map((object, at) => {
    const offset = text.length
    text += `${at + 1} 0 obj\n${object}\nendobj\n`
    return `${String(offset).padStart(10, '0')} 00000 n \n`
  })
  const size = objects.length + 1
  return `${text}xref\n0 ${size}\n0000000000 65535 f \n${offsets.join('')}trailer\n<< /Size ${size} /Root 1 0 R ${trailer} >>\nstartxref\n${text.length}\n%%EOF\n`
}

/** Rows 18 points apart. The first column is aligned left, and the others right. */
export function layOut(rows, top = 100, width = 100) {
  return rows.flatMap((row, y) =>
    row.flatMap((value, x) => {
      const text = String(value ?? '')
      return text ? [[x === 0 ? 50 : 120 + x * width - text.length * CHARACTER, top + y * 18, text]] : []
    }),
  )
}
