import { listInflections, listSingulars } from './grammar.ts'
import { listCharacterForms } from './letters.ts'
import type { Term } from './terms.ts'
import { THOUSANDS_MARK } from './thousands.ts'
import {
  isDigit,
  LETTER,
  MAX_JOINED_LENGTH,
  MAX_WORD_LENGTH,
  MIN_JOINED_DIGITS,
  SUFFIX_END,
  separatorPattern,
  splitCode,
} from './words.ts'

// These regexes define what a term finds. The search index holds tokens that give the same matches.

const LETTER_OR_DIGIT = `${LETTER}0-9`

/** The look back comes after the first character, so that both regex engines skip quickly to that. */
function startWord(first: string, inWord: string): string {
  return `${first}(?<![${inWord}].)`
}

function matchWord(text: string, inWord: string, isOpen: boolean): string {
  const [first = '', ...rest] = text
  const isCut = rest.length + 1 >= MAX_WORD_LENGTH
  return startWord(first, inWord) + rest.join('') + (isOpen || isCut ? '' : `(?![${inWord}])`)
}

function matchSymbol({ text, isPrefix }: Term): string {
  if (text.startsWith('.')) return `\\${text}${isPrefix ? '' : `(?![${LETTER}])`}`
  const suffix = /[+#]+$/.exec(text)?.[0]
  if (!suffix) return matchWord(text, LETTER_OR_DIGIT, false)
  const end = suffix.length > 1 ? SUFFIX_END.double : SUFFIX_END.single
  return `${matchWord(text.slice(0, -suffix.length), LETTER_OR_DIGIT, true)}${suffix.replaceAll('+', '\\+')}${end}`
}

/** The term from the start of a word, with a separator allowed between any two of its characters. */
function matchSeparated({ text, isPrefix }: Term, inWord: string): string {
  const characters = [...text]
  const steps = characters.map((character, position) =>
    position === 0
      ? startWord(character, LETTER_OR_DIGIT)
      : `${separatorPattern(characters[position - 1], character)}?${character}`,
  )
  return steps.join('') + (isPrefix ? '' : `(?![${inWord}])`)
}

/** A short number, or the start of one, as it is written with a mark for thousands. */
function matchThousands({ text, isPrefix }: Term): string[] {
  if (!(isPrefix ? /^\d{2,4}$/ : /^\d{4}$/).test(text)) return []
  return [startWord(text.charAt(0), LETTER_OR_DIGIT) + THOUSANDS_MARK + text.slice(1)]
}

function listOtherWords({ kind, text, isPrefix }: Term): string[] {
  if (kind !== 'plain') return []
  if (!isPrefix) return listInflections(text)
  // On the way to `cities`, `citi` finds `city` as well.
  const others = [...listInflections(text), ...listSingulars(`${text}s`), ...listSingulars(`${text}es`)]
  return [...new Set(others)].filter((other) => !other.startsWith(text))
}

/** A regex, for JavaScript with the `u` flag and for PostgreSQL, that finds a term in folded text. */
export function buildTermRegex(term: Term): string {
  const { kind, text, isPrefix, compound } = term
  if (kind === 'spaceless') return [...text].map((one) => `[${listCharacterForms(one).join('')}]`).join('')
  if (kind === 'symbol') return matchSymbol(term)
  const isMixed = splitCode(text).length > 1
  const inWord = isMixed ? LETTER_OR_DIGIT : isDigit(text[0]) ? '0-9' : LETTER
  const minJoined = inWord === '0-9' ? MIN_JOINED_DIGITS : 2
  const maySeparate = text.length >= minJoined && text.length <= MAX_JOINED_LENGTH
  return [
    ...(isMixed && maySeparate ? [] : [matchWord(text, inWord, isPrefix)]),
    ...(maySeparate ? [matchSeparated(term, inWord)] : []),
    ...matchThousands(term),
    ...listOtherWords(term).map((word) => matchWord(word, LETTER_OR_DIGIT, false)),
    ...(compound ? [matchWord(compound.text, LETTER_OR_DIGIT, compound.isPrefix)] : []),
  ].join('|')
}
