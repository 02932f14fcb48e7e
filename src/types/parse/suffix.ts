// What follows a numeral: multipliers, a currency, a minor unit, a unit, or the thing that is counted.
import { type CurrencyMention, getRegion } from './currency.ts'
import { currencyCodes } from './currency-signs.ts'
import { ParseFailure } from './failure.ts'
import {
  getMultipliers,
  getUnclearMultipliers,
  readMultiplierSigns,
  resemblesMultiplier,
} from './multipliers.ts'
import { getCurrencyWords, getMinorUnits, getQualifiers, getUnits } from './units.ts'

export interface Numeral {
  text: string
  /** Where it ends in the whole text. */
  end: number
  /** Whether a currency stands before it. */
  followsCurrency: boolean
}

export interface Suffix {
  /** The power of ten that it gives the numeral. */
  power: number | ParseFailure
  /** Where its multipliers and currency end. */
  end: number
  /** Whether it holds a currency or a minor unit. */
  isMoney: boolean
}

/** A word after a numeral, and what is known when it is reached. */
interface SuffixWord {
  text: string
  lower: string
  /** The text after it. */
  rest: string
  numeral: string
  /** No space sets it apart from the numeral. */
  isAttached: boolean
  /** It stands directly after the numeral. */
  isFirst: boolean
  followsCurrency: boolean
  precedesCurrency: boolean
  locale: string | undefined
}

/** `10+ million`, `5-million`, and the Romanian `25 de mii`. */
const GAP = /^\+?(?:\s(?:de (?=mii|mili[oa][ar]))?|-(?=\p{L}{3}))?/u
const WORD = /^[\p{L}\p{M}]+/u
/** These scripts set no spaces, and have no other multipliers than the known signs. */
const UNSPACED = /^[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}\p{Script=Thai}]/u
const MINOR_SIGNS: [RegExp, number][] = [
  [/^(?:[¢￠]|分钱|分錢|[美欧歐]分|銭|セント|센트|สตางค์)/, -2],
  [/^[角毛](?:[钱錢]|(?!\p{L}))/u, -1],
]
/** Thousands or millions of a currency, as in `tkr` and `MEUR`. */
export const SCALED_CURRENCY = /^[kmt](?:kr|eur|euro|usd|chf|gbp|sek|nok|dkk|pln|czk|kč|zł)$/i
/** Any other abbreviation that is fused with a currency: `mdkr`, `eFt`, `USDm`. */
const FUSED_CURRENCY = new RegExp(
  `^(?:(?:[kKmMtTeEbB]|[mM](?:[dn]|dr|rd|io|l[dn])|[bB]n)(?:kr|Ft|Kč|zł|lei|${[...currencyCodes].join('|')})|(?:${[...currencyCodes].join('|')})(?:[kKmM]|[mb]n)|(?:тыс|млн|млрд)(?:р|руб|грн))$`,
)
/** After an amount, these may make it negative or add to it. */
const AMOUNT_WORDS =
  /^(?:loss|losses|deficit|debit|negative|minus|overdrawn|half|quarters?|dimes?|nickels?|(?:twen|thir|for|fif|six|seven|eigh|nine)ty)$/
/** A Latin word with no vowel is an abbreviation: `Lkhs`, `Thsd`. */
const CONSONANTS = /^[b-df-hj-np-tv-xz]+$/
const LETTER_POWERS: Record<string, number> = { k: 3, m: 6, b: 9 }
/** Organic food and college credits, unless the number is money. */
const ALSO_NOUNS = /^(?:bio|cr)$/
const AFTER_METRES = /^ (?:away|from|to|above|below|long|wide|high|tall|deep|walk|of|asl|ago|x)\b/i
/** A longer word may be glued on by markup: `<b>212</b>rooms`. */
const MAX_ABBREVIATION_LENGTH = 3
/** A name or a long word, as in `$120 Deluxe`. Slang for an amount is short and in lower case. */
const LABEL = /^(?:\p{Lu}.{3}|.{6})/u

const unclear = (word: string): ParseFailure =>
  new ParseFailure(`holds "${word}", which may change the size of the number; pick the number with \`regex\``)

/** In English, a small number of `m` may be millions as well as metres or minutes. */
function mayBeMillions({ numeral, rest, isAttached, locale = 'en' }: SuffixWord): boolean {
  if (!locale.startsWith('en') || AFTER_METRES.test(rest) || rest.startsWith('/')) return false
  return /^(?:\+| \p{L})/u.test(rest) || (isAttached && /^\d\d?(?:\.\d+)?$/.test(numeral))
}

