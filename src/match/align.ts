// Finds, for each token of two records, how well the other record has it: in any field, and in any spelling.
import { distance } from 'fastest-levenshtein'
import { hasTokens, MAX_FIELD_TOKENS, type Profiles } from './profiles.ts'
import { CODE, NUMBER, WORD } from './vocabulary.ts'

/** Long texts share words by chance. */
const IN_PROSE = 0.7

/** One record of a pair. Its lists go by position in the profile. */
export interface Side {
  profile: Int32Array
  /** From 0 to 1. */
  found: Float32Array
}

function isAbbreviation(short: string, long: string): boolean {
  let matched = 0
  for (let at = 0; at < long.length && matched < short.length; at++)
    if (long[at] === short[matched]) matched++
  return matched === short.length
}

/** For words with one initial. */
function compareWords(short: string, long: string): number {
  if (long.startsWith(short)) return short.length >= 3 ? 0.8 : 0.5
  if (short.length >= 4 && long.length - short.length <= 2) {
    const edits = distance(short, long)
    if (edits <= (long.length >= 8 ? 2 : 1)) return 1 - edits / long.length
  }
  return short.length <= 4 && !/.[aeiou]./.test(short) && isAbbreviation(short, long) ? 0.7 : 0
}

function compareCodes(short: string, long: string): number {
  // A long number holds many short ones by chance.
  if (short.length < (/[a-z]/.test(long) ? 3 : 5)) return 0
  // A phone number with and without its country code.
  if (short.length >= 7 && long.endsWith(short)) return 1
  if (long.includes(short)) return 0.4 + (0.5 * short.length) / long.length
  if (short.length < 5) return 0
  // Letters vary with the seller and the colour, but other digits are another model.
  const digits = short.replace(/\D/g, '')
  if (digits.length < 2 || digits !== long.replace(/\D/g, '')) return 0
  // So is another letter in place of one before the last digit, as in WH1000 and WF1000.
  const [stem, otherStem] = [short.replace(/\D+$/, ''), long.replace(/\D+$/, '')]
  if (stem !== otherStem && stem.length === otherStem.length) return 0
  return Math.max(0, 0.9 - (1.5 * distance(short, long)) / long.length)
}

/** Whether one record has in a field what the other has in another, as with the two ends of a route. */
function isCrossed(a: Int32Array, fieldA: number, b: Int32Array, fieldB: number): boolean {
  const length = a[fieldA + 1]! - a[fieldA]!
  if (length !== b[fieldB + 1]! - b[fieldB]! || a[fieldB] === a[fieldB + 1] || b[fieldA] === b[fieldA + 1])
    return false
  for (let at = 0; at < length; at++) if (a[a[fieldA]! + at] !== b[b[fieldB]! + at]) return false
  return true
}

export class Aligner {
  readonly left: Side
  readonly right: Side
  readonly #profiles: Profiles
  readonly #textFields: number[]
  readonly #shortFields: number[]

