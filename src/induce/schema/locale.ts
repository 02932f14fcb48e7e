import type { Document } from 'domhandler'
import { compileSelector } from '../../document/select.ts'

const DECLARATIONS = [
  { selector: compileSelector('html'), attribute: 'lang' },
  { selector: compileSelector('html'), attribute: 'xml:lang' },
  { selector: compileSelector('meta[http-equiv="content-language" i]'), attribute: 'content' },
  { selector: compileSelector('meta[property="og:locale"]'), attribute: 'content' },
]

// Kana comes before Han, which Japanese uses too.
const SCRIPTS: [string, RegExp][] = [
  ['ja', /[一-鿿]{0,4}[ぁ-ヿ]+/g],
  ['ko', /[가-힣]/g],
  ['zh', /[一-鿿]/g],
  ['th', /[ก-๛]/g],
  ['uk', /\S{0,12}[іїєґ]\S*/g],
  ['ru', /[а-я]/g],
  ['el', /[α-ω]/g],
  ['vi', /\S{0,6}[ơưđẠ-ỹ]\S*/g],
]
const MIN_SCRIPT_LETTERS = 12
const MAX_SAMPLE_LENGTH = 20_000

function canonical(tag: string | undefined): string | undefined {
  const [language] =
    /^[a-z]{2,3}(?:[-_](?:[a-z]{4}|[a-z]{2})(?![a-z]))*(?![a-z])/i.exec(tag?.trim() ?? '') ?? []
  try {
    return language && Intl.NumberFormat.supportedLocalesOf(language.replaceAll('_', '-'))[0]
  } catch {
    return undefined
  }
}

function declaredLocale(document: Document): string | undefined {
  for (const { selector, attribute } of DECLARATIONS) {
    const locale = canonical(selector.first(document)?.attribs[attribute])
    if (locale) return locale
  }
  return undefined
}

function localeByScript(text: string, minShare: number): string | undefined {
  const enough = Math.max(MIN_SCRIPT_LETTERS, text.length * minShare)
  return SCRIPTS.find(([, letters]) => (text.match(letters)?.join('').length ?? 0) >= enough)?.[0]
}

/** The locale that a page declares, or else that of the letters in its text, or else English. */
export function detectLocale(document: Document | undefined, text: string): string {
  const declared = document && declaredLocale(document)
  // Many sites keep the `lang="en"` of the theme that they started from.
  if (declared && !declared.startsWith('en')) return declared
  return localeByScript(text.slice(0, MAX_SAMPLE_LENGTH), declared ? 0.3 : 0.04) ?? declared ?? 'en'
}
