import { type Amount, findAmounts } from './amounts.ts'
import { findCurrencyMentions } from './currency.ts'
import { ParseFailure, requireUnique } from './failure.ts'
import { getMultipliers, joinMyriads } from './multipliers.ts'
import { normalizeNumeral } from './numeral.ts'
import { SCALED_CURRENCY } from './suffix.ts'
import { appendDecimal, interpretSuperscript } from './superscript.ts'
import { splitWords } from './text.ts'
import { getMinorUnits } from './units.ts'

const SCIENTIFIC = /^[-+]?\d+(?:\.\d+)?e[-+]?\d+$/i
const ISO_DURATION = /^P(?:(?:[\d.]+[YMWD])*T(?:[\d.]+[HMS])+|(?:\d+[YMWD])+)$/
const SIMPLE_PRICE =
  /^(?:(?:[$€£¥₹₩₪₱]|(?:R|US|NT|HK)\$|(?!GBX|ZAC|ILA|USC|MIO|MLN|MRD|TSD|[KMT]KR)[A-Z]{3}(?= )) ?)?(\d+(?:[.,']\d+)*)(?: ?(?:[$€£¥₹₫₽₴%元円원đ]|USD|EUR|GBP|CNY|zł|Kč|lei|руб\.?))?$/
const SPLIT_CENTS = /(\d)(?:\s?[.,]\s|\s[.,]|\s|\s?(€)\s?)(\d\d)(?=\s?(?:[^\d\s%]{1,3}\s?)?$)/
const SUPERSCRIPT_OR_SUBSCRIPT = /(?<![\d.,])(\d[\d.,]*) ?([⁺⁻]?[⁰¹²³⁴-⁹₀-₉]+)([⁄/]?)/g
/** As accounts write a loss: `(1,234.50)`, `$(5)`, `(1.2m) EUR`. */
const BARE_BRACKETS =
  /^(?:\p{Sc}|[A-Z]{3})? ?\((?:[^\p{L}()]|[A-Z]{3}|[kKmM]|bn|\w+illion)*\) ?(?:[\p{Sc}%kKmM]|[A-Z]{3}|bn|\w+illion)?$/u
/** Digits in a row that no separator of thousands explains, or a range with a unit at each end. */
const CHAINED = /\d[^\d(]{0,4}?(?:[-–—~\n]|\bto\b)\D{0,5}\d|\d(?: (?!\d{3})| ?[.,] (?=\d{3}))\d/
const RANGE_GAP =
  /^\s*(?:[-–—~〜至到]|\.{2,}|…|から|to|or|and|through|bis|und|oder|à|a|ou|et|o|y|e|al|até|hasta|tot|of|till?|do|až|до|или|и|ile|đến|hingga|sampai|ถึง|إلى|تا|עד|से)\s*$/i
const FORMULA_GAP = /^\s*[/⁄:^+*&]?\s*$/
/** Words that add a half, wherever they stand. */
const HALF =
  /(?<!\p{L})(?:and (?:a|one|three) (?:half|quarters?)|y medi[oa]|et demie?|e mezz[oa]|e mei[oa]|с половиной|i pół|rưỡi|buçuk|setengah|ونصف|و نیم|וחצי|साढ़े|साढे|सवा|पौने|সাড়ে|সোয়া|পৌনে|ساڑھے|سوا|پونے)(?![\p{L}\p{M}])|einhalb|[半반](?!\p{L})|个半|ครึ่ง|[¼-¾⅐-⅞]/iu
const THOUSANDS_NOTE = /(?<!\d)[('x]\p{Sc}?000s?\b/u
/** A note such as `(万元)` or `($m)`, or `10多万`, which is "more than a hundred thousand". */
const SCALE_NOTE =
  /[千万萬亿億천만억][元円원)]|[多余餘几幾来个個여][十百千万萬亿億천만억]|\((?:\p{Sc} ?[kKmM]|[kKM]|[kKmM] ?\p{Sc})\)/u

/** Shops set cents apart: `$119. 95`, `35€ 99`. */
function joinCents(text: string): string {
  const split = SPLIT_CENTS.exec(text)
  if (!split) return text
  const whole = text.slice(0, split.index + 1)
  if (/[.,]\d\d?$/.test(whole)) return text
  const mark = /\.\d{3}$/.test(whole) ? ',' : '.'
  const rest = text.slice(split.index + split[0].length)
  const joined = `${whole}${mark}${split[3]}${split[2] ?? ''}${rest}`
  const isMarked = /[.,]/.test(split[0]) && (split[0].includes('\n') || findCurrencyMentions(text).length > 0)
  const endsAsPrice = rest.trim()
    ? findCurrencyMentions(rest).length > 0
    : findCurrencyMentions(text).length > 0
  return isMarked || endsAsPrice ? joined : text
}

/** Rewrites Unicode's raised digits as cents or as a decimal, and drops those that mark a footnote. */
function resolveSuperscripts(text: string): string | ParseFailure {
  let isClear = true
  const settled = text.replace(
    SUPERSCRIPT_OR_SUBSCRIPT,
    (_, numeral: string, written: string, slash: string) => {
      const digits = written.normalize('NFKC')
      // As cents, if the text is a price; otherwise the two numbers are a problem.
      if (/^\d\d$/.test(digits) && !/[.,]\d\d?$/.test(numeral)) return `${numeral} ${digits}${slash}`
      const meaning = interpretSuperscript(numeral, digits)
      if (meaning === 'decimal' && slash !== '⁄') return appendDecimal(numeral, digits) + slash
      isClear &&= meaning === 'footnote' && !slash && !/[₀-₉]/.test(written)
      return numeral
    },
  )
  return isClear
    ? settled
    : new ParseFailure('holds raised or lowered digits of unclear meaning; use `regex`')
}

/** Whether two numbers in a row are the ends of a range, or parts of one amount. */
function areLinked(first: Amount, second: Amount, text: string): boolean {
  const gap = text.slice(first.end, second.start)
  if (first.isIncidental || second.isIncidental)
    return !first.isIncidental && !first.isPrice && RANGE_GAP.test(gap)
  // `5 dollars 50 cents`
  if (second.power < 0 && !first.isPrice && !/\b(?:for|at)\b|[:=@]/.test(gap)) return true
  // They share a currency, as in `5元5`.
  if (second.start < first.end && findCurrencyMentions(text).length === 1) return true
  if (first.isPrice && second.isPrice) return false
  // `$10 / 100 g` and `$300 2 nights` say what the price buys.
  const isQuantity = first.isPrice && second.power === 0 && /^ ?\p{L}/u.test(text.slice(second.end))
  return RANGE_GAP.test(gap) || (FORMULA_GAP.test(gap) && (!isQuantity || (first.power !== 0 && !gap.trim())))
}

/** A multiplier or a fraction that no number has taken, as in `TEUR 500` or `5 (in millions)`. */
function findStrayFactor(text: string, amounts: Amount[], locale?: string): string | undefined {
  const rest = amounts.reduceRight(
    (kept, { start, end }) => `${kept.slice(0, start)}\0${kept.slice(end)}`,
    text,
  )
  const multipliers = getMultipliers(locale)
  // `5 US cents`, but not `5 per cent`.
  const following = splitWords(
    /\0(?! ?p[eo]u?r ) ?[\p{L}.]+(?:[ -]\p{L}+)?/u.exec(rest)?.[0].replaceAll('.', '') ?? '',
  )
  const minor = following.find((word) => getMinorUnits(locale).get(word))
  if (minor) return minor
  return (
    (HALF.exec(rest) ?? SCALE_NOTE.exec(rest) ?? THOUSANDS_NOTE.exec(text))?.[0] ??
    splitWords(rest).find(
      (word) => SCALED_CURRENCY.test(word) || (multipliers.has(word) && /^(?!bio$)(?:.{3,}|bn)$/.test(word)),
    )
  )
}

function chooseAmount(text: string, locale?: string): number | ParseFailure {
  const all = findAmounts(text, locale)
  const main = all.some(({ isIncidental: isAside }) => !isAside)
    ? all.filter(({ isIncidental: isAside }) => !isAside)
    : all
  const prices = CHAINED.test(text) ? [] : main.filter(({ isPrice }) => isPrice)
  const chosen = prices.length > 0 ? prices : main
  // A price may be shown twice, but the equal numbers of `5 ft 5 in` are two.
  const isSeveral =
    (chosen.length > 1 && !chosen.every(({ isPrice }) => isPrice)) ||
    all.some((amount, index) => index > 0 && areLinked(all[index - 1] as Amount, amount, text))
  if (isSeveral) return new ParseFailure('holds more than one number; pick one with `regex`')
  const value = requireUnique(
    chosen.map(({ value }) => value),
    'number',
  )
  const stray = typeof value === 'number' && findStrayFactor(text, all, locale)
  return stray
    ? new ParseFailure(`holds "${stray}", which may change the size of the number; use \`regex\``)
    : value
}

/** The one number that a text states, if all that is attached to it is understood. */
export function parseNumber(text: string, locale?: string): number | ParseFailure {
  const simple = SIMPLE_PRICE.exec(text)?.[1]
  if (simple) {
    const digits = normalizeNumeral(simple, locale)
    return digits instanceof ParseFailure ? digits : Number(digits)
  }
  if (SCIENTIFIC.test(text)) return Number(text)
  if (ISO_DURATION.test(text))
    return new ParseFailure('is a duration; pick its hours or minutes with `regex`')
  if (BARE_BRACKETS.test(text))
    return new ParseFailure('is in brackets, which may mean a negative number; use `regex`')

  // Japanese accounts mark a loss with a triangle that points up.
  if ((locale?.startsWith('ja') ? /[▼▽↓▲△]/ : /[▼▽↓]/).test(text))
    return new ParseFailure('holds an arrow, which may mean a negative number; use `regex`')

  const settled = resolveSuperscripts(text)
  return settled instanceof ParseFailure ? settled : chooseAmount(joinCents(joinMyriads(settled)), locale)
}
