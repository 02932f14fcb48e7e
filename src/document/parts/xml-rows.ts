import { escapeRegExp } from 'es-toolkit'
import { pageError } from '../limits.ts'
import type { LayoutBuilder, RowScanner } from './layout.ts'

const ATTRIBUTES = `(?:"[^"]*(?:"|$)|'[^']*(?:'|$)|[^'">]+)*`
/** What may hold text that looks like a tag. */
const OPAQUE = String.raw`<!--.*?(?:-->|$)|<!\[CDATA\[.*?(?:\]\]>|$)|<\?.*?(?:\?>|$)|<!ENTITY${ATTRIBUTES}(?:>|$)`

/** Finds the outermost elements with some names. It follows no other tag, so it is as lenient as the parser. */
export class XmlRowScanner implements RowScanner {
  readonly #layout: LayoutBuilder
  readonly #tokens: RegExp
  /** How many bytes at the end of a scan may be the start of a token. */
  readonly #margin: number
  #row: { name: string; start: number; depth: number } | undefined
  #isAdjacent = false

  constructor(layout: LayoutBuilder, names: string[]) {
    this.#layout = layout
    const written = names.map((name) => escapeRegExp(Buffer.from(name).toString('latin1'))).join('|')
    this.#tokens = new RegExp(`${OPAQUE}|<(/?)(${written})(?=[\\s/>])${ATTRIBUTES}(?:>|$)`, 'gs')
    this.#margin = written.length + '<![CDATA['.length
  }

  scan(bytes: Buffer, offset: number, isEnd: boolean): number {
    const text = bytes.toString('latin1')
    let done = 0
    let limit = text.length - this.#margin
    for (const { 0: token, 1: slash, 2: name, index } of text.matchAll(this.#tokens)) {
      if (!isEnd && index + token.length === text.length) {
        limit = index
        break
      }
      this.#passText(text, done, index)
      done = index + token.length
      if (name) this.#readTag(name, slash ? -1 : token.endsWith('/>') ? 0 : 1, offset + index, offset + done)
      else if (!this.#row && !token.startsWith('<!--')) this.#isAdjacent = false
    }
    if (isEnd && this.#row) throw pageError(`The XML ends before </${this.#row.name}>`)
    const end = Math.max(done, limit)
    this.#passText(text, done, end)
    return end
  }

  #passText(text: string, start: number, end: number): void {
    if (!this.#row && text.slice(start, end).trim() !== '') this.#isAdjacent = false
  }

  #readTag(name: string, step: number, start: number, end: number): void {
    if (!this.#row && step < 0) return
    this.#row ??= { name, start, depth: 0 }
    if (name === this.#row.name) this.#row.depth += step
    if (this.#row.depth > 0) return
    this.#layout.addRow(this.#row.start, end, this.#isAdjacent)
    this.#row = undefined
    this.#isAdjacent = true
  }
}
