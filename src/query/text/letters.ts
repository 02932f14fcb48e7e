import traditionalToSimplified from 'opencc-js/dict/TSCharacters'
import { fold } from './fold.ts'

// Forms of one letter or digit that a search takes as equal, though a sort does not.

/** Unicode would turn it into letters of the word before it. */
export const TRADE_MARK = '™'

/** Tatweel, hamza and vowel signs that writers may omit, the nukta, and what cannot be seen. */
export const IGNORED =
  '\u00ad\u0591-\u05af\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u0640\u0653-\u065f\u0670\u093c\u200d-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufe00-\ufe0f\ufeff'

const FORMS: Record<string, string> = {
  '\u064a': '\u06cc\u0649\u06d2\u06d0', // Yeh: Persian, alef maksura, Urdu, Pashto
  '\u0643': '\u06a9\u06aa', // Kaf
  '\u0647': '\u0629\u06c1\u06be\u06d5\u06c3', // Heh, and teh marbuta
  '\u0627': '\u0671', // Alef wasla
  כ: 'ך',
  מ: 'ם',
  נ: 'ן',
  פ: 'ף',
  צ: 'ץ',
  г: 'ґ',
  t: 'ŧ',
  n: 'ŋ',
  k: 'ĸ',
  '#': '♯',
  '-': '‐‒–−',
  "'": '‘’ʻʼ׳',
}

/** Each script's digits are ten code points in a row. */
function listDigits(): [form: string, digit: string][] {
  const all = Array.from({ length: 0xac00 - 0x80 }, (_, offset) => String.fromCharCode(0x80 + offset))
  return (all.join('').match(/\p{Nd}/gu) ?? []).map((form: string, position): [string, string] => [
    form,
    String(position % 10),
  ])
}

/** From each form to the one that stands for it. */
export const CANONICAL_FORMS = new Map<string, string>([
  ...Object.entries(FORMS).flatMap(([common, forms]) =>
    [...forms].map((form): [string, string] => [form, common]),
  ),
  ...listDigits(),
])

export const VARIANT_FORM = `[${[...CANONICAL_FORMS.keys()].join('')}]`
const variantForm = new RegExp(VARIANT_FORM, 'g')
const ignored = new RegExp(`[${IGNORED}]`, 'g')

/** Text as words are matched in it. dialect.ts repeats these steps in PostgreSQL's SQL. */
export function foldWords(text: string): string {
  if (!/[^ -~]/.test(text)) return text.toLowerCase()
  return fold(text.replaceAll(TRADE_MARK, ' '))
    .replace(ignored, '')
    .replace(variantForm, (form) => CANONICAL_FORMS.get(form) as string)
    .normalize('NFC')
}

// Kana and Han have too many forms for SQL to replace in each record, so a pattern lists them instead.

const KATAKANA_OFFSET = 0x60
const canonicalCharacters = new Map<string, string>()
for (let hiragana = 0x3041; hiragana <= 0x3096; hiragana++)
  canonicalCharacters.set(String.fromCharCode(hiragana + KATAKANA_OFFSET), String.fromCharCode(hiragana))
for (const entry of traditionalToSimplified.split('|'))
  canonicalCharacters.set(...(entry.split(' ') as [string, string]))

/** Hiragana for katakana, and simplified Chinese for traditional. */
export function toCanonicalCharacter(character: string): string {
  return canonicalCharacters.get(character) ?? character
}

export function listCharacterForms(character: string): string[] {
  const common = toCanonicalCharacter(character)
  const forms = toCanonicalCharacter(common) === common ? [common] : []
  for (const [form, its] of canonicalCharacters) if (its === common && form !== common) forms.push(form)
  return forms
}
