const LOOKALIKES: Record<string, string> = {
  '٫': '.',
  '٬': "'",
  '’': "'",
  ʼ: "'",
  '−': '-',
  '‐': '-',
  '‑': '-',
  '‒': '-',
  '﹣': '-',
  '➖': '-',
}

const NON_ASCII = /[^ -~\n]/
const REPLACEABLE = /[\uff01-\uff5e٫٬’ʼ−‐‑‒﹣➖]|[^\S \n]|\p{Cf}|[^\P{Nd}0-9]/gu
const DIGIT = /\p{Nd}/u

/** Unicode keeps each script's digits in runs of ten that start at zero. */
function digitValue(code: number): number {
  let zero = code
  while (DIGIT.test(String.fromCodePoint(zero - 1))) zero--
  return (code - zero) % 10
}

function normalizeCharacter(character: string): string {
  const code = character.codePointAt(0) as number
  if (code >= 0xff01 && code <= 0xff5e) return String.fromCharCode(code - 0xfee0)
  if (DIGIT.test(character)) return String(digitValue(code))
  return LOOKALIKES[character] ?? (character.trim() ? '' : ' ')
}

/** Digits, signs and spaces in their ASCII forms. NFKC would not do: it glues `²` onto a number. */
export function normalizeCharacters(text: string): string {
  return NON_ASCII.test(text) ? text.replace(REPLACEABLE, normalizeCharacter).trim() : text
}

/** A regex that matches any of the words, the longest first. */
export function alternation(words: Iterable<string>): string {
  return [...words]
    .sort((a, b) => b.length - a.length)
    .map((word) => word.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&'))
    .join('|')
}

/** Builds a locale's tables when first needed: Intl takes milliseconds over each. */
export function memoizeByLocale<T>(build: (locale: string) => T): (locale?: string) => T {
  const built = new Map<string, T>()
  return (locale = 'en') => {
    if (!built.has(locale)) built.set(locale, build(locale))
    return built.get(locale) as T
  }
}

/** Lists of words, each under the languages that use it (`'de nl'`), or under `*` for all. */
export type WordsByLanguage = Record<string, string>

export function listWords(lists: WordsByLanguage, locale: string): string[] {
  const { language } = new Intl.Locale(locale)
  return Object.entries(lists)
    .filter(([languages]) => languages === '*' || languages.split(' ').includes(language))
    .flatMap(([, words]) => splitWords(words))
}

export function splitWords(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{M}]+/gu) ?? []
}
