import { findCurrencyMentions } from './parse/currency.ts'
import { currencyCodes } from './parse/currency-signs.ts'
import { findDate } from './parse/date.ts'
import { ParseFailure } from './parse/failure.ts'
import { contradictsMark } from './parse/locale-check.ts'
import { isAbsent } from './parse/parser.ts'
import { normalizeCharacters } from './parse/text.ts'
import type { FieldType } from './registry.ts'
import { compileValueParser } from './registry.ts'

export interface TypeHints {
  /** The page's language, tried first. */
  locale?: string
  /** The field's name or header. */
  name?: string
}

export interface InferredType {
  type: FieldType
  /** For numbers and dates: the hinted locale, unless the samples contradict it. */
  locale?: string
  /** For dates whose order contradicts the hinted locale. */
  format?: string
}

const IDENTIFIER_NAME =
  /(?:^|[^a-z])(?:zip|postal|postcode|plz|phone|telephone|tel|fax|mobile|isbn\d*|issn|ean|upc|gtin\d*|sku|mpn|vin|code|docket|version|model)(?![a-z])|电话|邮编/
const CLOCK = /\d:\d\d/

function withoutCurrency(text: string): string {
  return findCurrencyMentions(text)
    .reduceRight(
      (rest, { start, end }) => rest.slice(0, start) + rest.slice(end).replace(/^\.(?!\d)/, ''),
      text,
    )
    .trim()
}

/** Leading zeros, a long run of digits or a leading plus and spaces mark a code or a phone number. */
function isQuantity(text: string): boolean {
  if (/^[a-z]{1,2}\d+$/i.test(text)) return false
  const numeral = withoutCurrency(text).replace(/ ?%$|[.,]-$/, '')
  return (
    /^[-+]? ?\d[\d.,' ]*$/.test(numeral) &&
    !/^[-+]?0\d|^\+?\d{10}|^\+\d+ |\.$|^\d+(?:\.\d+){3}$/.test(numeral)
  )
}

function parsesAll(samples: string[], type: FieldType, locale?: string): boolean {
  const read = compileValueParser({ type, locale })
  return samples.every((sample) => !(read(sample, 'http://localhost/') instanceof ParseFailure))
}

function inferNumber(samples: string[], hinted: string): InferredType | undefined {
  const comma = samples.some((sample) => contradictsMark(sample, '.'))
  const point = samples.some((sample) => contradictsMark(sample, ','))
  const hintsComma = compileValueParser({ type: 'number', locale: hinted })('1,001', '') !== 1001
  const locale = comma === point || comma === hintsComma ? hinted : comma ? 'de' : 'en'
  if (!parsesAll(samples, 'number', locale)) return undefined
  // The next page's price or percentage may well have decimals.
  const isWhole =
    !comma &&
    !point &&
    samples.every((sample) => /^[-+\d.,' ]*$/.test(sample)) &&
    parsesAll(samples, 'integer', locale)
  return { type: isWhole ? 'integer' : 'number', locale }
}

/** The format of numeric dates, where one sample shows an order that the locale would not give the others. */
function inferDateFormat(samples: string[], locale: string): string | undefined {
  const parts = samples.map((sample) => /^(\d\d?)([-/.])(\d\d?)\2(\d{4})$/.exec(sample))
  const telling = parts.find((part) => part && Math.max(Number(part[1]), Number(part[3])) > 12)
  if (!telling || parts.includes(null)) return undefined
  const isDayFirst = Number(telling[1]) > 12
  if (findDate('01/02/2003', locale).date === (isDayFirst ? '2003-02-01' : '2003-01-02')) return undefined
  return (isDayFirst ? ['d', 'M', 'yyyy'] : ['M', 'd', 'yyyy']).join(telling[2])
}

function inferDate(samples: string[], locale: string): InferredType | undefined {
  const format = inferDateFormat(samples, locale)
  if (format) return { type: 'date', locale, format }
  // Dates with a time have no one format, but English has a locale for either order.
  const locales = locale.startsWith('en') ? [locale, 'en-GB', 'en-US'] : [locale]
  const isBareDate = (sample: string): boolean => {
    const { rest } = findDate(sample, locale)
    const leftover = rest.replace(/t?\d\d?:[\d:.]+ ?(?:[ap]\.?m\.?)? ?(?:[a-z]{1,4})?(?:[-+][\d:]+)?/, '')
    // What may remain is a weekday or a small word; `1.2.10` is rather a version.
    return (
      rest.includes('\0') &&
      /^[^\d\s]{0,12}\s?\0[^\d]{0,6}$/.test(leftover) &&
      !/^\d\.\d\d?\.\d\d$/.test(sample)
    )
  }
  if (!samples.every(isBareDate)) return undefined
  const type = samples.some((sample) => CLOCK.test(sample)) ? 'datetime' : 'date'
  const fitting = locales.find((each) => parsesAll(samples, type, each))
  return fitting ? { type, locale: fitting } : undefined
}

const TYPE_PATTERNS: [FieldType, RegExp][] = [
  ['url', /^https?:\/\/\S+$/i],
  ['boolean', /^(?:true|false|yes|no|[✓✔✗✘是否])$/i],
  ['time', /^(?:\d\d:\d\d(?::\d\d)?|\d\d?(?::\d\d)? ?[ap]\.?m\.?)$/i],
  ['geo', /^-?\d{1,2}\.\d{3,}[,;] ?-?\d{1,3}\.\d{3,}$/],
]

/** The type that reads every sample with nothing lost; in doubt, `string`. */
export function inferType(rawSamples: string[], { locale = 'en', name = '' }: TypeHints = {}): InferredType {
  const samples = [...new Set(rawSamples)]
    .map((sample) => normalizeCharacters(sample.trim()))
    .filter((text) => !isAbsent(text))
  if (samples.length === 0) return { type: 'string' }
  if (samples.every((sample) => currencyCodes.has(sample))) return { type: 'currency' }
  const shape = TYPE_PATTERNS.find(
    ([type, pattern]) => samples.every((text) => pattern.test(text)) && parsesAll(samples, type),
  )
  if (shape) return { type: shape[0] }

  const isIdentifier = IDENTIFIER_NAME.test(name.replace(/(?<=[a-z])(?=[A-Z])/g, ' ').toLowerCase())
  if (isIdentifier || !samples.every((text) => text.length < 60 && /\d/.test(text))) return { type: 'string' }
  const known = usableLocale(locale)
  const number = samples.every(isQuantity) ? inferNumber(samples, known) : undefined
  const isDigits = samples.every((sample) => /^\d+$/.test(sample))
  return number ?? (isDigits ? undefined : inferDate(samples, known)) ?? { type: 'string' }
}

/** A page's `lang` may hold anything. */
function usableLocale(locale: string): string {
  try {
    return Intl.NumberFormat.supportedLocalesOf(locale.replaceAll('_', '-'))[0] ?? 'en'
  } catch {
    return 'en'
  }
}
