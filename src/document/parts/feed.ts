// Divides a large feed into parts, without holding it in memory.
import { setImmediate } from 'node:timers/promises'
import { sumBy } from 'es-toolkit'
import { type ByteSource, concatBytes, toByteSource } from '../bytes.ts'
import { DecodedResponse } from '../decode.ts'
import { csv, findDelimiter } from '../formats/csv.ts'
import type { CsvRows, OpenOptions, RawResponse } from '../formats/format.ts'
import { mayBeFeed, parseMediaType } from '../media-type.ts'
import { CsvRowScanner, locateCsvRows, mayBeTotal } from './csv-rows.ts'
import { JsonRowScanner, type ListPath } from './json-rows.ts'
import {
  type FeedLayout,
  IndivisibleError,
  LayoutBuilder,
  MAX_ROW_BYTES,
  type PartRange,
  type PartSize,
  type RowScanner,
  rowTooLargeError,
} from './layout.ts'
import { XmlRowScanner } from './xml-rows.ts'

export type FeedFormat = 'csv' | 'json' | 'xml'

/** Where a template's rows are. For XML, each set of element names is tried in turn. */
export type RowLocation =
  { format: 'csv' } | { format: 'json'; lists: ListPath[] } | { format: 'xml'; names: string[][] }

export interface FeedOptions {
  /** Its first text. */
  head: DecodedResponse
  rows: RowLocation
  size: PartSize
}

const HEAD_BYTES = 128 * 1024
const WINDOW_BYTES = 2 ** 19
/** In these encodings a byte that is also a bracket or a bar may be the second half of a character. */
const DOUBLE_BYTE = /^(?:Shift_JIS|GBK|gb18030|Big5|EUC-KR)$/i
const LINE_BREAK = /\r\n?|\n/g

const countLines = (bytes: Buffer): number => bytes.toString('latin1').match(LINE_BREAK)?.length ?? 0

/** A feed's format and first text. Undefined for any other response. */
export function detectFeed(
  { body, contentType, charset }: RawResponse,
  options: OpenOptions,
): { format: FeedFormat; head: DecodedResponse } | undefined {
  if (!mayBeFeed(contentType, body)) return undefined
  const head = new DecodedResponse(body.subarray(0, HEAD_BYTES), contentType, charset)
  if (head.kind === 'json' || head.kind === 'xml') return { format: head.kind, head }
  return csv.matchesText?.(head, parseMediaType(contentType).essence, options)
    ? { format: 'csv', head }
    : undefined
}

async function scanRows(source: ByteSource, scanner: RowScanner): Promise<void> {
  for (let offset = 0, length = WINDOW_BYTES; ; await setImmediate()) {
    const end = Math.min(source.size, offset + length)
    const done = scanner.scan(source.read(offset, end), offset, end === source.size)
    if (end === source.size) return
    if (done === 0 && length > MAX_ROW_BYTES) throw rowTooLargeError(offset)
    length = done === 0 ? length * 2 : WINDOW_BYTES
    offset += done
  }
}

async function findLayout(source: ByteSource, { head, rows, size }: FeedOptions): Promise<FeedLayout> {
  const { encoding, text } = head
  const delimiter = rows.format === 'csv' ? await findDelimiter(text) : undefined
  const hasRiskyBytes = DOUBLE_BYTE.test(encoding) && (rows.format === 'json' || delimiter === '|')
  if (hasRiskyBytes || /^(?:UTF-16|ISO-2022)/.test(encoding))
    throw new IndivisibleError(`it is encoded in ${encoding}`)
  const layout = new LayoutBuilder(source, size)
  if (rows.format !== 'xml') {
    await scanRows(
      source,
      rows.format === 'json'
        ? new JsonRowScanner(source, layout, rows.lists)
        : new CsvRowScanner(layout, delimiter as string, text),
    )
    return layout.finish()
  }
  const [names = [], ...others] = rows.names
  try {
    await scanRows(source, new XmlRowScanner(layout, names))
    return layout.finish()
  } catch (error) {
    if (others.length === 0 || !(error instanceof IndivisibleError)) throw error
    return findLayout(source, { head, rows: { ...rows, names: others }, size })
  }
}

