import xxhash from 'xxhash-wasm'
import { HashTable, readHash } from './hash-table.ts'
import type { ReadPart } from './part-reader.ts'

const HASH_BYTES = 8
const ID_BYTES = 22
const ENTRY_BYTES = HASH_BYTES + ID_BYTES
/** So many rows count as changed in any case, as a feed needs them to be a list. */
const MIN_CHANGED_ROWS = 2

const { h64Raw } = await xxhash()

/**
 * For each row of a feed, the hash of its bytes and the id of its record. It tells the next crawl which rows are new.
 * The frame's records follow with no hash, so that crawl never takes them for unchanged.
 */
export class RowIndex {
  readonly bytes: Buffer
  readonly #frameIds: ReadonlySet<string>
  /** The rows before this one have their ids. */
  #next = 0

  constructor(bytes: Buffer, frameIds: ReadonlySet<string> = new Set()) {
    this.bytes = bytes
    this.#frameIds = frameIds
  }

  /** The ids are yet to be added. */
  static ofRows(rows: Iterable<Uint8Array>, count: number, frameIds: ReadonlySet<string>): RowIndex {
    const bytes = Buffer.alloc((count + frameIds.size) * ENTRY_BYTES)
    const view = new DataView(bytes.buffer, bytes.byteOffset)
    let row = 0
    for (const each of rows) view.setBigUint64(row++ * ENTRY_BYTES, h64Raw(each))
    for (const id of frameIds) bytes.write(id, row++ * ENTRY_BYTES + HASH_BYTES, ID_BYTES, 'latin1')
    return new RowIndex(bytes, frameIds)
  }

  get size(): number {
    return this.bytes.length / ENTRY_BYTES
  }

  /** The records of a part's own rows, if each gave just one, and would give it whatever the other rows are. */
  pickRowRecords({ range, result }: ReadPart): ReadPart['result']['records'] | undefined {
    const { problems, part, rejections = [], duplicates } = result
    const records = result.records.filter(({ id }) => !this.#frameIds.has(id))
    const isPlain =
      records.length === range.rows &&
      problems.length + rejections.length + part.trusted.length + part.contradicted.length === 0 &&
      !duplicates &&
      result.records.every(({ answered }) => !answered)
    return isPlain ? records : undefined
  }

  /** Gives their ids to the next rows that have none. */
  addIds(records: { id: string }[]): void {
    for (const { id } of records) {
      while (this.bytes[this.#next * ENTRY_BYTES + HASH_BYTES]) this.#next++
      this.bytes.write(id, this.#next * ENTRY_BYTES + HASH_BYTES, ID_BYTES, 'latin1')
    }
  }

  hasAny(ids: Set<string>): boolean {
    for (let row = 0; row < this.size && ids.size > 0; row++) if (ids.has(this.#getId(row))) return true
    return false
  }

  #getId(row: number): string {
    return this.bytes.toString('latin1', row * ENTRY_BYTES + HASH_BYTES, (row + 1) * ENTRY_BYTES)
  }

  /** A copy with the ids of the rows that an earlier index has too; the other rows; and the ids of its rows that are gone. */
  compare(earlier: RowIndex): { index: RowIndex; changed: number[]; goneIds: string[] } {
    const places = new HashTable()
    for (let row = 0; row < earlier.size; row++)
      places.set(readHash(earlier.bytes, row * ENTRY_BYTES), row + 1)
    const bytes = Buffer.from(this.bytes)
    const isKept = new Uint8Array(earlier.size)
    const changed: number[] = []
    for (let row = 0; row < this.size - this.#frameIds.size; row++) {
      const place = row < MIN_CHANGED_ROWS ? -1 : places.get(readHash(bytes, row * ENTRY_BYTES)) - 1
      if (place < 0 || isKept[place]) changed.push(row)
      else {
        isKept[place] = 1
        earlier.bytes.copy(bytes, row * ENTRY_BYTES, place * ENTRY_BYTES, (place + 1) * ENTRY_BYTES)
      }
    }
    const goneIds: string[] = []
    for (let row = isKept.indexOf(0); row >= 0; row = isKept.indexOf(0, row + 1))
      goneIds.push(earlier.#getId(row))
    return { index: new RowIndex(bytes, this.#frameIds), changed, goneIds }
  }
}
