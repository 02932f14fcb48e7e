// Many programs write CSV and TSV with no quoting. A value that begins with a quote, such as a title that was cut
// short, then seems to run on through other rows, as far as the next inch mark.

const HEAD_LINES = 10
/** A short text, such as an address, may have as many commas in each line as a narrow file has. */
const MIN_CSV_LINES = 3
const MIN_CSV_FIELDS = 3
const MAX_CHECKED_LINES = 6
const LINE_BREAK = /\r\n?|\n/
const MAX_LINE_LENGTH = 100_000

/** Whether the quote at `start`, whose field would end at `end`, is only a character of its value. */
export type IsStrayQuote = (text: string, start: number, end: number) => boolean

/** It is, if the lines that it would swallow are rows as they stand. `head` is the file's first text. */
export function compileStrayQuoteTest(head: string, delimiter: string): IsStrayQuote {
  const isCsv = delimiter !== '\t'
  const countFields = (line: string): number => line.split(delimiter).length
  const usual = Math.max(...head.split(LINE_BREAK, HEAD_LINES).map(countFields))
  return (text, start, end) => {
    const spanned = text.slice(start, end).split(LINE_BREAK, MAX_CHECKED_LINES).length
    if (usual < 2 || spanned < 2) return false
    // In CSV, a quote that is never closed is more likely a mistake, which an error should point to.
    if (isCsv && (usual < MIN_CSV_FIELDS || spanned < MIN_CSV_LINES || text[end - 1] !== '"')) return false
    let lineStart = start
    while (lineStart > 0 && !'\r\n'.includes(text[lineStart - 1] as string)) lineStart--
    const lines = text.slice(lineStart, start + spanned * MAX_LINE_LENGTH).split(LINE_BREAK, spanned)
    const rows = lines.at(-1) === '' ? lines.slice(0, -1) : lines
    const isProse = isCsv && rows.slice(1).some((line) => line.includes(`${delimiter} `))
    return rows.length > 1 && !isProse && rows.every((line) => countFields(line) === usual)
  }
}

/** Quotes the values that begin with a stray quote, in a text whose lines end in line feeds. */
export function quoteStrayValues(text: string, delimiter: string): string {
  if (!text.includes('"')) return text
  const isStray = compileStrayQuoteTest(text, delimiter)
  const edge = `\\n\\${delimiter}`
  const quoted = new RegExp(`"(?<=(?:^|[${edge}])")[^"]*(?:""[^"]*)*"?`, 'g')
  const value = new RegExp(`[^${edge}]*`, 'y')
  let [mended, done] = ['', 0]
  for (let match = quoted.exec(text); match; match = quoted.exec(text)) {
    if (!match[0].includes('\n') || !isStray(text, match.index, quoted.lastIndex)) continue
    value.lastIndex = match.index
    const plain = value.exec(text)?.[0] as string
    mended += `${text.slice(done, match.index)}"${plain.replaceAll('"', '""')}"`
    quoted.lastIndex = done = match.index + plain.length
  }
  return mended + text.slice(done)
}
