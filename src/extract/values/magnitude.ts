import { anyOf, perLocale, plain } from './plain.ts'
import { Unreadable } from './unreadable.ts'

/** Of scripts that set no space after a word. */
const signPowers: Record<string, number> = {
  百: 2,
  千: 3,
  万: 4,
  萬: 4,
  亿: 8,
  億: 8,
  兆: 12,
  백: 2,
  천: 3,
  만: 4,
  억: 8,
  조: 12,
  พัน: 3,
  หมื่น: 4,
  แสน: 5,
  ล้าน: 6,
}
const signs = new RegExp(anyOf(Object.keys(signPowers)), 'g')
/** Not in 千米 or 千克, where it is the prefix of a unit, nor at the start of the Thai for "breed". */
const signMagnitude = new RegExp(`^ ?(?!千[米克瓦卡]|พันธ)(?:${signs.source})+`)
/** A last part with no sign counts only after 万, and in full: `1万5` may be 15,000 or 10,005. */
const myriads =
  /(?<![\d.,])(?:(\d+)[亿億억] ?)?(\d,\d{3}|\d{1,4})[万萬만](?: ?(\d)[千천]|(\d,\d{3}|\d{3,4}))?(?![\d百千万萬亿億백천만억]|[.,]\d)/
/** Thousands or millions of a currency, as in `tkr` and `MEUR`. */
const scaledCurrency = /^[kmt](?:kr|eur|usd|chf|sek|nok|dkk)$/i
const letterPowers: Record<string, number> = { k: 3, m: 6, b: 9 }

const wordPowers = perLocale((locale) => {
  const powers = new Map(
    Object.entries({
      hundred: 2,
      lakh: 5,
      lakhs: 5,
      lac: 5,
      crore: 7,
      crores: 7,
      cr: 7,
      mn: 6,
      mln: 6,
      bn: 9,
      tsd: 3,
      ngàn: 3,
    }),
  )
  for (const language of ['en', locale])
    for (const compactDisplay of ['short', 'long'] as const) {
      const format = new Intl.NumberFormat(language, {
        notation: 'compact',
        compactDisplay,
        numberingSystem: 'latn',
      })
      for (const power of [12, 9, 7, 6, 5, 3])
        for (const count of [1, 1.5, 2, 5]) {
          const [, digits, word] =
            /^([\d.,]+)\s*([\p{L}\p{M}]+)\.?$/u.exec(plain(format.format(count * 10 ** power))) ?? []
          if (word && Number(digits?.replace(',', '.')) === count) powers.set(word.toLowerCase(), power)
        }
    }
  return powers
})

/** Writes `1億2,000万` and `3万5000` as one numeral. */
export function joinMyriads(text: string): string {
  return text.replace(myriads, (found, large = '', middle, thousands = '', units = '') => {
    if (!(large || thousands || units)) return found
    const [tenThousands = 0, rest = 0] = [middle, units].map((digits) => Number(digits.replace(',', '')))
    return String(large * 1e8 + tenThousands * 1e4 + thousands * 1e3 + rest)
  })
}

const unclear = (word: string): Unreadable =>
  new Unreadable(`holds ${word}, which may be a unit or a multiplier`)

/** The power of ten that the text after a numeral gives it: `k`, `million`, `Mio.`, `万`. */
export function readMagnitude(after: string, isPrice: boolean, locale?: string): number | Unreadable {
  const written = signMagnitude.exec(after)?.[0]
  if (written) {
    if (/^\d/.test(after.slice(written.length))) return new Unreadable('is written in several parts')
    return (written.match(signs) ?? []).reduce((sum, sign) => sum + (signPowers[sign] ?? 0), 0)
  }
  // Romanian says `25 de mii`.
  const [found, word] = /^ ?(?:de (?=mii|mili[oa][ar]))?([\p{L}\p{M}]+)/u.exec(after) ?? []
  if (!found || !word) return 0
  if (scaledCurrency.test(word)) return /^m/i.test(word) ? 6 : 3
  if (isPrice && found === 'MM') return 6
  const isLetter = word.length === 1
  const local = wordPowers(locale).get(word.toLowerCase())
  const power = isLetter ? letterPowers[word.toLowerCase()] : local
  const rest = after.slice(found.length)
  // A locale has letters of its own: M is a billion in Indonesia, and L a lakh in India.
  if (local && local !== power && (isPrice || power) && /^[A-Z]$/.test(word) && !/^[&-]/.test(rest))
    return unclear(word)
  // A letter may start an abbreviation, as in `B&B`.
  if (!power || (/^ .$/.test(found) && /^[&/-]\p{L}(?!\p{L})/u.test(rest))) return 0
  // `mil millones`
  if (!isLetter) return power + (wordPowers(locale).get(/^ ?(\S{2,})/.exec(rest)?.[1] ?? '') ?? 0)
  if (isPrice || /^(?: ?k|K|M)$/.test(found)) return power
  return word === 'm' ? 0 : unclear(word)
}