function readLetterMultiplier(word: SuffixWord): number | ParseFailure | undefined {
  const { text, lower, isAttached, locale } = word
  const local = getMultipliers(locale).get(text)
  const common = LETTER_POWERS[lower]
  // A locale has letters of its own: M is a billion in Indonesia, and B a thousand in Turkey.
  if (local && common && local !== common) return unclear(text)
  const power = local ?? common
  if (word.followsCurrency || word.precedesCurrency) return power
  if (text === 'k' || (isAttached && /[KM]/.test(text))) return power
  // Chinese shops write w for 万.
  if (lower === 'w' && locale?.startsWith('zh')) return unclear(text)
  if (text === 'm') return mayBeMillions(word) ? unclear(text) : undefined
  const isLakhs = text === 'l' && getMultipliers(locale).has('L')
  return power || isLakhs || (text === 'T' && isAttached) ? unclear(text) : undefined
}

function readMultiplier(word: SuffixWord): number | ParseFailure | undefined {
  const { text, lower, rest, locale } = word
  if (SCALED_CURRENCY.test(text)) return lower.startsWith('m') ? 6 : 3
  if (text.length === 1) return readLetterMultiplier(word)
  const isMoney = word.followsCurrency || word.precedesCurrency
  if (text === 'MM' && isMoney) return locale?.startsWith('es') ? unclear(text) : 6
  const multipliers = getMultipliers(locale)
  const isCrores = lower === 'cr' && multipliers.has('L')
  const isNoun = ALSO_NOUNS.test(lower) && !isMoney && !isCrores && !rest.startsWith('.')
  return isNoun ? unclear(text) : multipliers.get(lower)
}

function readMinorUnit({
  text,
  lower,
  numeral,
  isAttached,
  locale,
}: SuffixWord): number | ParseFailure | undefined {
  if (lower === 'p' || text === 'GBp') {
    const isBritish = /^(?:GB|GG|JE|IM|GI)$/.test(getRegion(locale))
    // `1080p` is a screen, and `85 p` may be pages.
    const isPence = text === 'p' && isAttached && !/^[1-9]\d\d+$/.test(numeral)
    if (isBritish && isPence) return -2
    return isAttached || isBritish || text === 'GBp' || locale?.startsWith('en') ? unclear(text) : undefined
  }
  const power = getMinorUnits(locale).get(lower)
  return power === null ? unclear(text) : power
}

/** `m²`, or a letter that starts something longer: `B&B`, `T-shirt`, `p/w`, `U.S.` */
function startsCompound({ text, lower, rest, isAttached, locale }: SuffixWord): boolean {
  if (lower === 'm' && /^(?:[²³]|[23](?!\d))/.test(rest)) return true
  // Mexican prices end in M.N., for the national currency, and Dutch ones in k.k., for the buyer's costs.
  if (/^(?:M\.N|k\.k)\b/.test(text + rest)) return true
  const isMultiplier = /[kmт]/.test(lower) || (getMultipliers(locale).has(text) && !/^[&-]/.test(rest))
  if (text.length > 1 || isMultiplier || (isAttached && lower !== 'p')) return false
  return /^[&/.]\p{L}(?!\p{L})/u.test(rest) || (!isAttached && /^-\p{L}/u.test(rest))
}

function isLabel({ text, lower, locale }: SuffixWord): boolean {
  if (!LABEL.test(text) || CONSONANTS.test(lower) || AMOUNT_WORDS.test(lower)) return false
  return !lower.endsWith('s') || !resemblesMultiplier(lower.slice(0, -1), locale)
}

/** Whether a word that is neither a multiplier nor a minor unit is known to leave the number as it is. */
function isNeutralWord(word: SuffixWord): boolean {
  const { lower, isFirst, followsCurrency, locale } = word
  if (getUnclearMultipliers(locale).has(lower) || FUSED_CURRENCY.test(word.text)) return false
  if (UNSPACED.test(lower) || getQualifiers(locale).has(lower)) return true
  const isUnit = getUnits(locale).has(lower)
  // `$5 lb` is a price by the pound, but `$5 g` and `$5 mi` may be more than five dollars.
  if (followsCurrency && isFirst)
    return (
      lower.length > 1 &&
      !resemblesMultiplier(lower, locale) &&
      (isUnit || getCurrencyWords(locale).has(lower) || isLabel(word))
    )
  if (isUnit && !(word.precedesCurrency && isFirst)) return true
  if (resemblesMultiplier(lower, locale)) return false
  const needsMeaning =
    isFirst && (word.precedesCurrency || (word.isAttached && lower.length <= MAX_ABBREVIATION_LENGTH))
  return !needsMeaning || getCurrencyWords(locale).has(lower)
}

