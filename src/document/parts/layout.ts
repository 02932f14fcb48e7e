// A feed is rows inside a frame, which is everything else: a header, a root element, a total. A part is a run of
// rows inside the whole frame, and so a small document of the same kind.
import { GleaneryError } from '../../errors.ts'
import type { ByteSource } from '../bytes.ts'
import type { CsvRows } from '../formats/format.ts'

export interface PartSize {
  rows: number
  bytes: number
}

/** Every part repeats the frame. */
const MAX_FRAME_BYTES = 2 * 2 ** 20
const MAX_LISTED_ROWS = 1_000_000
export const MAX_ROW_BYTES = 16 * 2 ** 20

export interface PartRange {
  start: number
  end: number
  rows: number
  /** The part has the frame up to `frameEnd`, then its own bytes, then the frame from `frameResume`. */
  frameEnd: number
  frameResume: number
  /** The rows that it gives, if not those that its place among the parts says. */
  csvRows?: CsvRows
}

export interface FeedLayout {
  frame: Buffer
  parts: PartRange[]
  /** The start and the end of each row in turn, if the rows are one list and not too many. */
  bounds: number[] | undefined
  /** Where the rows end that a CSV file's frame begins with. */
  leadingEnds: number[]
}

/** The feed may be sound, but its parts would not give what it gives as a whole. */
export class IndivisibleError extends GleaneryError {
  constructor(reason: string) {
    super('page_failed', reason)
  }
}

/** Finds the rows of one format. */
export interface RowScanner {
  /** Scans the bytes that begin at `offset`, and returns how many it is done with. It gets the others again. */
  scan(bytes: Buffer, offset: number, isEnd: boolean): number
}

/** Gathers the rows that a scanner finds into parts. */
export class LayoutBuilder {
  readonly #source: ByteSource
  readonly #size: PartSize
  readonly #frame: Buffer[] = []
  readonly #parts: PartRange[] = []
  readonly #leadingEnds: number[] = []
  #bounds: number[] | undefined = []
  #frameLength = 0
  #end = 0

  constructor(source: ByteSource, size: PartSize) {
    this.#source = source
    this.#size = size
  }

  /** `isAdjacent` says that only a separator lies between it and the row before. */
  addRow(start: number, end: number, isAdjacent: boolean): void {
    if (end - start > MAX_ROW_BYTES) throw rowTooLargeError(start)
    if (!isAdjacent) this.#addFrame(start)
    let part = this.#parts.at(-1)
    if ((part && !isAdjacent) || this.#bounds?.length === 2 * MAX_LISTED_ROWS) this.#bounds = undefined
    this.#bounds?.push(start, end)
    if (!part || this.#isFull(part)) {
      part = { start, end, rows: 0, frameEnd: this.#frameLength, frameResume: 0 }
      this.#parts.push(part)
    }
    part.rows++
    part.frameResume = this.#frameLength
    part.end = this.#end = end
  }

  addLeadingRow(end: number): void {
    this.#leadingEnds.push(end)
  }

  finish(): FeedLayout {
    const parts = this.#parts
    const [previous, last] = parts.slice(-2)
    if (!previous || previous.rows < 2)
      throw new IndivisibleError('it has no list where the template looks for one')
    this.#addFrame(this.#source.size)
    if (last?.rows === 1) {
      const { start, frameEnd } = previous
      parts.splice(-2, 2, { ...last, start, frameEnd, rows: previous.rows + 1 })
    }
    return { frame: Buffer.concat(this.#frame), parts, bounds: this.#bounds, leadingEnds: this.#leadingEnds }
  }

  /** A part has at least two rows, as one line of JSON Lines would not be read as a list. */
  #isFull({ rows, start, end }: PartRange): boolean {
    return rows > 1 && (rows >= this.#size.rows || end - start >= this.#size.bytes)
  }

  #addFrame(end: number): void {
    this.#frameLength += end - this.#end
    if (this.#frameLength > MAX_FRAME_BYTES)
      throw new IndivisibleError(
        `more than ${MAX_FRAME_BYTES / 2 ** 20} MB of it lie outside the rows that the template reads`,
      )
    this.#frame.push(this.#source.read(this.#end, end))
  }
}

export function rowTooLargeError(start: number): IndivisibleError {
  return new IndivisibleError(
    `the row at byte ${start} is over ${MAX_ROW_BYTES / 2 ** 20} MB, or has a quote, bracket or tag that is not closed`,
  )
}
