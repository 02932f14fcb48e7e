import { currencyMentions } from './currency.ts'
import { joinMyriads, readMagnitude } from './magnitude.ts'
import { readNumeral } from './numeral.ts'
import { agreed, Unreadable } from './unreadable.ts'

/** One number in a text, with what its surroundings say of it. */
interface Amount {
  value: number | Unreadable
  isPrice: boolean
  /** In brackets, a percentage, a scale (`out of 5`) or a unit's power (`m2`). */
  isAside: boolean
}

const scientific = /^[-+]?\d+(?:\.\d+)?e[-+]?\d+$/i
const simplePrice =
  /^(?:(?:[$€£¥₹]|[A-Z]{3}(?= )) ?)?(\d+(?:[.,']\d+)*)(?: ?(?:[$€£¥₹₫₽%元円]|USD|EUR|GBP|CNY))?$/
/** A line break stands for markup between digits, so unlike a space it never separates thousands. */
const numerals = /(?:(?<![\p{L}\d.,])\.|(?<=^|^\D*[-–€] ?),)?\d+(?:[.,']\d+| \d{3}(?!\d))*/gu
const raisedDigits = '⁰¹²³⁴⁵⁶⁷⁸⁹'
const splitCents = /(\d)(?:\s?[.,]\s|\s[.,]|\s|\s?(€)\s?)(\d\d)(?=\s?(?:[^\d\s%]{1,3}\s?)?$)/
const minusBefore = /(?:^[-–]\s?|[^\p{L}\d\s.,%-][-–]|(?<![\d%])\s[-–]|^(?:minus|минус|[负負]|マイナス) ?)$/iu
const bareBrackets = /^\((?:[^\p{L}()]|[A-Z]{3})*\)$/u

/** Shops set cents apart: `$119. 95`, `35€ 99`, `$12⁹⁹`. */
function joinCents(text: string): string {
  const lowered = text.replace(
    /(?<=\d[.,]?)[⁰¹²³⁴-⁹]{2}(?![⁰¹²³⁴-⁹])/,
    (cents) => ` ${[...cents].map((digit) => raisedDigits.indexOf(digit)).join('')}`,
  )
  const split = splitCents.exec(lowered)
  if (!split) return text
  const whole = lowered.slice(0, split.index + 1)
  if (/[.,]\d\d?$/.test(whole)) return text
  const mark = /\.\d{3}$/.test(whole) ? ',' : '.'
  const rest = lowered.slice(split.index + split[0].length)
  const joined = `${whole}${mark}${split[3]}${split[2] ?? ''}${rest}`
  const isMarked = /[.,]/.test(split[0]) && (split[0].includes('\n') || currencyMentions(text).length > 0)
  const endsAsPrice = rest.trim() ? currencyMentions(rest).length > 0 : currencyMentions(text).length > 0
  return isMarked || endsAsPrice ? joined : text
}

function amountsIn(text: string, locale?: string): Amount[] {
  const mentions = currencyMentions(text)
  return [...text.matchAll(numerals)].map(({ 0: numeral, index }) => {
    const before = text.slice(0, index)
    const after = text.slice(index + numeral.length)
    const leading = mentions.find(({ end }) => end <= index && /^\.?\s?-?$/.test(text.slice(end, index)))
    const isPrice =
      leading !== undefined ||
      (!/\d:$/.test(before) &&
        mentions.some(
          ({ start }) =>
            start > index && /^(?:[.,]-+| ?[kKM])?\s?$/.test(text.slice(index + numeral.length, start)),
        ))
    // In `-,99 €` and `Fr. -.50` the dash stands for no whole units.
    const isZeroDash = numeral[0] === ',' ? isPrice : numeral[0] === '.' && /fr|chf/i.test(before)
    const isNegative =
      !isZeroDash &&
      (minusBefore.test(before) ||
        (leading !== undefined &&
          (before.endsWith('-') || /(?:^|[^\d\s]\s)[-–]$/.test(text.slice(0, leading.start)))))
    const isAside =
      /\([^)]*$/.test(before) ||
      /^ ?%/.test(after) ||
      (/^(?:5|10|100)$/.test(numeral) && /\d ?(?:\/|out of|of|von|sur|de|su|из) ?$/.test(before)) ||
      (/^[23]$/.test(numeral) && /(?:\b|\d)(?:[kc]?m|ft)$/.test(before))
    return { value: amountValue(numeral, after, { isPrice, isNegative }, locale), isPrice, isAside }
  })
}

function amountValue(
  numeral: string,
  after: string,
  { isPrice, isNegative }: { isPrice: boolean; isNegative: boolean },
  locale?: string,
): number | Unreadable {
  // The mark in `1.299,-` shows which one separates thousands.
  const noCents = /^[.,](?=[-–])/.exec(after)?.[0]
  const isGrouped = noCents && /^\d+[.,]\d{3}$/.test(numeral) && !numeral.includes(noCents)
  const digits = readNumeral(isGrouped ? `${numeral}${noCents}0` : numeral, locale)
  if (digits instanceof Unreadable) return digits
  if (/^ ?(?:CR|DR)\b/.test(after)) return new Unreadable('is marked as a credit or a debit; use `regex`')
  if (/^(?:-$| ?[¼-¾⅐-⅞])/.test(after)) return new Unreadable('ends in a sign or a fraction')
  if (/^ ?¢/.test(after)) return new Unreadable('is in cents; use `regex` and `divideBy`')
  const magnitude = readMagnitude(after, isPrice, locale)
  if (magnitude instanceof Unreadable) return magnitude
  return Number(`${isNegative ? '-' : ''}${digits}e${magnitude}`)
}

/** The one number that a text states. Two prices or a range are a problem, since either could be meant. */
export function readNumber(text: string, locale?: string): number | Unreadable {
  const simple = simplePrice.exec(text)?.[1]
  if (simple) {
    const digits = readNumeral(simple, locale)
    return digits instanceof Unreadable ? digits : Number(digits)
  }
  if (scientific.test(text)) return Number(text)
  if (bareBrackets.test(text))
    return new Unreadable('is in brackets, which may mean a negative number; use `regex`')

  // Japanese accounts mark a loss with a triangle that points up.
  if ((locale?.startsWith('ja') ? /[▼▽↓▲△]/ : /[▼▽↓]/).test(text))
    return new Unreadable('holds an arrow, which may mean a negative number; use `regex`')

  const joined = joinCents(joinMyriads(text))
  const all = amountsIn(joined, locale)
  const main = all.some(({ isAside }) => !isAside) ? all.filter(({ isAside }) => !isAside) : all
  const isChained =
    /\d[^\d(]{0,4}?(?:[-–—~\n]|\bto\b)\D{0,5}\d/.test(joined) ||
    /\d(?: (?!\d{3})| ?[.,] (?=\d{3})|[百千万萬亿億천만억])\d/u.test(joined)
  const prices = isChained ? [] : main.filter(({ isPrice }) => isPrice)
  return agreed(
    (prices.length ? prices : main).map(({ value }) => value),
    'number',
  )
}
