// Finds the few records that are worth comparing with one, at a cost that does not grow with the collection.
import type { Role } from './fields.ts'
import { IntList } from './int-list.ts'
import { DEGREE, hasTokens, type Profiles } from './profiles.ts'
import { CODE, combineHashes, extendHash, hashText } from './vocabulary.ts'

/** For each other template: how many index entries one search reads, and how many records it gives. */
const ENTRIES_PER_SOURCE = 150
const MAX_CANDIDATES = 6
/** A candidate must share this much of what the best one shares. */
const MIN_SHARE_OF_BEST = 0.45
/** Enough for a search to go on with. A key that is commoner still is of no use. */
const MAX_ENTRIES_PER_KEY = 4000
/** Once a candidate shares this much, about three rare words, only keys with so few records are still read. */
const CLEAR_SHARE = 15
const RARE_PER_SOURCE = 20
const MAX_KEYS = 256
/** A key that so many records have counts for little. */
const COMMON_KEY_SIZE = 500
const BUCKETS_PER_RECORD = 16
/** About 200 m. */
const CELL = DEGREE / 500

const KEY_WEIGHTS: Partial<Record<Role, number>> = {
  name: 1,
  identifier: 1,
  barcode: 1,
  phone: 1,
  prose: 0.3,
}

/** An inverted index from the hashes of a record's keys to its slot. A collision only adds a poor candidate. */
export class BlockingIndex {
  readonly #profiles: Profiles
  readonly #shift: number
  readonly #definingDates: number[]
  /** For each bucket, where its entries start and how many they are. */
  readonly #starts: Int32Array
  readonly #sizes: Uint16Array
  /** Slots. A bucket's lie together, which makes them fast to read, and move to twice the room when it is full. */
  readonly #entries = new IntList()
  /** The starts of the rooms that buckets have left, by the leading zeros of their size. */
  readonly #freeRooms = Array.from({ length: 32 }, (): number[] => [])
  /** By slot, the weight of all its keys. */
  readonly #totalWeights = new IntList()
  // The keys of the record at hand. Searching is the largest cost of matching, so it reuses its memory.
  readonly #keyBuckets = new Int32Array(MAX_KEYS)
  readonly #keyWeights = new Float32Array(MAX_KEYS)
  readonly #keyOrder = new Int32Array(MAX_KEYS)
  #keyCount = 0
  #shared = new Float32Array(0)

