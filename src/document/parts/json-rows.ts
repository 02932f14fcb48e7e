import { attempt } from 'es-toolkit'
import type { ByteSource } from '../bytes.ts'
import { pageError } from '../limits.ts'
import { IndivisibleError, type LayoutBuilder, type RowScanner } from './layout.ts'

/** The keys that lead to an array of rows: from the root or, if it `isAnywhere`, from any object. */
export interface ListPath {
  keys: string[]
  isAnywhere: boolean
}

const [QUOTE, BACKSLASH, COMMA, COLON, SLASH, SPACE, LINE_FEED, LETTER_N] = Buffer.from('"\\,:/ \nn')
const [OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('[]{}')

/** Finds the items of some arrays, or the values of JSON Lines. It follows only brackets and strings. */
export class JsonRowScanner implements RowScanner {
  readonly #source: ByteSource
  readonly #layout: LayoutBuilder
  readonly #lists: ListPath[]
  /** For each open object of the frame its current key, and undefined for each array. */
  readonly #path: (string | undefined)[] = []
  /** How deep the scan is inside a row. Undefined in the frame. */
  #depth: number | undefined
  #isLines = false
  #hasRoot = false
  #expectsList = false
  #rowStart = 0
  #isAdjacent = false
  #lastString: [start: number, end: number] = [0, 0]

  constructor(source: ByteSource, layout: LayoutBuilder, lists: ListPath[]) {
    this.#source = source
    this.#layout = layout
    this.#lists = lists
  }

  scan(bytes: Buffer, offset: number, isEnd: boolean): number {
    let at = 0
    for (; at < bytes.length; at++) {
      const byte = bytes[at] as number
      if (byte <= (SPACE as number)) continue
      if (this.#depth === undefined) this.#readFrame(byte, offset + at)
      else if (byte !== QUOTE) this.#readRow(byte, offset + at, this.#depth)
      if (byte === SLASH) throw new IndivisibleError(`it has a comment at byte ${offset + at}`)
      if (byte !== QUOTE) continue
      const end = findStringEnd(bytes, at, offset)
      if (end < 0) break
      if (this.#depth === undefined) this.#lastString = [offset + at, offset + end + 1]
      at = end
    }
    const isClosed = this.#isLines ? this.#depth === 0 : this.#depth === undefined && this.#path.length === 0
    if (isEnd && (at < bytes.length || !isClosed))
      throw pageError('The JSON is cut short, or has a bracket or a quote that is not closed')
    return at
  }

  #readRow(byte: number, at: number, depth: number): void {
    if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) this.#depth = depth + 1
    else if (byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) {
      this.#depth = depth - 1
      if (this.#isLines) {
        if (depth === 1) this.#endRow(at + 1, at + 1)
      } else if (depth === 0) {
        this.#endRow(at, at)
        this.#depth = undefined
      }
    } else if (byte === COMMA && depth === 0 && !this.#isLines) this.#endRow(at, at + 1)
  }

  #endRow(end: number, next: number): void {
    this.#layout.addRow(this.#rowStart, end, this.#isAdjacent)
    this.#rowStart = next
    this.#isAdjacent = true
  }

  #readFrame(byte: number, at: number): void {
    const path = this.#path
    const opens = byte === OPEN_OBJECT || byte === OPEN_ARRAY
    const isRoot = opens && path.length === 0
    if (isRoot && this.#hasRoot) throw new IndivisibleError(`a second value begins at byte ${at}`)
    this.#hasRoot ||= isRoot
    const isList = isRoot ? this.#isAtList() : this.#expectsList
    this.#expectsList = false
    if (isList && (isRoot || byte === OPEN_ARRAY)) {
      this.#isLines = byte === OPEN_OBJECT
      this.#depth = Number(this.#isLines)
      this.#rowStart = this.#isLines ? at : at + 1
      this.#isAdjacent = false
    } else if (isList && byte !== LETTER_N)
      throw new IndivisibleError(`a group reads "${path.at(-1)}", which is not an array`)
    else if (opens) path.push(undefined)
    else if (byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) path.pop()
    else if (byte === COLON && path.length > 0) {
      const [, key] = attempt(() => JSON.parse(this.#source.read(...this.#lastString).toString()))
      path[path.length - 1] = key ?? undefined
      this.#expectsList = this.#isAtList()
    }
  }

  #isAtList(): boolean {
    const path = this.#path
    return this.#lists.some(
      ({ keys, isAnywhere }) =>
        (isAnywhere || keys.length === path.length) &&
        keys.every((key, index) => key === path[path.length - keys.length + index]),
    )
  }
}

/** The index of the quote that closes a string, or -1 if it lies beyond these bytes. */
function findStringEnd(bytes: Buffer, start: number, offset: number): number {
  for (let at = start + 1; at < bytes.length; at++) {
    const byte = bytes[at]
    if (byte === QUOTE) return at
    if (byte === BACKSLASH) at++
    else if (byte === LINE_FEED)
      throw pageError(`The JSON is not valid at byte ${offset + start}: a string is not closed`)
  }
  return -1
}
