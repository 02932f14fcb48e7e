import { IntList } from './int-list.ts'
import { IntMap } from './int-map.ts'
import { toSkeleton } from './tokenize.ts'
import { findVariantKind, isQuantity } from './variants.ts'

export const WORD = 0
export const NUMBER = 1
/** A model number, phone number or the like: long, and with a digit. */
export const CODE = 2

/** Few records say little about which words are rare, so they count as part of a larger collection. */
const ASSUMED_RECORDS = 50
const HASH_BASE = 0x01000193

/** `extendHash(hashText(a), b)` equals `hashText(a + b)`, so words hash alike whether written apart or together. */
export function extendHash(start: number, text: string): number {
  let hash = start
  for (let at = 0; at < text.length; at++) hash = (Math.imul(hash, HASH_BASE) + text.charCodeAt(at)) | 0
  return hash
}

export function hashText(text: string): number {
  return extendHash(0, text)
}

export function combineHashes(a: number, b: number): number {
  return (Math.imul(a ^ (a >>> 15), 0x2c1b3c6d) + b) | 0
}

function classify(token: string): number {
  if (!/\d/.test(token)) return WORD
  if (isQuantity(token)) return NUMBER
  return token.length >= (/[a-z]/.test(token) ? 4 : 6) ? CODE : NUMBER
}

/** Numbers the tokens of a collection, and counts the records that hold each. */
export class Vocabulary {
  readonly texts: string[] = []
  readonly kinds = new IntList()
  readonly hashes = new IntList()
  readonly initials = new IntList()
  /** The hash of a word's consonants, or 0 if it has too few to tell it by. */
  readonly skeletons = new IntList()
  readonly variantKinds = new IntList()
  readonly counts = new IntList()
  #records = 0
  #logRecords = 1
  readonly #ids = new IntMap()

  intern(token: string): number {
    let key = hashText(token) >>> 0
    // Tokens with one hash take keys above it.
    for (let known = this.#ids.get(key); known !== undefined; known = this.#ids.get(key)) {
      if (this.texts[known] === token) return known
      key += 2 ** 32
    }
    const id = this.texts.push(token) - 1
    const kind = classify(token)
    const skeleton = kind === WORD ? toSkeleton(token) : ''
    this.#ids.set(key, id)
    this.kinds.push(kind)
    this.hashes.push(hashText(token))
    this.initials.push(token.charCodeAt(0))
    this.skeletons.push(skeleton.length >= 3 ? hashText(skeleton) : 0)
    this.variantKinds.push(findVariantKind(token))
    this.counts.push(0)
    return id
  }

  countRecord(step: number): void {
    this.#records += step
    this.#logRecords = Math.log((this.#records + ASSUMED_RECORDS) / 2)
  }

  /** Inverse document frequency: 1 for a token that only one pair of records holds, and near 0 for one that all do. */
  rarity(id: number): number {
    const count = this.counts.items[id]!
    return count <= 2 ? 1 : 1 - Math.log(count / 2) / this.#logRecords
  }
}
