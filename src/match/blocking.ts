// Finds the few records that are worth comparing with one, at a cost that does not grow with the collection.
import type { Role } from './fields.ts'
import { IntList } from './int-list.ts'
import { DEGREE, hasTokens, type Profiles } from './profiles.ts'
import { CODE, combineHashes, extendHash, hashText } from './vocabulary.ts'

/** For each other template: how many index entries one search reads, and how many records it gives. */
const ENTRIES_PER_SOURCE = 250
const MAX_CANDIDATES = 6
/** A candidate must share this much of what the best one shares. */
const MIN_SHARE_OF_BEST = 0.45
/** Enough for a search to go on with. A key that is commoner still is of no use. */
const MAX_ENTRIES_PER_KEY = 4000
const BUCKETS_PER_RECORD = 16
/** About 200 m. */
const CELL = DEGREE / 500

const KEY_WEIGHTS: Partial<Record<Role, number>> = { name: 1, identifier: 1, phone: 1, prose: 0.3 }

type KeyVisitor = (key: number, weight: number) => void

/** An inverted index from the hashes of a record's keys to its slot. A collision only adds a poor candidate. */
export class BlockingIndex {
  readonly #profiles: Profiles
  readonly #shift: number
  /** For each bucket, its newest entry and its number of entries. */
  readonly #heads: Int32Array
  readonly #sizes: Uint16Array
  /** For each entry, its slot and the bucket's previous entry. Entry 0 ends a bucket. */
  readonly #slots = new IntList()
  readonly #previous = new IntList()
  readonly #keyCounts = new IntList()
  #shared = new Float32Array(0)

  constructor(profiles: Profiles, expectedRecords: number) {
    const bits = Math.max(18, Math.ceil(Math.log2(1 + expectedRecords * BUCKETS_PER_RECORD)))
    this.#profiles = profiles
    this.#shift = 32 - bits
    this.#heads = new Int32Array(2 ** bits)
    this.#sizes = new Uint16Array(2 ** bits)
    this.#slots.push(0)
    this.#previous.push(0)
  }

  /**
   * Keys are words, pairs of adjacent words, the consonants of a name's words, the ends of codes, and map cells. The
   * whole name is also combined with each other field, for collections so large that no word is rare.
   */
  #visitKeys(slot: number, isSearch: boolean, visit: KeyVisitor): void {
    const { fields, vocabulary } = this.#profiles
    const profile = this.#profiles.get(slot)
    let name = 0
    for (let index = 0; index < fields.length; index++) {
      const { role } = fields[index]!
      const [start, end] = [profile[index]!, profile[index + 1]!]
      if (start === end) continue
      if (role === 'point') {
        // A search takes the four nearest cells, so that it does not miss a neighbour across a border.
        const offsets = isSearch ? [-0.5, 0.5] : [0]
        for (const north of offsets)
          for (const east of offsets)
            visit(
              combineHashes(
                Math.floor(profile[start]! / CELL + north),
                Math.floor(profile[start + 1]! / CELL + east),
              ),
              2,
            )
      }
      if (!hasTokens(role)) continue
      const weight = KEY_WEIGHTS[role] ?? 0.6
      let [whole, before] = [0, 0]
      for (let at = start; at < end; at++) {
        const id = profile[at]!
        const text = vocabulary.texts[id]!
        const hash = hashText(text)
        visit(hash, weight)
        if (at > start && (role === 'name' || role === 'detail')) visit(extendHash(before, text), weight / 2)
        if (role === 'name' && vocabulary.skeletons.items[id]) visit(~vocabulary.skeletons.items[id], 0.4)
        if (role !== 'prose' && vocabulary.kinds.items[id] === CODE) {
          if (role === 'name' && text.length > 5) visit(hashText(text.slice(0, 5)), weight)
          if (text.length > 7) visit(hashText(text.slice(-7)), weight)
        }
        whole = (whole + combineHashes(hash, 0)) | 0
        before = hash
      }
      if (role === 'name') name = whole
      if (role !== 'prose' && role !== 'url') visit(combineHashes(name, whole), 0.5)
    }
  }

  #toBucket(key: number): number {
    return Math.imul(key ^ (key >>> 16), 0x9e3779b1) >>> this.#shift
  }

  /** Slots must be added in order. */
  add(slot: number): void {
    let count = 0
    this.#visitKeys(slot, false, (key, weight) => {
      const bucket = this.#toBucket(key)
      const head = this.#heads[bucket]!
      if (head && this.#slots.items[head] === slot) return
      count += weight
      if (this.#sizes[bucket] === MAX_ENTRIES_PER_KEY) return
      this.#heads[bucket] = this.#slots.length
      this.#sizes[bucket]!++
      this.#slots.push(slot)
      this.#previous.push(head)
    })
    this.#keyCounts.push(Math.ceil(count))
  }

  /** The likeliest records of each other source, best first. `sources` has each slot's, or -1 if it was removed. */
  search(slot: number, sources: Int32Array, sourceCount: number): number[] {
    const keys: { bucket: number; size: number; weight: number }[] = []
    this.#visitKeys(slot, true, (key, weight) => {
      const bucket = this.#toBucket(key)
      const size = this.#sizes[bucket]!
      if (size > 0 && !keys.some((known) => known.bucket === bucket)) keys.push({ bucket, size, weight })
    })
    if (this.#shared.length < sources.length) this.#shared = new Float32Array(sources.length)
    const [shared, slots, previous] = [this.#shared, this.#slots.items, this.#previous.items]
    const found: number[] = []
    let budget = ENTRIES_PER_SOURCE * sourceCount
    for (const { bucket, size, weight } of keys.sort((a, b) => a.size - b.size)) {
      budget -= size
      if (budget < 0) break
      const gain = weight * Math.log(1 + (ENTRIES_PER_SOURCE * sourceCount) / size)
      for (let entry = this.#heads[bucket]!; entry; entry = previous[entry]!) {
        const other = slots[entry]!
        if (sources[other]! < 0 || sources[other] === sources[slot]) continue
        if (shared[other] === 0) found.push(other)
        shared[other]! += gain
      }
    }
    const best = new Float32Array(sourceCount)
    for (const other of found) {
      shared[other]! /= Math.sqrt(this.#keyCounts.items[other]! + 10)
      best[sources[other]!] = Math.max(best[sources[other]!]!, shared[other]!)
    }
    const taken = new Int32Array(sourceCount)
    const candidates = found
      .filter((other) => shared[other]! >= best[sources[other]!]! * MIN_SHARE_OF_BEST)
      .sort((a, b) => shared[b]! - shared[a]! || a - b)
      .filter((other) => taken[sources[other]!]!++ < MAX_CANDIDATES)
    for (const other of found) shared[other] = 0
    return candidates
  }
}
