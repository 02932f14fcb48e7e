import { maxBy } from 'es-toolkit'
import type Papa from 'papaparse'
import { pageError } from '../limits.ts'
import { findBlocks } from '../sheet/blocks.ts'
import { hasNumbers } from '../sheet/cell-types.ts'
import { checkCellCount, dropEmptyRows, type SheetRow } from '../sheet/sheet.ts'
import { renderSheets } from '../sheet/to-html.ts'
import type { CsvRows, FileFormat } from './format.ts'
import { quoteStrayValues } from './stray-quotes.ts'

type Parser = typeof Papa

/** A comma comes last, as it is also a decimal mark and a part of sentences. */
const SEPARATORS = ['\t', ';', '|', ',']
const SAMPLE_LENGTH = 100_000
/** Excel's way to name the separator. */
const SEPARATOR_LINE = /^"?sep=(.)"?.*\n/i
const TAG = /<[a-z!/][^<>]*>/i
const MIN_SHARE_IN_TABLES = 0.5

/**
 * The longest run of lines that a separator divides. Papa Parse's own guess reads only ten lines, so titles above
 * the header mislead it.
 */
function scoreSeparator(parser: Parser, sample: string, delimiter: string): number {
  let [best, run] = [0, 0]
  for (const fields of parser.parse<string[]>(sample, { delimiter, newline: '\n', skipEmptyLines: true })
    .data) {
    run = fields.length < 2 ? 0 : run + (isSentence(fields) ? 0.3 : 1)
    best = Math.max(best, run)
  }
  return best
}

function isSentence(fields: string[]): boolean {
  const rest = fields.slice(1).filter(Boolean)
  return rest.length > 0 && rest.every((field) => /^ \S/.test(field))
}

/** The text with line feeds and without the line that names its separator, and that separator. */
function prepare(parser: Parser, source: string): { text: string; delimiter: string } {
  const unix = source.replace(/\r\n?/g, '\n')
  const named = SEPARATOR_LINE.exec(unix)
  const text = named ? unix.slice(named[0].length - 1) : unix
  const sample = text.slice(0, SAMPLE_LENGTH)
  const delimiter =
    named?.[1] ?? (maxBy(SEPARATORS, (each) => scoreSeparator(parser, sample, each)) as string)
  return { text, delimiter }
}

export async function findDelimiter(start: string): Promise<string> {
  return prepare((await import('papaparse')).default, start).delimiter
}

/** Many programs write TSV with no quoting, so that a value such as `"Best" TV` only seems to be quoted. */
function quotePlainValues(tsv: string): string {
  return tsv.replace(
    /(?<=^|[\t\n])("[^"]*(?:""[^"]*)*")([^\t\n]*)/g,
    (field, quoted: string, rest: string) =>
      rest.trim() && !/[\t\n]/.test(quoted) ? `"${field.replaceAll('"', '""')}"` : field,
  )
}

function parseRows(parser: Parser, source: string, own?: CsvRows): SheetRow[] {
  const { text, delimiter } = prepare(parser, source)
  // Papa Parse takes a quote for text if a space stands before it, as in `a, "b, c"`, or an equals sign, as in
  // the `="007"` by which exports make Excel keep leading zeros.
  const edge = `[\\n\\${delimiter}]`
  const prefix = ` *(?:=(?="[^"]*"(?:${edge}|$)))?`
  const tight = quoteStrayValues(text, delimiter).replace(
    new RegExp(`(^|${edge})${prefix}("[^"]*(?:""[^"]*)*")`, 'g'),
    '$1$2',
  )
  const quoted = delimiter === '\t' ? quotePlainValues(tight) : tight
  const { data, errors } = parser.parse<string[]>(quoted, { delimiter, newline: '\n' })
  const unclosed = errors[0]?.row
  if (own && unclosed === undefined && data.length !== own.count)
    throw pageError('The quotes of the CSV leave it unclear where its rows end')
  const paddedQuotes = tight === text ? 0 : (text.match(new RegExp(`\\${delimiter} +".*`, 'g'))?.length ?? 0)
  const padsFields =
    data.filter(isSentence).length + paddedQuotes > data.filter(({ length }) => length > 1).length / 2
  let [line, count] = [1, 0]
  return dropEmptyRows(
    data.map((written, index) => {
      if (index === unclosed)
        throw pageError(`The CSV is not valid at line ${line}: a quote is not closed properly`)
      count += written.length
      checkCellCount(count)
      // A title or a note with a comma in it is seldom quoted.
      const isLine = !padsFields && isSentence(written) && written.length !== findUsualLength(data, index)
      const fields = isLine ? [written.filter(Boolean).join(delimiter)] : written
      const row = {
        cells: fields.map((field) => (field.trim() ? { text: field.trim() } : undefined)),
        source: {
          line: line++,
          fields: fields.length,
          isUnended: index === data.length - 1,
          isContext: own && (index < own.from || index >= own.to),
        },
      }
      for (const field of written) if (field.includes('\n')) line += field.split('\n').length - 1
      return row
    }),
  )
}

/** The number of fields in the nearest line that is no sentence, if it is next to this one. */
function findUsualLength(data: string[][], index: number): number | undefined {
  return [data[index - 1], data[index + 1]].find(
    (fields) => fields && fields.length > 1 && !isSentence(fields),
  )?.length
}

/** Whether most lines belong to a table with a header and one number of fields, as those of prose do not. */
function looksLikeTable(rows: SheetRow[]): boolean {
  let count = 0
  for (const block of findBlocks(rows)) {
    if (typeof block === 'string') continue
    const fields = (block.header.stacked.at(-1) ?? block.rows[0])?.source?.fields ?? 0
    const even = block.rows.filter(({ source }) => source?.fields === fields).length
    // Short lines of words among rows of numbers are titles or notes.
    const data = block.rows.some(hasNumbers)
      ? block.rows.filter((row) => hasNumbers(row) || (row.source?.fields ?? 0) >= fields)
      : block.rows
    if (fields > 1 && even > 1 && even >= data.length * 0.8) count += even + block.header.stacked.length
  }
  return count > 0 && count >= rows.length * MIN_SHARE_IN_TABLES
}

/** CSV with any separator, TSV included. */
export const csv: FileFormat = {
  name: 'CSV',
  mediaTypes: /[/+-](?:csv|tsv|(?:comma|tab)-separated-values)$/,
  matchesText(page, mediaType, { tables }) {
    if (!tables || /script|css|json-?p/.test(mediaType)) return false
    if (page.kind !== 'html') return page.kind === 'text'
    // A script that sets no type sends its CSV as HTML.
    const start = page.utf8 ? Buffer.from(page.utf8.subarray(0, 2048)).toString() : page.text.slice(0, 2048)
    return !/^\s*</.test(start) && !TAG.test(start) && /[\t;|,].*[\r\n]/.test(start)
  },
  async convert(_body, { tables, csvRows, decode }) {
    const { default: parser } = await import('papaparse')
    const page = decode()
    let rows: SheetRow[]
    try {
      rows = parseRows(parser, page.text, csvRows)
    } catch (error) {
      if (tables === 'auto') return page
      throw error
    }
    if (tables === 'auto' && !looksLikeTable(rows)) return page
    return { ...renderSheets([{ rows }]), encoding: page.encoding, source: page.text }
  },
}
