// Finds the numbers in a text, each with its sign, its currency and its suffix.
import { type CurrencyMention, findCurrencyMentions } from './currency.ts'
import { ParseFailure } from './failure.ts'
import { findTrailingMultiplier } from './multipliers.ts'
import { normalizeNumeral } from './numeral.ts'
import { readSuffix } from './suffix.ts'
import { getUnits } from './units.ts'

/** One number in a text, with what its surroundings say of it. */
export interface Amount {
  value: number | ParseFailure
  /** Its place, with its currency and multipliers. */
  start: number
  end: number
  isPrice: boolean
  /** The power of ten of its multipliers or its minor unit; NaN where that is unclear. */
  power: number
  /** In brackets, a percentage, a scale (`out of 5`) or a unit's power (`m2`). */
  isIncidental: boolean
}

/** A line break stands for markup between digits, so unlike a space it never separates thousands. */
const NUMERALS = /(?:(?<![\p{L}\d.,])\.|(?<=^|^\D*[-–€] ?),)?\d+(?:[.,']\d+| \d{3}(?!\d))*/gu
const MINUS_BEFORE = /(?:^[-–]\s?|[^\p{L}\d\s.,%-][-–]|(?<![\d%])\s[-–]|⁻)$/u
const MINUS_WORD =
  /(?:(?:^|: )(?:minus|negative|moins|menos|meno|eksi|âm|минус|мінус)|[负負]|零下|マイナス|氷点下|마이너스|영하|ติดลบ) ?$/iu
/** Before a number, each of these may be its sign, or make it a bound or a minor unit. */
const UNCLEAR_BEFORE =
  /(?:^—|(?<=[:=] ?)[-–](?= )|[<>≤≥±√¢]=?|\+\/-|\b(?:minus|negative|GBX|GBp|ZAc|ILA|USc)|минус) ?$/
/** The heading of accounts: `€m 5`, `k€ 5`. */
const SCALED_SIGN_BEFORE = /(?:\p{Sc}(?:[kKmMB]|bn|mn)|(?<![\p{L}\d/] ?)(?:[kKmM]\p{Sc}|T€)) ?$/u
const UNCLEAR_AFTER: [RegExp, string][] = [
  [/^ ?(?:CR|DR|Dr)\b/, 'is marked as a credit or a debit'],
  [/^ ?\p{Sc}? ?[-–]$|^[^\d]{0,12}\b(?:below zero|unter null|bajo cero|sous zéro)/iu, 'ends in a sign'],
  [/^ ?[¼-¾⅐-⅞]/, 'ends in a fraction'],
  [/^ ?° ?[SW]\b/, 'has a direction, which may mean a negative number'],
]

function isScale(numeral: string, before: string, after: string, locale?: string): boolean {
  if (!/^(?:5|10|100)$/.test(numeral)) return false
  const [, score, link] = /(\d+)(?:[.,]\d+)? ?(\/|out of|of|von|sur|de|su|из) ?$/.exec(before) ?? []
  // Persian writes its decimal mark as a slash.
  if (!score || Number(score) > Number(numeral) || (link === '/' && /^fa\b/.test(locale ?? ''))) return false
  // `1/10 oz` is a fraction.
  const unit = /^ ?(\p{L}+)/u.exec(after)?.[1]?.toLowerCase()
  return !unit || /^pts?$/.test(unit) || !getUnits(locale).has(unit)
}

function readDigits(numeral: string, after: string, locale?: string): string | ParseFailure {
  // The mark in `1.299,-` shows which one separates thousands.
  const noCents = /^[.,](?=[-–])/.exec(after)?.[0]
  const isGrouped = noCents && /^\d+[.,]\d{3}$/.test(numeral) && !numeral.includes(noCents)
  const cause = UNCLEAR_AFTER.find(([pattern]) => pattern.test(after))?.[1]
  if (cause) return new ParseFailure(`${cause}; use \`regex\``)
  return normalizeNumeral(isGrouped ? `${numeral}${noCents}0` : numeral, locale)
}

function readAmount(
  text: string,
  numeral: string,
  index: number,
  mentions: CurrencyMention[],
  locale?: string,
): Amount {
  const before = text.slice(0, index)
  const end = index + numeral.length
  const after = text.slice(end)
  const leading = mentions.find(({ end }) => end <= index && /^\.?\s?[-–]?$/.test(text.slice(end, index)))
  const start = leading?.start ?? index
  const outside = text.slice(0, start)
  const followsCurrency = leading !== undefined || /\p{Sc}\s?$/u.test(before)
  const suffix = readSuffix(text, { text: numeral, end, followsCurrency }, mentions, locale)
  const isPrice = followsCurrency || (suffix.isMoney && !/\d:$/.test(before))
  // In `-,99 €` and `Fr. -.50` the dash stands for no whole units.
  const isZeroDash = numeral[0] === ',' ? isPrice : numeral[0] === '.' && /fr|chf/i.test(before)
  const hasMinusWord = MINUS_WORD.test(outside)
  const isNegative =
    !isZeroDash &&
    (hasMinusWord ||
      MINUS_BEFORE.test(before) ||
      (leading !== undefined && (/[-–]$/.test(before) || /(?:^|[^\d\s]\s|:)[-–]$/.test(outside))))

  const readValue = (): number | ParseFailure => {
    const digits = readDigits(numeral, after, locale)
    if (digits instanceof ParseFailure) return digits
    if (suffix.power instanceof ParseFailure) return suffix.power
    const prefix = hasMinusWord
      ? undefined
      : ((UNCLEAR_BEFORE.exec(outside) ?? SCALED_SIGN_BEFORE.exec(before))?.[0].trim() ??
        findTrailingMultiplier(outside, locale))
    if (prefix) return new ParseFailure(`holds "${prefix}", which may change the number; use \`regex\``)
    // The M of `X5M` belongs to a code.
    if (
      suffix.power !== 0 &&
      !isPrice &&
      /(?<![A-Za-z])[A-Z]+$/.test(before) &&
      /^[A-Za-z](?![A-Za-z])/.test(after)
    )
      return new ParseFailure('is a code, whose last letter may be no multiplier; use `regex`')
    return Number(`${isNegative ? '-' : ''}${digits}e${suffix.power}`)
  }
  const isAside =
    /\([^)]*$/.test(before) ||
    /^ ?%/.test(after) ||
    (suffix.power === 0 && isScale(numeral, before, after, locale)) ||
    (/^[23]$/.test(numeral) && /(?:\b|\d)(?:[kc]?m|ft)$/.test(before))
  const power = suffix.power instanceof ParseFailure ? Number.NaN : suffix.power
  return { value: readValue(), start, end: suffix.end, isPrice, power, isIncidental: isAside }
}

export function findAmounts(text: string, locale?: string): Amount[] {
  const mentions = findCurrencyMentions(text)
  return [...text.matchAll(NUMERALS)].map(({ 0: numeral, index }) =>
    readAmount(text, numeral, index, mentions, locale),
  )
}
