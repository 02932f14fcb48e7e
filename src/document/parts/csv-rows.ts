import { escapeRegExp } from 'es-toolkit'
import type { CsvRows } from '../formats/format.ts'
import { compileStrayQuoteTest, type IsStrayQuote } from '../formats/stray-quotes.ts'
import { readsAsTotal } from '../sheet/totals.ts'
import type { LayoutBuilder, PartRange, RowScanner } from './layout.ts'

// The first and the last rows belong to the frame, since they decide what is a title, a header or a note.
export const LEADING_ROWS = 64
const TRAILING_ROWS = 24
export const FRAME_ROWS = LEADING_ROWS + TRAILING_ROWS

/** Finds the lines of a CSV file, passing over line breaks in quotes. */
export class CsvRowScanner implements RowScanner {
  readonly #layout: LayoutBuilder
  readonly #tokens: RegExp
  readonly #isStray: IsStrayQuote
  /** Where the rows begin that may yet turn out to be the last. */
  readonly #starts = [0]
  #count = 0

  constructor(layout: LayoutBuilder, delimiter: string, head: string) {
    this.#layout = layout
    this.#isStray = compileStrayQuoteTest(head, delimiter)
    // A quote opens only at the start of a field, perhaps after a byte order mark.
    const opening = String.raw`"(?<=(?:^(?:\xef\xbb\xbf)?|[\r\n]|${escapeRegExp(delimiter)}) *=?")`
    this.#tokens = new RegExp(`${opening}[^"]*(?:""[^"]*)*"?|(\\r\\n?|\\n)`, 'g')
  }

  scan(bytes: Buffer, offset: number, isEnd: boolean): number {
    let done = 0
    const [text, tokens] = [bytes.toString('latin1'), this.#tokens]
    for (let token = tokens.exec(text); token; token = tokens.exec(text)) {
      const { 1: lineEnd, index } = token
      if (lineEnd === undefined && /[\r\n]/.test(token[0]) && this.#isStray(text, index, tokens.lastIndex))
        tokens.lastIndex = index + 1
      // A carriage return at the end may be followed by a line feed.
      if (lineEnd === undefined || (!isEnd && index + 1 === bytes.length)) continue
      done = index + lineEnd.length
      this.#starts.push(offset + done)
    }
    const starts = this.#starts
    const ready = Math.max(0, starts.length - TRAILING_ROWS)
    for (let index = 0; index < ready; index++) {
      if (++this.#count > LEADING_ROWS)
        this.#layout.addRow(
          starts[index] as number,
          starts[index + 1] as number,
          this.#count > LEADING_ROWS + 1,
        )
      else this.#layout.addLeadingRow(starts[index + 1] as number)
    }
    starts.splice(0, ready)
    return done
  }
}

/** Only the rows above it can tell whether such a row adds them up. */
export function mayBeTotal(row: Buffer): boolean {
  return readsAsTotal(row.toString().replace(/^[\s",;|]+/, ''))
}

/** The first part gives the frame's leading rows, and the last its trailing ones. */
export function locateCsvRows(parts: PartRange[], part: PartRange): CsvRows {
  const count = FRAME_ROWS + part.rows
  return {
    count,
    from: part === parts[0] ? 0 : LEADING_ROWS,
    to: part === parts.at(-1) ? count : count - TRAILING_ROWS,
  }
}