  constructor(profiles: Profiles, expectedRecords: number) {
    const bits = Math.max(18, Math.ceil(Math.log2(1 + expectedRecords * BUCKETS_PER_RECORD)))
    this.#profiles = profiles
    this.#definingDates = profiles.fields.flatMap(({ role, isDefining }, index) =>
      role === 'date' && isDefining ? index : [],
    )
    this.#shift = 32 - bits
    this.#starts = new Int32Array(2 ** bits)
    this.#sizes = new Uint16Array(2 ** bits)
  }

  /**
   * Keys are words, pairs of adjacent words, the consonants of a name's words, the ends of codes, and map cells. The
   * whole name is also combined with each other field, for collections so large that no word is rare. So are the dates
   * of things that recur, such as flights.
   */
  #listKeys(slot: number, isSearch: boolean): void {
    this.#keyCount = 0
    const { fields, vocabulary } = this.#profiles
    const profile = this.#profiles.get(slot)
    let name = 0
    let when = 0
    for (const index of this.#definingDates)
      if (profile[index] !== profile[index + 1]) when = combineHashes(when, profile[profile[index]!]! + 1)
    for (let index = 0; index < fields.length; index++) {
      const { role } = fields[index]!
      const start = profile[index]!
      const end = profile[index + 1]!
      if (start === end) continue
      if (role === 'point') {
        // A search takes the four nearest cells, so that it does not miss a neighbour across a border.
        const offsets = isSearch ? [-0.5, 0.5] : [0]
        for (const north of offsets)
          for (const east of offsets)
            this.#addKey(
              combineHashes(
                Math.floor(profile[start]! / CELL + north),
                Math.floor(profile[start + 1]! / CELL + east),
              ),
              2,
            )
      }
      if (!hasTokens(role)) continue
      const weight = KEY_WEIGHTS[role] ?? 0.6
      let whole = 0
      let before = 0
      for (let at = start; at < end; at++) {
        const id = profile[at]!
        const text = vocabulary.texts[id]!
        const hash = vocabulary.hashes.items[id]!
        this.#addKey(hash, weight)
        if (at > start && (role === 'name' || role === 'detail'))
          this.#addKey(extendHash(before, text), weight / 2)
        if (role === 'name' && vocabulary.skeletons.items[id])
          this.#addKey(~vocabulary.skeletons.items[id], 0.4)
        if (role !== 'prose' && vocabulary.kinds.items[id] === CODE) {
          if (role === 'name' && text.length > 5) this.#addKey(hashText(text.slice(0, 5)), weight)
          if (text.length > 7) this.#addKey(hashText(text.slice(-7)), weight)
        }
        whole = (whole + combineHashes(hash, 0)) | 0
        before = hash
      }
      if (role === 'name') name = whole
      if (role !== 'prose' && role !== 'url') this.#addKey(combineHashes(name, whole), 0.5)
      if (when && role !== 'prose' && role !== 'url') this.#addKey(combineHashes(when, whole), 1)
    }
  }

  #addKey(key: number, weight: number): void {
    const bucket = Math.imul(key ^ (key >>> 16), 0x9e3779b1) >>> this.#shift
    if (this.#keyCount === MAX_KEYS) return
    for (let known = 0; known < this.#keyCount; known++) if (this.#keyBuckets[known] === bucket) return
    this.#keyBuckets[this.#keyCount] = bucket
    this.#keyWeights[this.#keyCount++] = weight
  }

  /** Slots must be added in order. */
  add(slot: number): void {
    this.#listKeys(slot, false)
    const entries = this.#entries
    let total = 0
    for (let key = 0; key < this.#keyCount; key++) {
      const bucket = this.#keyBuckets[key]!
      total += this.#keyWeights[key]!
      const size = this.#sizes[bucket]!
      if (size === MAX_ENTRIES_PER_KEY) continue
      // It is full if its size is 0 or a power of two.
      if ((size & (size - 1)) === 0) this.#move(bucket, size)
      entries.items[this.#starts[bucket]! + size] = slot
      this.#sizes[bucket] = size + 1
    }
    this.#totalWeights.push(Math.ceil(total))
  }

  #move(bucket: number, size: number): void {
    const from = this.#starts[bucket]!
    const room = 2 * size || 1
    const to = this.#freeRooms[Math.clz32(room)]!.pop() ?? this.#entries.extend(room)
    this.#starts[bucket] = to
    if (size === 0) return
    const { items } = this.#entries
    for (let at = 0; at < size; at++) items[to + at] = items[from + at]!
    this.#freeRooms[Math.clz32(size)]!.push(from)
  }

  /** The likeliest records of each other source, best first. `sources` has each slot's, or -1 if it was removed. */
  search(slot: number, sources: Int32Array, sourceCount: number): number[] {
    if (this.#shared.length < sources.length) this.#shared = new Float32Array(sources.length)
    const shared = this.#shared
    const found = this.#readRarestKeys(slot, sources, sourceCount)
    const best: number[] = new Array(sourceCount).fill(0)
    for (const other of found) {
      const share = shared[other]! / Math.sqrt(this.#totalWeights.items[other]! + 10)
      shared[other] = share
      if (share > best[sources[other]!]!) best[sources[other]!] = share
    }
    const likely: number[] = []
    for (const other of found) {
      if (shared[other]! >= best[sources[other]!]! * MIN_SHARE_OF_BEST) likely.push(other)
      else shared[other] = 0
    }
    likely.sort((a, b) => shared[b]! - shared[a]! || a - b)
    const taken = best.fill(0)
    for (const other of likely) shared[other] = 0
    return likely.filter((other) => taken[sources[other]!]!++ < MAX_CANDIDATES)
  }

  /** Adds up in `#shared` what the records of other sources share with this one, and returns those records. */
  #readRarestKeys(slot: number, sources: Int32Array, sourceCount: number): number[] {
    const maxEntries = ENTRIES_PER_SOURCE * sourceCount
    this.#listKeys(slot, true)
    // Each key's size and position in one integer, kept in order by insertion.
    const order = this.#keyOrder
    let count = 0
    for (let key = 0; key < this.#keyCount; key++) {
      const size = this.#sizes[this.#keyBuckets[key]!]!
      if (size === 0 || size > maxEntries) continue
      const item = size * MAX_KEYS + key
      let at = count++
      for (; at > 0 && order[at - 1]! > item; at--) order[at] = order[at - 1]!
      order[at] = item
    }
    const shared = this.#shared
    const entries = this.#entries.items
    const own = sources[slot]
    const found: number[] = []
    // The sources that have a clear candidate, which commoner keys would not displace.
    const settled = [own]
    for (let at = 0, budget = maxEntries; at < count; at++) {
      const key = order[at]! % MAX_KEYS
      const size = (order[at]! - key) / MAX_KEYS
      budget -= size
      if (budget < 0 || (settled.length === sourceCount && size > RARE_PER_SOURCE * sourceCount)) break
      const gain = this.#keyWeights[key]! * Math.log(1 + COMMON_KEY_SIZE / size)
      const start = this.#starts[this.#keyBuckets[key]!]!
      for (let entry = start; entry < start + size; entry++) {
        const other = entries[entry]!
        const source = sources[other]!
        if (source < 0 || source === own) continue
        const before = shared[other]!
        if (before === 0) found.push(other)
        shared[other] = before + gain
        if (before + gain > CLEAR_SHARE && !settled.includes(source)) settled.push(source)
      }
    }
    return found
  }
}
