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

export function buildSearchableText(title: Tokens[], others: Tokens[]): SearchableText {
  let isPartial = false
  function joinDistinct(tokens: Set<string>, max: number, between: string): string {
    isPartial ||= tokens.size > max
    return [...tokens].slice(0, max).join(between)
  }
  function joinWords(values: Tokens[]): string {
    const filled = values.filter(({ words }) => words.length > 0)
    const count = filled.reduce((sum, { words }) => sum + words.length, 0)
    return count <= LONG_TEXT_WORDS
      ? filled.map(({ words }) => words.join(' ')).join(HARD_SEPARATOR)
      : joinDistinct(new Set(filled.flatMap(({ words }) => words)), MAX_POSITIONS, ' ')
  }

  // Meilisearch 1.5 allows typos after all in a word that a document holds twice.
  const codes = new Set<string>()
  for (const value of [...title, ...others]) for (const code of value.codes) codes.add(code)
  const between = codes.size * APART_POSITIONS <= MAX_POSITIONS ? HARD_SEPARATOR : ` ${FILLER} `
  const attributes = {
    title: joinWords(title) || undefined,
    codes: joinDistinct(codes, MAX_CODES, between) || undefined,
    text: joinWords(others) || undefined,
  }
  return { attributes, isPartial }
}
