import { truncateCodePoints } from './fold.ts'

// How folded text divides into words. The ranges are spelled out, as PostgreSQL's regexes have no \p{...}.

/** Thai, Lao, Burmese, Khmer, kana, Han and Hangul, where spaces do not part words. */
const SPACELESS =
  '\u0e01-\u0eff\u1000-\u109f\u1100-\u11ff\u1780-\u17d3\u3005-\u3007\u3041-\u30fa\u30fc\u3105-\u312f\u31f0-\u31ff\u3400-\u9fff\uac00-\ud7a3\uf900-\ufaff\u{20000}-\u{3134f}'
/** The blocks of all other scripts, less their punctuation. */
export const LETTER =
  'a-z\u00df-\u00f6\u00f8-\u02af\u0370-\u0559\u0560-\u0588\u05d0-\u05f2\u0620-\u064a\u066e-\u06d3\u06d5-\u06ff\u0710-\u0963\u0971-\u0df3\u0f40-\u0fbc\u10a0-\u10ff\u1200-\u135f\u1380-\u166c\u166f-\u177f\u1820-\u1fff\u2c00-\u2dff\ua000-\uabff\u{10000}-\u{1cfff}\u{1e000}-\u{1efff}'

/** Only so much of a word is compared. Meilisearch drops one of more than 250 bytes. */
export const MAX_WORD_LENGTH = 60
/** The longest code that is found with other separators than it was typed with. A UUID fits. */
export const MAX_JOINED_LENGTH = 32
/** A shorter number is not looked for across separators, so that 1012 does not find 10-12. */
export const MIN_JOINED_DIGITS = 5

export function isDigit(character: string | undefined): boolean {
  return character !== undefined && character >= '0' && character <= '9'
}

/** The position of the first digit, or -1. */
export function findDigit(text: string): number {
  for (let position = 0; position < text.length; position++) if (isDigit(text[position])) return position
  return -1
}

/** The last is the zero-width non-joiner, which Persian writes inside words. */
const PUNCTUATION = "-_./'&\u200c"
const SEPARATORS = {
  letters: `[${PUNCTUATION}]`,
  letterDigit: `[${PUNCTUATION} ]`,
  // After a space, only what could be a unit: 128 GB, but not 5 guests.
  digitLetter: `(?:[${PUNCTUATION}]| (?![${LETTER}]{4}))`,
  // Not those of 1/2 or of 12.99.
  digits: String.raw`(?:[-_/ ](?:(?<=[0-9][0-9].)|(?=[0-9][0-9]))|[.,'](?=[0-9]{3})|\.(?:(?=[0-9][0-9]\.[0-9])|(?<=\.[0-9][0-9]\.)))`,
}

/** A regex for the one character that may stand between two characters of a code, or be left out. */
export function separatorPattern(before: string | undefined, after: string | undefined): string {
  if (isDigit(before)) return isDigit(after) ? SEPARATORS.digits : SEPARATORS.digitLetter
  return isDigit(after) ? SEPARATORS.letterDigit : SEPARATORS.letters
}

const separators = new Map(Object.values(SEPARATORS).map((pattern) => [pattern, new RegExp(pattern, 'uy')]))

/** What makes C++ and C# words of their own, and not a+b or item#5. */
export const SUFFIX_END = { single: `(?![${LETTER}0-9+#])`, double: `(?![${LETTER}+])` }
const suffix = new RegExp(String.raw`\+{2,3}${SUFFIX_END.double}|[+#]${SUFFIX_END.single}`, 'uy')

// A run is matched in pieces, since megabytes of it would overflow the regex engine's stack.
const RUN = new RegExp(`([${SPACELESS}]{1,1000})|[${LETTER}0-9]{1,1000}`, 'gu')

export interface Word {
  /** A `code` holds a digit, and a `spaceless` run may hold many words. Neither is matched with typos. */
  kind: 'plain' | 'code' | 'spaceless'
  text: string
  start: number
  /** The separator before it, if it may be typed as one with the word before: the hyphen of F-150. */
  separator?: string
  /** The signs after it that belong to it. */
  suffix?: string
}

function matchAt(regex: RegExp, text: string, position: number): string | undefined {
  regex.lastIndex = position
  return regex.exec(text)?.[0]
}

export function splitWords(folded: string): Word[] {
  const words: Word[] = []
  let end = -1
  // `matchAll` would copy the regex for each text.
  RUN.lastIndex = 0
  for (let run = RUN.exec(folded); run; run = RUN.exec(folded)) {
    const { 0: text, 1: spaceless, index: start } = run
    const last = words[words.length - 1]
    const kind = spaceless ? 'spaceless' : findDigit(text) >= 0 ? 'code' : 'plain'
    if (last && start === end && (last.kind === 'spaceless') === (kind === 'spaceless')) {
      last.text += text
      if (kind === 'code') last.kind = kind
    } else {
      const mayJoin = last && start === end + 1 && last.kind !== 'spaceless' && !spaceless
      const between = mayJoin && separators.get(separatorPattern(folded[end - 1], text[0]))
      words.push({ kind, text, start, separator: between ? matchAt(between, folded, end) : undefined })
    }
    end = start + text.length
    if (!spaceless && (folded[end] === '+' || folded[end] === '#'))
      (words.at(-1) as Word).suffix = matchAt(suffix, folded, end)
  }
  return words
}

/** Its runs of letters and of digits. A code is found by each, so that 5101 finds MU5101. */
export function splitCode(code: string): string[] {
  const parts: string[] = []
  for (let start = 0, end = 1; start < code.length; end++) {
    if (end < code.length && isDigit(code[end]) === isDigit(code[start])) continue
    parts.push(code.slice(start, end))
    start = end
  }
  return parts
}

export function shortenWord(text: string): string {
  return truncateCodePoints(text, MAX_WORD_LENGTH)
}

/** Whether two words are one name, as in R&D or AT&T. */
export function areInitials(first: Word | undefined, second: Word | undefined): boolean {
  const isShort = (word: Word | undefined): boolean => word?.kind === 'plain' && word.text.length <= 2
  return second?.separator === '&' && isShort(first) && isShort(second)
}
