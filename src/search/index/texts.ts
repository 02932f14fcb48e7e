import { FILLER, HARD_SEPARATOR, type Tokens } from './tokens.ts'

// Meilisearch silently ignores an attribute from its 65,536th position on. A word takes one, and `APART` eight.
const MAX_POSITIONS = 64_000
const APART_POSITIONS = 8
/** Each is followed by a filler at least. */
export const MAX_CODES = MAX_POSITIONS / 2
/** Beyond this many words, repeats are left out. */
const LONG_TEXT_WORDS = 1000

/** A document's searched attributes. */
export interface SearchableText {
  attributes: { title?: string; text?: string; codes?: string }
  /** Whether some of the record's words found no room. */
  isPartial: boolean
}

/** A text, and whether it holds all the tokens. */
type Joined = [text: string | undefined, isWhole: boolean]

function joinDistinct(tokens: Set<string>, max: number, between: string): Joined {
  let text: string | undefined
  let count = 0
  for (const token of tokens) {
    if (count++ === max) break
    text = text === undefined ? token : text + between + token
  }
  return [text, tokens.size <= max]
}

function joinWords(values: Tokens[]): Joined {
  let text: string | undefined
  let count = 0
  for (const { words } of values) {
    count += words.length
    if (count > LONG_TEXT_WORDS)
      return joinDistinct(new Set(values.flatMap((value) => value.words)), MAX_POSITIONS, ' ')
    if (words.length > 0) text = (text === undefined ? '' : text + HARD_SEPARATOR) + words.join(' ')
  }
  return [text, true]
}

function joinCodes(values: Tokens[]): Joined {
  // Meilisearch 1.5 allows typos after all in a word that a document holds twice.
  const codes = new Set<string>()
  for (const value of values) for (const code of value.codes) codes.add(code)
  const between = codes.size * APART_POSITIONS <= MAX_POSITIONS ? HARD_SEPARATOR : ` ${FILLER} `
  return joinDistinct(codes, MAX_CODES, between)
}

export function buildSearchableText(titles: Tokens[], others: Tokens[]): SearchableText {
  const [title, hasTitle] = joinWords(titles)
  const [codes, hasCodes] = joinCodes(titles.concat(others))
  const [text, hasText] = joinWords(others)
  return { attributes: { title, codes, text }, isPartial: !(hasTitle && hasCodes && hasText) }
}
