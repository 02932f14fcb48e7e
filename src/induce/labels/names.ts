import { CHINESE_TERMS } from '../words.ts'

const MAX_NAME_LENGTH = 40
const SIGNS: Record<string, string> = { '#': 'number', '№': 'number', '%': 'percent' }
const UNACCENTED: Record<string, string> = { đ: 'd', ł: 'l', ß: 'ss', ø: 'o', æ: 'ae', œ: 'oe', ı: 'i' }

/** The words of a label, class or property name, in lower-case ASCII. */
export function splitWords(text: string): string[] {
  return (
    text
      .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
      .toLowerCase()
      .normalize('NFKD')
      .replace(/[\p{M}'’]/gu, '')
      .replace(/[đłßøæœı]/g, (letter) => UNACCENTED[letter] ?? letter)
      .match(/[a-z\d]+/g) ?? []
  )
}

const GLOSSARY = CHINESE_TERMS.trim()
  .split(/\s+/)
  .map((entry) => entry.split(':') as [string, string])
  .map(([terms, word]) => ({ pattern: new RegExp(terms, 'g'), word }))

/** Puts English for the Chinese terms that headers and labels commonly have. */
function translateTerms(text: string): string {
  if (!/\p{Script=Han}/u.test(text)) return text
  return GLOSSARY.reduce((result, { pattern, word }) => result.replace(pattern, ` ${word} `), text)
}

/** `Giá bán (VND)` gives `giaBanVnd`. Text in another script may give nothing. */
export function toFieldName(text: string): string | undefined {
  let name = ''
  for (const word of splitWords(translateTerms(text).replace(/[#№%]/g, (sign) => ` ${SIGNS[sign]} `))) {
    if (name && name.length + word.length > MAX_NAME_LENGTH) break
    name += name ? word.charAt(0).toUpperCase() + word.slice(1) : word.slice(0, MAX_NAME_LENGTH)
  }
  if (/^\d*$/.test(name) && /\p{L}/u.test(text)) return undefined
  return /^\d/.test(name) ? `n${name}` : name || undefined
}

// Names that a filter, a record or every JavaScript object already uses.
const RESERVED = new Set(['parent', 'and', 'or', ...Object.getOwnPropertyNames(Object.prototype)])

/** Gives each wanted name back, numbered if it was given before: `price`, `price2`. */
export function createUniqueNamer(): (wanted: string) => string {
  const given = new Set<string>()
  return (wanted) => {
    const stem = RESERVED.has(wanted) ? `${wanted}Value` : wanted
    let name = stem
    for (let number = 2; given.has(name); number++) name = `${stem}${/\d$/.test(stem) ? '_' : ''}${number}`
    given.add(name)
    return name
  }
}

export function pluralize(noun: string): string {
  if (/[^s]s$/.test(noun)) return noun
  return `${noun.replace(/(?<=[^aeiou])y$/, 'ie').replace(/(?:ss|x|ch|sh)$/, '$&e')}s`
}
