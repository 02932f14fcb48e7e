import type { Document } from 'domhandler'
import { compileSelector } from '../../document/select.ts'
import { visibleText } from '../../document/text.ts'
import type { OpenPage } from '../../extract/open-page.ts'
import { memoizeWeakly } from '../arrays.ts'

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
/** The share of the text that a script needs, which is higher where it overrules a declared language. */
const MIN_SCRIPT_SHARE = { declared: 0.3, undeclared: 0.04 }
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

export function declaredLocale(document: Document): string | undefined {
  for (const { selector, attribute } of DECLARATIONS) {
    const locale = canonical(selector.first(document)?.attribs[attribute])
    if (locale) return locale
  }
  return undefined
}

/** The locale that a page declares, or else that of the letters in its text, or else English. */
export function detectLocale(open: OpenPage): string {
  const declared = declaredLocale(open.document)
  // Many sites keep the `lang="en"` of the theme that they started from.
  if (declared && !declared.startsWith('en')) return declared
  const text = (open.isMarkup ? pageText(open) : open.page.text).slice(0, MAX_SAMPLE_LENGTH)
  const enough = Math.max(
    MIN_SCRIPT_LETTERS,
    text.length * MIN_SCRIPT_SHARE[declared ? 'declared' : 'undeclared'],
  )
  return (
    SCRIPTS.find(([, letters]) => (text.match(letters)?.join('').length ?? 0) >= enough)?.[0] ??
    declared ??
    'en'
  )
}

export const pageText = memoizeWeakly(({ document }: OpenPage): string => visibleText(document))
