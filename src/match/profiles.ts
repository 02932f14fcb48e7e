import type { GeoPoint } from '../types/value.ts'
import { type ComparedField, type FieldValues, getFieldValue, type Role } from './fields.ts'
import { IntList } from './int-list.ts'
import { IntMap } from './int-map.ts'
import { readDigits, readShortCode, tokenize } from './tokenize.ts'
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
  const code = readDigits(text) ?? (role === 'identifier' ? readShortCode(text) : undefined)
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
  /** By slot, a hash of its source and its first field; and by that hash, the number of records. */
  readonly #names = new IntList()
  readonly #nameCounts = new IntMap()

  constructor(fields: ComparedField[]) {
    this.fields = fields
  }

  #encodeField({ name, role }: ComparedField, values: FieldValues): number[] {
    const value = getFieldValue(values, name)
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
    this.#names.push(profile.slice(profile[0], profile[1]).reduce(combineHashes, source + 1))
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
    return this.#nameCounts.get(this.#names.items[slot]! >>> 0) ?? 1
  }

  #count(slot: number, step: number): void {
    const profile = this.get(slot)
    const name = this.#names.items[slot]! >>> 0
    if (profile[0] !== profile[1]) this.#nameCounts.set(name, (this.#nameCounts.get(name) ?? 0) + step)
    const counted: number[] = []
    for (const [index, { role }] of this.fields.entries()) {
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
