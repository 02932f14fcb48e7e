import { firstCharacters, fold } from './fold.ts'

// The ranges are spelled out, as PostgreSQL's expressions have no \p{...}.

/** Thai, Lao, Burmese, Khmer, kana, Han and Hangul, where spaces do not part words. */
const SPACELESS =
  '\u0e01-\u0eff\u1000-\u109f\u1100-\u11ff\u1780-\u17d3\u3005-\u3007\u3041-\u30fa\u30fc\u3105-\u312f\u31f0-\u31ff\u3400-\u9fff\uac00-\ud7a3\uf900-\ufaff\u{20000}-\u{3134f}'
const LETTER = 'a-z\u00df-\u0dff\u10a0-\u177f\u1e00-\u1fff'

// Meilisearch drops a word of more than 250 bytes.
const LONGEST_WORD = 60

const RUN = new RegExp(`([${SPACELESS}]+)|(?!\\p{M})(?:(?![${SPACELESS}])[\\p{L}\\p{N}\\p{M}])+`, 'gu')

/** A `code` holds a digit, and a `spaceless` run may hold many words. Neither is matched with typos. */
export interface Word {
  kind: 'plain' | 'code' | 'spaceless'
  text: string
}

export function wordsOf(text: string): Word[] {
  const words: Word[] = []
  for (const [run, spaceless] of fold(text).normalize('NFC').matchAll(RUN)) {
    if (spaceless) words.push({ kind: 'spaceless', text: run })
    else words.push({ kind: /\d/.test(run) ? 'code' : 'plain', text: firstCharacters(run, LONGEST_WORD) })
  }
  return words
}

/** A word that a record must hold. A `spaceless` one is one or two characters, anywhere in a run. */
export interface Term extends Word {
  /** The last word may not have been typed to its end. */
  isPrefix: boolean
}

/** Pairs that cover a run. They overlap as little as they can, so that 北京饭店 finds 北京国际饭店. */
function pairsCovering(run: string): string[] {
  const characters = [...run]
  const pairs: string[] = []
  for (let end = 2; end < characters.length; end += 2) pairs.push(characters.slice(end - 2, end).join(''))
  return [...pairs, characters.slice(-2).join('')]
}

export function termsOf(query: string): Term[] {
  return wordsOf(query).flatMap(({ kind, text }, index, words): Term[] =>
    kind === 'spaceless'
      ? pairsCovering(text).map((pair) => ({ kind, text: pair, isPrefix: false }))
      : [{ kind, text, isPrefix: index === words.length - 1 }],
  )
}

/**
 * A regular expression, for JavaScript and PostgreSQL alike, that finds a term in folded text. Where letters
 * meet digits a word ends too, so that 5101 finds MU5101.
 */
export function patternOf({ kind, text, isPrefix }: Term): string {
  if (kind === 'spaceless') return text
  const start = `(^|[^${/^\d/.test(text) ? '0-9' : LETTER}])`
  const isOpen = isPrefix || text.length >= LONGEST_WORD
  return `${start}${text}${isOpen ? '' : `(?![${/\d$/.test(text) ? '0-9' : LETTER}])`}`
}
