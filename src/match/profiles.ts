import type { GeoPoint } from '../types/value.ts'
import { type ComparedField, type FieldValues, findFieldValue, type Role } from './fields.ts'
import { IntList } from './int-list.ts'
import { IntMap } from './int-map.ts'
import { dropTrunkPrefix, readDigits, readShortCode, tokenize } from './tokenize.ts'
import { combineHashes, Vocabulary } from './vocabulary.ts'

/** The start of a text says what it is about, and the limit bounds the cost of a record. */
export const MAX_FIELD_TOKENS = 40
const MAX_TEXT_LENGTH = 600
/** Coordinates are kept as whole millionths of a degree. */
export const DEGREE = 1e6

const float = new Float32Array(1)
const floatBits = new Int32Array(float.buffer)

export function decodeNumber(bits: number): number {
  floatBits[0] = bits
  return float[0]!
}

export function hasTokens(role: Role): boolean {
  return role !== 'number' && role !== 'year' && role !== 'point'
}

function readTokens(role: Role, text: string): string[] {
  if (role === 'date') return [text]
  if (role === 'url') return [text.toLowerCase().replace(/^https?:\/\/(www\.)?|\/?([?#].*)?$/g, '')]
  const code =
    readDigits(role === 'phone' ? dropTrunkPrefix(text) : text) ??
    (role === 'identifier' ? readShortCode(text) : undefined)
  return code ? [code] : tokenize(text.slice(0, MAX_TEXT_LENGTH))
}

/**
 * What matching keeps of each record, packed into one list of integers. A profile is the offset of each field's
 * items, the offset of its end, and then the items: token ids, a number, or a latitude and a longitude.
 */
export class Profiles {
  readonly fields: ComparedField[]
  readonly vocabulary = new Vocabulary()
  readonly #data = new IntList()
  readonly #starts = new IntList()
  readonly #sources = new IntList()
  /** For the first field and for towns: how many records of a source have a value, by `#hashValue`. */
  readonly #valueCounts = new IntMap()

  constructor(fields: ComparedField[]) {
    this.fields = fields
  }

  #encodeField({ name, aliases, role }: ComparedField, values: FieldValues): number[] {
    const value = findFieldValue(values, name, aliases)
    if (value === null) return []
    const items = Array.isArray(value) ? value.filter((item) => item !== null) : [value]
    if (items.length === 0) return []
    if (role === 'point') {
      const { lat, lng } = items[0] as GeoPoint
      // Sites write 0, 0 for a position that they do not know.
      return lat || lng ? [Math.round(lat * DEGREE) | 0, Math.round(lng * DEGREE) | 0] : []
    }
    if (!hasTokens(role)) {
      float[0] = Number(items[0]!)
      // The same goes for a price or a rating of 0.
      return float[0] && Number.isFinite(float[0]) ? [floatBits[0]!] : []
    }
    const ids: number[] = []
    for (const item of items) {
      for (const token of readTokens(role, String(item))) {
        if (ids.length === MAX_FIELD_TOKENS) return ids
        ids.push(this.vocabulary.intern(token))
      }
    }
    return ids
  }

  encode(values: FieldValues): number[] {
    const profile = new Array<number>(this.fields.length + 1).fill(this.fields.length + 1)
    for (const [index, field] of this.fields.entries()) {
      profile.push(...this.#encodeField(field, values))
      profile[index + 1] = profile.length
    }
    return profile
  }

  /** Returns its slot. Slots count up from 0, and are never used again. */
  add(profile: number[], source: number): number {
    const slot = this.#starts.length
    this.#starts.push(this.#data.length)
    this.#sources.push(source)
    for (const item of profile) this.#data.push(item)
    this.#count(slot, 1)
    return slot
  }

  remove(slot: number): void {
    this.#count(slot, -1)
  }

  get(slot: number): Int32Array {
    const start = this.#starts.items[slot]!
    return this.#data.items.subarray(start, start + this.#data.items[start + this.fields.length]!)
  }

  /** How many records of its source have its name, itself among them. Records with no name are no namesakes. */
  countNamesakes(slot: number): number {
    return this.#valueCounts.get(this.#hashValue(slot, 0)) ?? 1
  }

  /** Whether the source of `other` has a record in this one's town. */
  isTownKnown(slot: number, field: number, other: number): boolean {
    return Boolean(this.#valueCounts.get(this.#hashValue(slot, field, this.#sources.items[other]!)))
  }

  #hashValue(slot: number, field: number, source = this.#sources.items[slot]!): number {
    const { items } = this.#data
    const start = this.#starts.items[slot]!
    let hash = combineHashes(source + 1, field)
    for (let at = items[start + field]!; at < items[start + field + 1]!; at++)
      hash = combineHashes(hash, items[start + at]!)
    return hash >>> 0
  }

  #count(slot: number, step: number): void {
    const profile = this.get(slot)
    const counted: number[] = []
    for (const [index, { role, place }] of this.fields.entries()) {
      if ((index === 0 || place === 'town') && profile[index] !== profile[index + 1]) {
        const hash = this.#hashValue(slot, index)
        this.#valueCounts.set(hash, (this.#valueCounts.get(hash) ?? 0) + step)
      }
      if (!hasTokens(role)) continue
      for (let at = profile[index]!; at < profile[index + 1]!; at++) {
        if (counted.includes(profile[at]!)) continue
        counted.push(profile[at]!)
        this.vocabulary.counts.items[profile[at]!]! += step
      }
    }
    this.vocabulary.countRecord(step)
  }
}
