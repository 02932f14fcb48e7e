import { currencyCodes, currencySigns } from './currency-signs.ts'
import { ParseFailure, requireUnique } from './failure.ts'
import { alternation, memoizeByLocale } from './text.ts'

export interface CurrencyMention {
  /** An ISO code, or a key of `currencySigns`. */
  sign: string
  start: number
  end: number
}

const LETTER = 'a-zà-žа-яạ-ỹ'
const words = [...currencySigns.keys()].filter((sign) => new RegExp(`^[${LETTER}]`).test(sign))
const symbols = [...currencySigns.keys()].filter((sign) => !words.includes(sign))
const CANDIDATE = new RegExp(
  `(?<![${LETTER}])(?:${alternation(words)}|[a-z]{3})(?![${LETTER}])|${alternation(symbols)}`,
  'gi',
)

function isBesideNumber(text: string, { start, end }: CurrencyMention): boolean {
  return /\d(?:[.,]-+)?\s?$/.test(text.slice(0, start)) || /^[.:]?\s?-?\d/.test(text.slice(end))
}

/** Where a text names a currency, by code or by sign. */
export function findCurrencyMentions(text: string): CurrencyMention[] {
  const mentions: CurrencyMention[] = []
  for (const { 0: found, index: start } of text.matchAll(CANDIDATE)) {
    // In lower case, these are feet and a mere letter.
    if (found === 'ft' || found === 'r') continue
    const lower = found.toLowerCase()
    const sign = currencySigns.has(lower) ? lower : currencyCodes.has(found) ? found : undefined
    if (sign) mentions.push({ sign, start, end: start + found.length })
  }
  return mentions
}

/** Whether an amount's text has a currency, and none that may be this one. */
export function showsOtherCurrency(text: string, code: string): boolean {
  const signs = findCurrencyMentions(text).filter((mention) => isBesideNumber(text, mention))
  const mayBe = ({ sign }: CurrencyMention): boolean =>
    (currencySigns.get(sign) ?? [sign]).some((meaning) => meaning.startsWith(code))
  return signs.length > 0 && !signs.some(mayBe)
}

export const getRegion = memoizeByLocale((locale) => new Intl.Locale(locale).maximize().region ?? 'none')

const getCurrencyNames = memoizeByLocale(
  (locale) => new Intl.DisplayNames(locale, { type: 'currency', fallback: 'none' }),
)

const getCodesByName = memoizeByLocale((locale) => {
  const names = ['en', locale].map((language) => getCurrencyNames(language))
  return new Map(
    names.flatMap((name) => [...currencyCodes].map((code) => [name.of(code)?.toLowerCase(), code] as const)),
  )
})

function resolveSign(sign: string, locale?: string): string | ParseFailure {
  const codes = currencySigns.get(sign)
  if (!codes) return sign
  // Spanish with no country is as likely to mean one of the pesos.
  if (sign === '$' && /^es(?:-419)?$/i.test(locale ?? ''))
    return new ParseFailure('holds $, which may be a dollar or a peso; set the `locale` of its country')
  // An ISO 4217 code starts with its country's code.
  const code =
    codes.find((code) => code.startsWith(getRegion(locale))) ?? codes.find((code) => code[3] === '*')
  return (
    code?.slice(0, 3) ??
    new ParseFailure(`holds ${sign}, which may be ${codes.join(' or ')}; set the \`locale\` of its country`)
  )
}

/** The mentions that count. Some codes and signs are also words (ALL, TOP, fr), so nearness to the amount decides. */
function selectRelevantMentions(all: CurrencyMention[], text: string): CurrencyMention[] {
  const beside = all.filter((mention) => isBesideNumber(text, mention))
  const mentions = beside.length ? beside : all
  // A code settles a shared sign of the same amount: `CAD $12`, `$12 AUD`.
  const settles = (code: CurrencyMention, shared: CurrencyMention): boolean =>
    currencySigns.get(shared.sign)?.some((meaning) => meaning.startsWith(code.sign)) === true &&
    /^[\d\s.,(]*$/.test(text.slice(Math.min(code.end, shared.end), Math.max(code.start, shared.start)))
  return mentions.map((mention) => all.find((code) => settles(code, mention)) ?? mention)
}

function parseCurrency(text: string, locale?: string): string | ParseFailure {
  if (text.length === 3 && currencyCodes.has(text.toUpperCase())) return text.toUpperCase()
  // A withdrawn code, such as DEM, counts only when it is the whole text.
  if (/^[A-Z]{3}$/.test(text) && getCurrencyNames('en').of(text)) return text
  const named = text.length > 3 && !/\d/.test(text) && getCodesByName(locale).get(text.toLowerCase())
  if (named) return named

  const tidy = text
    .replace(/\b(US|AU|CA|NZ|HK|SG|MX|NT|R) \$/, '$1$$')
    .replace(/(?<=\d ?)(?!all|top|cup|pen|try)[a-z]{3}$/, (code) => code.toUpperCase())
  const [dollar, country = ''] = /\b([A-Z]{1,2})\$(?![A-Z])/.exec(tidy) ?? []
  if (dollar && !currencySigns.has(dollar.toLowerCase())) {
    const codes = currencySigns.get('$')?.filter((code) => code.startsWith(country)) ?? []
    const code = country.length === 2 ? codes[0] : codes.find((code) => code.startsWith(getRegion(locale)))
    return code ?? new ParseFailure(`holds ${dollar}, which is unknown; translate it with \`map\``)
  }
  return requireUnique(
    selectRelevantMentions(findCurrencyMentions(tidy), tidy).map(({ sign }) => resolveSign(sign, locale)),
    'currency',
  )
}

/** A column repeats a few spellings with other amounts, so each spelling is worked out once. */
export function compileCurrencyParser(locale?: string): (text: string) => string | ParseFailure {
  const known = new Map<string, string | ParseFailure>()
  return (text) => {
    const spelling = text.replace(/\d(?:[\d.,]*\d)?/g, '0')
    const code = known.get(spelling) ?? parseCurrency(spelling, locale)
    if (known.size < 100) known.set(spelling, code)
    return code
  }
}