/** A feed whose parts can be read one at a time. */
export class DividedFeed {
  readonly format: FeedFormat
  readonly encoding: string
  readonly frame: Buffer
  readonly parts: PartRange[]
  readonly rows: number
  readonly leadingEnds: number[]
  readonly #source: ByteSource
  readonly #bounds: FeedLayout['bounds']
  readonly #options: FeedOptions
  #counted = { offset: 0, lines: 0 }

  /** Throws `IndivisibleError`, or `page_failed` for a feed that is cut short. */
  static async open(source: ByteSource, options: FeedOptions): Promise<DividedFeed> {
    return new DividedFeed(source, await findLayout(source, options), options)
  }

  private constructor(
    source: ByteSource,
    { frame, parts, bounds, leadingEnds }: FeedLayout,
    options: FeedOptions,
  ) {
    this.format = options.rows.format
    this.encoding = options.head.encoding
    this.frame = frame
    this.parts = parts
    this.rows = sumBy(parts, ({ rows }) => rows)
    this.leadingEnds = leadingEnds
    this.#source = source
    this.#bounds = bounds
    this.#options = options
  }

  /** The bytes of each row outside the frame, if the rows can be taken apart. */
  listRows(): Iterable<Buffer> | undefined {
    return this.#bounds && this.#readRows(this.#bounds)
  }

  *#readRows(bounds: number[]): Iterable<Buffer> {
    let at = 0
    for (const { start, end, rows } of this.parts) {
      const bytes = this.#source.read(start, end)
      for (const last = at + 2 * rows; at < last; at += 2)
        yield bytes.subarray((bounds[at] as number) - start, (bounds[at + 1] as number) - start)
    }
  }

  /** The same feed with only some of the rows that `listRows` gives. Undefined if they are over `maxBytes`, or need the others. */
  async select(rows: number[], maxBytes: number): Promise<DividedFeed | undefined> {
    const bounds = this.#bounds as number[]
    const getRange = (at: number): [number, number] => [bounds[at] as number, bounds[at + 1] as number]
    const separator = getRange(1)
    const ranges = rows.flatMap((row) => [separator, getRange(2 * row)]).slice(1)
    if (sumBy(ranges, ([start, end]) => end - start) > maxBytes) return undefined
    const { frameEnd } = this.parts[0] as PartRange
    const pieces = ranges.map((range) => this.#source.read(...range))
    if (this.format === 'csv' && pieces.some(mayBeTotal)) return undefined
    const body = concatBytes([this.frame.subarray(0, frameEnd), ...pieces, this.frame.subarray(frameEnd)])
    return DividedFeed.open(toByteSource(body), this.#options)
  }

  /** The body has a buffer of its own. */
  read(part: PartRange): { body: Buffer<ArrayBuffer>; csvRows: CsvRows | undefined } {
    const { frame } = this
    const pieces = [
      frame.subarray(0, part.frameEnd),
      this.#source.read(part.start, part.end),
      frame.subarray(part.frameResume),
    ]
    return {
      body: concatBytes(pieces),
      csvRows: this.format === 'csv' ? (part.csvRows ?? locateCsvRows(this.parts, part)) : undefined,
    }
  }

  /** Rewrites a message about a part, so that its line number is that in the feed. */
  relocate(message: string, part: PartRange): string {
    return message.replace(/\bline (\d+)(?:, column \d+)?/, (place, written) => {
      const frameLines = countLines(this.frame.subarray(0, part.frameEnd))
      const line = Number(written)
      return line <= frameLines ? place : `line ${line - frameLines + this.#countLinesBefore(part.start)}`
    })
  }

  #countLinesBefore(end: number): number {
    let { offset, lines } = this.#counted.offset <= end ? this.#counted : { offset: 0, lines: 0 }
    while (offset < end) {
      const bytes = this.#source.read(offset, Math.min(end, offset + WINDOW_BYTES))
      const splitsBreak = bytes.length > 1 && bytes.at(-1) === 0x0d
      lines += countLines(splitsBreak ? bytes.subarray(0, -1) : bytes)
      offset += bytes.length - Number(splitsBreak)
    }
    this.#counted = { offset, lines }
    return lines
  }
}
