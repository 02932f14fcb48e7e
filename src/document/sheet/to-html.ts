import { escapeAttribute, escapeText } from 'entities'
import type { PageContent } from '../formats/format.ts'
import { findBlocks, type Table } from './blocks.ts'
import { classifyCell, isValueType } from './cell-types.ts'
import { ERROR, HEADER_ROW, MAY_CONTINUE, NUMBER, SHEET } from './markup.ts'
import { type Cell, checkCellCount, getWidth, joinCells, type Sheet, type SheetRow } from './sheet.ts'

const STYLE =
  'table{border-collapse:collapse;margin:1em 0}td,th{border:1px solid #ccc;padding:.2em .6em;text-align:left}'
const START = `<!doctype html><html><head><meta charset="utf-8"><style>${STYLE}</style></head><body>\n`
const END = '</body></html>\n'

export function writeAttribute(name: string, value: string | number | undefined): string {
  return value === undefined ? '' : ` ${name}="${escapeAttribute(String(value))}"`
}

const writeText = (text: string): string => escapeText(text).replace(/\r\n?|\n/g, '<br>')

function writeContent({ text, isDate }: Cell): string {
  return isDate ? `<time datetime="${text.replace(' ', 'T')}">${text}</time>` : writeText(text)
}

/** A cell that is merged downwards is written in each row, unless `above` has shown it. */
function writeCells({ cells }: SheetRow, tag: string, width: number, above?: SheetRow): string {
  const parts: string[] = []
  for (let x = 0; x < width; x++) {
    const cell = cells[x]
    if (!cell || cell === above?.cells[x]) {
      parts.push(`<${tag}></${tag}>`)
      continue
    }
    let span = 1
    for (; cells[x + 1] === cell; x++) span++
    const attributes =
      writeAttribute('colspan', span > 1 ? span : undefined) + writeAttribute(NUMBER, cell.number)
    parts.push(`<${tag}${attributes}>${writeContent(cell)}</${tag}>`)
  }
  return parts.join('')
}

/** A separator too many or too few moves the rest of its line into the wrong columns. */
function compileFieldCheck({ header, rows }: Table): (row: SheetRow) => string | undefined {
  const expected = Math.max(...header.stacked.map(({ source }) => source?.fields ?? Infinity))
  const even = rows.filter(({ source }) => source?.fields === expected).length
  const isRule = even >= rows.length / 2
  // Many programs leave out the empty fields that end a line, so a short line needs a further sign.
  const isShifted = ({ cells }: SheetRow): boolean =>
    cells.some(
      (cell, x) =>
        header.types[x] === 'text' &&
        isValueType(header.types[x + 1]) &&
        classifyCell(cell) === header.types[x + 1],
    )
  const isOnlyShortLine = even > 1 && even === rows.length - 1
  return (row) => {
    const { cells, source } = row
    if (!source || header.stacked.length === 0) return undefined
    const describe = (fields: number, cause: string): string =>
      `line ${source.line} has ${fields} fields and the header has ${expected}; ${cause}`
    if (cells.length > expected && (isRule || header.types.length > expected))
      return describe(cells.length, 'a value that holds the separator needs quotes')
    if (source.fields >= expected || !isRule) return undefined
    if (isShifted(row)) return describe(source.fields, 'a field seems to be missing before its numbers')
    if (source.isUnended && isOnlyShortLine && !row.afterGap)
      return describe(source.fields, 'the file seems to be cut short')
    return undefined
  }
}

function writeTable(table: Table): string {
  const { header, rows, titles } = table
  const width = getWidth([...header.stacked, ...header.extra, ...rows])
  const checkFields = compileFieldCheck(table)
  const head = header.stacked.map(
    (row, y) => `<tr>${writeCells(row, 'th', width, header.stacked[y - 1])}</tr>\n`,
  )
  const extra = header.extra.map((row) => `<tr ${HEADER_ROW}>${writeCells(row, 'th', width)}</tr>\n`)
  const own = rows.filter(({ source }) => !source?.isContext)
  const body = own.map((row) =>
    titles.has(row)
      ? `<tr><th colspan="${width}">${writeText(joinCells(row))}</th></tr>\n`
      : `<tr${writeAttribute(ERROR, checkFields(row))}>${writeCells(row, 'td', width)}</tr>\n`,
  )
  return `<table${table.mayContinue ? ` ${MAY_CONTINUE}` : ''}>${head.length > 0 ? `<thead>${head.join('')}</thead>` : ''}<tbody>${extra.join('')}${body.join('')}</tbody></table>\n`
}

export function writeErrorSection(error: string, attributes = ''): string {
  return `<section${attributes}${writeAttribute(ERROR, error)}><p>${writeText(error)}</p></section>\n`
}

function writeSheet({ name, hidden, rows, error }: Sheet): string {
  if (error) return writeErrorSection(error)
  const blocks = findBlocks(rows).map((block) =>
    typeof block === 'string' ? `<p>${writeText(block)}</p>\n` : writeTable(block),
  )
  const heading = name === undefined ? '' : `<h2>${writeText(name)}</h2>\n`
  return `<section${writeAttribute(SHEET, name)}${hidden ? ' hidden' : ''}>${heading}${blocks.join('')}</section>\n`
}

export function toHtmlPage(body: string): PageContent {
  return { kind: 'html', text: START + body + END }
}

/** It is told by the text, so that it holds for a file that the console has fetched and sends back as HTML. */
export function isConvertedFile(page: PageContent): boolean {
  const start = page.utf8 ? Buffer.from(page.utf8.subarray(0, START.length)).toString() : page.text
  return start.startsWith(START)
}

/** What `toHtmlPage` was given, or all of any other page. */
export function unwrapHtmlPage(html: string): string {
  return html.startsWith(START) ? html.slice(START.length, -END.length) : html
}

/** A section for each sheet, with its tables, and a paragraph for each title and note. */
export function renderSheets(sheets: Sheet[]): PageContent {
  checkCellCount(sheets.reduce((count, { rows }) => count + rows.length * getWidth(rows), 0))
  return toHtmlPage(sheets.map(writeSheet).join(''))
}
