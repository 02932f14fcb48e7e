import { perLocale } from './plain.ts'
import { Unreadable } from './unreadable.ts'

export const decimalMarkOf = perLocale((locale) =>
  new Intl.NumberFormat(locale, { numberingSystem: 'latn' }).format(1.5).charAt(1),
)

/** Groups of three digits, or of two before the last as in India, with one separator throughout. */
const grouped = /^([1-9]\d{0,2}([., '])(?:(?:\d{3}\2)*|(?:\d\d\2)+)\d{3})(?:(?!\2)[.,](\d+))?$/
const commonest = /^(?:[1-9]\d{0,2},\d{3}|\d+)\.\d+$/
const ungrouped = /^(\d*)(?:[.,](\d+))?$/

/** A numeral such as `1.085`, whose mark may separate decimals or thousands. */
const twoWayNumeral = /^[1-9]\d{0,2}[.,]\d{3}$/

/** Rewrites digits and their separators as JavaScript spells them. */
export function readNumeral(numeral: string, locale?: string): string | Unreadable {
  if (twoWayNumeral.test(numeral)) {
    if (!locale) return new Unreadable(`holds ${numeral}, which has two readings; set \`locale\``)
    const mark = numeral.charAt(numeral.length - 4)
    return numeral.replace(mark, mark === decimalMarkOf(locale) ? '.' : '')
  }
  if (commonest.test(numeral)) return numeral.replace(',', '')
  if (ungrouped.test(numeral)) return numeral.replace(',', '.')
  const [, whole, separator, fraction] = grouped.exec(numeral) ?? []
  if (!whole || !separator)
    return new Unreadable(`holds ${numeral}, whose separators fit no way of writing a number`)
  return whole.replaceAll(separator, '') + (fraction ? `.${fraction}` : '')
}
