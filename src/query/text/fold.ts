import { hash } from 'node:crypto'

// dialect.ts repeats these steps in PostgreSQL's SQL, from the same tables. Indexes hold their results.

/** Accents of Latin, Greek and Cyrillic, and the optional vowel points of Hebrew and Arabic. */
export const ACCENTS = String.raw`[\u0300-\u036f\u05b0-\u05bd\u064b-\u0652]`

/** Letters that Unicode does not take apart. */
export const PLAIN_LETTERS: Record<string, string> = {
  đ: 'd',
  ð: 'd',
  ħ: 'h',
  ı: 'i',
  ł: 'l',
  ø: 'o',
  ς: 'σ',
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  þ: 'th',
}

/** At four bytes each, this still fits a Meilisearch facet value and a PostgreSQL index entry. */
export const KEY_CHARACTERS = 100
export const KEY_DIGEST_LENGTH = 16

const accents = new RegExp(ACCENTS, 'g')
const specialLetters = new RegExp(`[${Object.keys(PLAIN_LETTERS).join('')}]`, 'g')

/** Text without case, accents or width, left decomposed. */
export function fold(text: string): string {
  if (!/[^ -~]/.test(text)) return text.toLowerCase()
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(accents, '')
    .replace(specialLetters, (letter) => PLAIN_LETTERS[letter] as string)
}

/** Counts code points, as SQL does. */
export function truncateCodePoints(text: string, count: number): string {
  return text.length <= count ? text : [...text.slice(0, count * 2)].slice(0, count).join('')
}

/**
 * Sorts as the folded text does, yet is equal only for equal texts. The leading letter keeps Meilisearch from
 * trimming it or reading it as a number.
 */
export function textKey(text: string): string {
  return `k${truncateCodePoints(fold(text), KEY_CHARACTERS)}\x01${hash('md5', text).slice(0, KEY_DIGEST_LENGTH)}`
}