/** The length of the currency that starts at an offset, or zero. */
function measureCurrency(text: string, at: number, mentions: CurrencyMention[]): number {
  const end = mentions.find(({ start }) => start === at)?.end
  // Dollars and balboas that the table of signs lacks.
  return end ? end - at : (/^(?:\p{Sc}|(?![KMB]\$)[A-Z]{1,3}\$|B\/\.)/u.exec(text.slice(at))?.[0].length ?? 0)
}

/**
 * Reads what is attached to a numeral. After money, a short word must be known. Otherwise an unknown word is a label
 * or the thing counted, unless it resembles a multiplier or is an abbreviation that touches the digits.
 */
export function readSuffix(
  text: string,
  numeral: Numeral,
  mentions: CurrencyMention[],
  locale?: string,
): Suffix {
  const start = numeral.end + (/^[.,][-–]+/.exec(text.slice(numeral.end))?.[0].length ?? 0)
  let [end, power, isMoney] = [start, 0, false]
  const finish = (result: number | ParseFailure = power): Suffix => ({ power: result, end, isMoney })
  const finishAsMinor = (minor: number | ParseFailure, written: string, at: number): Suffix => {
    // `£1.50p` is not a hundredth of £1.50.
    const isRepeated = numeral.followsCurrency || isMoney
    end = at + written.length
    isMoney ||= typeof minor === 'number'
    return finish(minor instanceof ParseFailure ? minor : isRepeated ? unclear(written) : power + minor)
  }

  for (;;) {
    const at = end + (GAP.exec(text.slice(end))?.[0].length ?? 0)
    const ahead = text.slice(at)
    for (const [pattern, minor] of MINOR_SIGNS) {
      const sign = pattern.exec(ahead)?.[0]
      if (sign) return finishAsMinor(minor, sign, at)
    }
    const signs = readMultiplierSigns(ahead)
    if (signs) {
      end = at + signs.length
      power += signs.power
      continue
    }
    const written = WORD.exec(ahead)?.[0] ?? ''
    const lower = written.toLowerCase()
    const currencyLength = getMinorUnits(locale).has(lower) ? 0 : measureCurrency(text, at, mentions)
    if (currencyLength) {
      if (isMoney) return finish()
      end = at + currencyLength
      isMoney = true
      continue
    }
    if (!written) return finish()

    const wordEnd = at + written.length
    const next = wordEnd + (/^[.'׳]?\s?/.exec(text.slice(wordEnd))?.[0].length ?? 0)
    const nextLength = measureCurrency(text, next, mentions)
    const word: SuffixWord = {
      text: written,
      lower,
      rest: text.slice(wordEnd),
      numeral: numeral.text,
      isAttached: at === numeral.end,
      isFirst: end === start,
      followsCurrency: numeral.followsCurrency || isMoney,
      precedesCurrency: nextLength > 0 && !/^\s?\d/.test(text.slice(next + nextLength)),
      locale,
    }
    if (startsCompound(word)) return finish()
    // Hebrew fuses a multiplier with the first letter of its currency: `אש"ח`.
    const endsInCurrency = mentions.some(
      (each) => each.start > at && each.start < wordEnd && each.end > wordEnd,
    )
    if (endsInCurrency && word.isFirst && /^["״]/.test(word.rest)) return finish(unclear(written))
    const minor = word.isFirst ? readMinorUnit(word) : undefined
    if (minor !== undefined) return finishAsMinor(minor, written, at)
    const multiplier = readMultiplier(word)
    if (multiplier === undefined) return finish(isNeutralWord(word) ? power : unclear(written))
    // In `5 € m` and `2 million m`, the letter may as well be a unit.
    const isLateLetter = written.length === 1 && (isMoney || (!word.isFirst && written !== 'M'))
    if (multiplier instanceof ParseFailure) return finish(multiplier)
    if (isLateLetter) return finish(unclear(written))
    end = wordEnd + (/^[.॰]/.test(word.rest) ? 1 : 0)
    power += multiplier
  }
}