  constructor(profiles: Profiles) {
    const { fields } = profiles
    const createSide = (): Side => ({
      profile: new Int32Array(0),
      found: new Float32Array((fields.length + 1) * (MAX_FIELD_TOKENS + 1)),
    })
    this.left = createSide()
    this.right = createSide()
    this.#profiles = profiles
    this.#textFields = [...fields.keys()].filter((index) => hasTokens(fields[index]!.role))
    this.#shortFields = this.#textFields.filter(
      (index) => !['prose', 'url', 'date'].includes(fields[index]!.role),
    )
  }

  /** Fills `left` and `right`. */
  align(a: number, b: number): void {
    const { left, right } = this
    left.profile = this.#profiles.get(a)
    right.profile = this.#profiles.get(b)
    left.found.fill(0, 0, left.profile.length)
    right.found.fill(0, 0, right.profile.length)
    this.#findEqual()
    this.#findSimilar(left, right)
    this.#findSimilar(right, left)
  }

  #findEqual(): void {
    const { fields, vocabulary } = this.#profiles
    const { profile: a, found: foundA } = this.left
    const { profile: b, found: foundB } = this.right
    for (const fieldA of this.#textFields) {
      for (const fieldB of this.#textFields) {
        const roleA = fields[fieldA]!.role
        const roleB = fields[fieldB]!.role
        const start = b[fieldB]!
        const end = b[fieldB + 1]!
        if (fieldA !== fieldB && (roleA === 'date' || roleB === 'date' || isCrossed(a, fieldA, b, fieldB)))
          continue
        const isLoose = fieldA !== fieldB && roleA !== 'prose' && roleB !== 'prose'
        for (let i = a[fieldA]!; i < a[fieldA + 1]!; i++) {
          for (let j = start; j < end; j++) {
            if (a[i] !== b[j]) continue
            const kind = vocabulary.kinds.items[a[i]!]!
            // The 5 of a name is not the 5 of an address.
            if (isLoose && kind === NUMBER && vocabulary.texts[a[i]!]!.length < 3) continue
            const isByChance = fieldA !== fieldB && kind !== CODE
            foundA[i] = Math.max(foundA[i]!, isByChance && roleB === 'prose' ? IN_PROSE : 1)
            foundB[j] = Math.max(foundB[j]!, isByChance && roleA === 'prose' ? IN_PROSE : 1)
          }
        }
      }
    }
  }

  /** Where the other's tokens from `start` on spell `text`, gives the position after them; otherwise 0. */
  #findJoined(text: string, other: Int32Array, start: number, end: number): number {
    const { texts } = this.#profiles.vocabulary
    let length = 0
    for (let at = start; at < end && text.startsWith(texts[other[at]!]!, length); at++) {
      length += texts[other[at]!]!.length
      if (length === text.length) return at + 1
    }
    return 0
  }

  #findSimilar({ profile, found }: Side, { profile: other, found: otherFound }: Side): void {
    const { texts } = this.#profiles.vocabulary
    const kinds = this.#profiles.vocabulary.kinds.items
    const initials = this.#profiles.vocabulary.initials.items
    const skeletons = this.#profiles.vocabulary.skeletons.items
    const variantKinds = this.#profiles.vocabulary.variantKinds.items
    for (const field of this.#shortFields) {
      for (let i = profile[field]!; i < profile[field + 1]!; i++) {
        if (found[i] === 1) continue
        const id = profile[i]!
        const text = texts[id]!
        // A code may stand anywhere, such as in the description.
        for (const otherField of kinds[id] === CODE ? this.#textFields : [field]) {
          const end = other[otherField + 1]!
          for (let j = other[otherField]!; j < end; j++) {
            const otherId = other[j]!
            const hasSameInitial = initials[id] === initials[otherId]
            const joinedEnd =
              hasSameInitial && kinds[id] !== NUMBER ? this.#findJoined(text, other, j, end) : 0
            if (joinedEnd) {
              found[i] = 1
              otherFound.fill(1, j, joinedEnd)
              break
            }
            if (variantKinds[id]! & variantKinds[otherId]!) continue
            const isWords = kinds[id] === WORD && kinds[otherId] === WORD
            const soundsAlike = isWords && skeletons[id] !== 0 && skeletons[id] === skeletons[otherId]
            if (isWords ? otherFound[j] === 1 || !(hasSameInitial || soundsAlike) : kinds[id] !== CODE)
              continue
            if (!isWords && kinds[otherId] === WORD) continue
            const otherText = texts[otherId]!
            const short = text.length <= otherText.length ? text : otherText
            const long = short === text ? otherText : text
            const similarity = isWords
              ? Math.max(soundsAlike ? 0.8 : 0, compareWords(short, long))
              : compareCodes(short, long)
            found[i] = Math.max(found[i]!, similarity)
            otherFound[j] = Math.max(otherFound[j]!, similarity)
          }
        }
      }
    }
  }
}
