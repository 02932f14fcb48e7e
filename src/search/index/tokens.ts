import { LRUCache } from 'lru-cache'
import { listInflections } from '../../query/text/grammar.ts'
import { foldWords, toCanonicalCharacter } from '../../query/text/letters.ts'
import type { Term } from '../../query/text/terms.ts'
import { areThousands } from '../../query/text/thousands.ts'
import {
  areInitials,
  findDigit,
  isDigit,
  MAX_JOINED_LENGTH,
  MIN_JOINED_DIGITS,
  shortenWord,
  splitCode,
  splitWords,
  type Word,
} from '../../query/text/words.ts'

// Meilisearch is given tokens that it takes as they are, and that match what the store's patterns match. Its own
// handling of Chinese and Japanese misses words inside names, and takes 800 MB for its dictionaries.

// Latin letters that are out of use, so that no typed word is the beginning of a token that one of them starts.
const SPACELESS_MARK = 'ĸ'
const CODE_MARK = 'ƿ'
const ESCAPE_MARK = 'ƺ'
/** A token that no term matches. */
export const FILLER = SPACELESS_MARK
/** Words that a full stop parts are not neighbours, which Meilisearch would join and index as pairs. */
export const HARD_SEPARATOR = '. '
/** Meilisearch allows a typo in a word of this length or more. */
const MIN_TYPO_LENGTH = 5
/** With two bytes for each mark, this stays below the 250 bytes of a word. */
const MAX_CODE_TOKEN_LENGTH = 180

function encodeCharacter(character: string): string {
  return (character.codePointAt(0) as number).toString(36).padStart(4, '0')
}

/** Meilisearch would divide a token at a sign, and where its script changes. */
function escapeText(text: string): string {
  const escaped = /[^a-z0-9]/.test(text)
    ? text.replace(/[^a-z0-9]/gu, (character) => ESCAPE_MARK + encodeCharacter(character))
    : text
  return escaped.slice(0, MAX_CODE_TOKEN_LENGTH)
}

function encodeSpaceless(characters: string[]): string {
  return SPACELESS_MARK + characters.map((one) => encodeCharacter(toCanonicalCharacter(one))).join('')
}

function encodeSymbol(text: string): string {
  return CODE_MARK + escapeText(text)
}

/**
 * The marks keep a code more than two typos away from any word, and out of the completions of a word or a short
 * number. A code such as CA1234 begins with none, so that Meilisearch keeps the matches of `ca12` ready.
 */
function encodeCode(code: string): string {
  const text = shortenWord(code)
  const letters = findDigit(text)
  if (letters < 0 || (text.length < MIN_JOINED_DIGITS && !/\D/.test(text))) return text
  const escaped = escapeText(text)
  const head = MIN_TYPO_LENGTH - 1
  if (letters === 0 || letters >= head) return CODE_MARK + escaped
  return escaped.length <= head
    ? escaped
    : escaped.slice(0, head) + CODE_MARK + CODE_MARK + escaped.slice(head)
}

/** Words that take typos, and other tokens, which take none. */
export interface Tokens {
  words: string[]
  codes: string[]
}

function addCode(codes: Set<string>, code: string): void {
  const parts = splitCode(code)
  if (parts.length > 1) codes.add(encodeCode(code))
  for (const part of parts) {
    codes.add(encodeCode(part))
    // For the shorter numbers that it begins with.
    if (part.length >= MIN_JOINED_DIGITS && isDigit(part[0]))
      codes.add(part.slice(0, MIN_JOINED_DIGITS - 1) + CODE_MARK)
  }
}

/** Adds the word at a position as one with the next, with the next two, and so on while separators join them. */
function addJoined(codes: Set<string>, words: Word[], position: number): void {
  const { kind, text: own } = words[position] as Word
  let joined = own
  for (let next = position + 1; words[next]?.separator && joined.length < MAX_JOINED_LENGTH; next++) {
    joined += words[next]?.text.slice(0, MAX_JOINED_LENGTH)
    const [first = ''] = splitCode(joined)
    const isKnown = first === joined || (first === own && kind === 'plain')
    for (const text of isKnown ? [joined] : [joined, first]) {
      if (
        text.length < MIN_JOINED_DIGITS &&
        !/\D/.test(text) &&
        !areThousands(words[position], words[position + 1])
      )
        continue
      const token = encodeCode(text.slice(0, MAX_JOINED_LENGTH))
      codes.add(text.length > MAX_JOINED_LENGTH ? token + CODE_MARK : token)
    }
  }
}

const inflections = new LRUCache<string, string[]>({
  maxSize: 200_000,
  sizeCalculation: (_others, word) => word.length,
  memoMethod: listInflections,
})

/** Most singulars and plurals are one typo apart, and need no token: those of a longer word that only takes an s. */
function addInflections(codes: Set<string>, word: string): void {
  if (word.length >= MIN_TYPO_LENGTH - 1 && !'hosxyz'.includes(word.slice(-1))) return
  for (const other of inflections.peek(word) ?? inflections.memo(word))
    if (other.length < MIN_TYPO_LENGTH || Math.abs(other.length - word.length) > 1) codes.add(other)
}

function addSpaceless(codes: Set<string>, run: string): void {
  let before: string | undefined
  for (const character of run) {
    codes.add(encodeSpaceless([character]))
    if (before) codes.add(encodeSpaceless([before, character]))
    before = character
  }
}

/** It stops soon after `maxCodes`, as the record then fits no document. */
export function tokenize(value: string, maxCodes: number): Tokens {
  const folded = foldWords(value)
  const all = splitWords(folded)
  const words: string[] = []
  const codes = new Set<string>()
  for (let position = 0; position < all.length && codes.size <= maxCodes; position++) {
    const word = all[position] as Word
    const { kind, text, start, suffix } = word
    if (kind === 'spaceless') {
      addSpaceless(codes, text)
      continue
    }
    if (kind === 'code') addCode(codes, text)
    else {
      words.push(shortenWord(text))
      addInflections(codes, text)
    }
    addJoined(codes, all, position)
    if (suffix) codes.add(encodeSymbol(shortenWord(text) + suffix))
    if (start > 0 && folded[start - 1] === '.' && !isDigit(text[0]))
      codes.add(encodeSymbol(`.${shortenWord(splitCode(text)[0] as string)}`))
    if (word.separator && areInitials(all[position - 1], word))
      codes.add(encodeSymbol(`${all[position - 1]?.text}&${text}`))
  }
  return { words, codes: [...codes] }
}

export function encodeTerm({ kind, text }: Term): string {
  if (kind === 'spaceless') return encodeSpaceless([...text])
  return kind === 'symbol' ? encodeSymbol(text) : encodeCode(text)
}

/** In quotes, a word is matched whole and without typos. Only plain words may be tried as one with their neighbours. */
export function writeQuery(terms: Term[]): string {
  return terms
    .map((term, position) => {
      const token = encodeTerm(term)
      if (term.kind === 'plain') return token
      if (!term.isPrefix) return `"${token}"`
      return terms[position - 1]?.kind === 'plain' ? HARD_SEPARATOR + token : token
    })
    .join(' ')
}
