import { perLocale } from './plain.ts'
import { Unreadable } from './unreadable.ts'

const hanPowers: Record<string, number> = {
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
}
/** Not in 千米 or 千克, where it is the prefix of a unit. */
const hanMagnitude = /^ ?(?!千[米克瓦卡])[百千万萬亿億兆백천만억조]+/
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
            /^([\d.,]+)\s*([\p{L}\p{M}]{2,})\.?$/u.exec(format.format(count * 10 ** power)) ?? []
          if (word && Number(digits?.replace(',', '.')) === count) powers.set(word.toLowerCase(), power)
        }
    }
  return powers
})

/** The power of ten that the text after a numeral gives it: `k`, `million`, `Mio.`, `万`. */
export function readMagnitude(after: string, isPrice: boolean, locale?: string): number | Unreadable {
  const han = hanMagnitude.exec(after)?.[0]
  if (han) {
    if (/^\d/.test(after.slice(han.length))) return new Unreadable('is written in several parts')
    return [...han].reduce((sum, sign) => sum + (hanPowers[sign] ?? 0), 0)
  }
  const [found, word] = /^ ?([\p{L}\p{M}]+)/u.exec(after) ?? []
  if (!found || !word) return 0
  const isLetter = word.length === 1
  const power = isLetter ? letterPowers[word.toLowerCase()] : wordPowers(locale).get(word.toLowerCase())
  const rest = after.slice(found.length)
  // A letter may start an abbreviation, as in `B&B`.
  if (!power || (/^ .$/.test(found) && /^[&/-]\p{L}(?!\p{L})/u.test(rest))) return 0
  // `mil millones`
  if (!isLetter) return power + (wordPowers(locale).get(rest.trim().split(' ', 1)[0] as string) ?? 0)
  if (isPrice || /^(?: ?k|K|M)$/.test(found)) return power
  return word === 'm' ? 0 : new Unreadable(`holds ${word}, which may be a unit or a multiplier`)
}
