import { ParseFailure } from './failure.ts'
import { memoizeByLocale } from './text.ts'

export const getDecimalMark = memoizeByLocale((locale) =>
  new Intl.NumberFormat(locale, { numberingSystem: 'latn' }).format(1.5).charAt(1),
)

/** Groups of three digits, or of two before the last as in India, with one separator throughout. */
const GROUPED = /^([1-9]\d{0,2}([., '])(?:(?:\d{3}\2)*|(?:\d\d\2)+)\d{3})(?:(?!\2)[.,](\d+))?$/
const ENGLISH_DECIMAL = /^(?:[1-9]\d{0,2},\d{3}|\d+)\.\d+$/
const UNGROUPED = /^(\d*)(?:[.,](\d+))?$/

/** A numeral such as `1.085`, whose mark may separate decimals or thousands. */
const AMBIGUOUS_NUMERAL = /^[1-9]\d{0,2}[.,]\d{3}$/

/** Rewrites digits and their separators as JavaScript spells them. */
export function normalizeNumeral(numeral: string, locale?: string): string | ParseFailure {
  if (AMBIGUOUS_NUMERAL.test(numeral)) {
    if (!locale) return new ParseFailure(`holds ${numeral}, which has two readings; set \`locale\``)
    const mark = numeral.charAt(numeral.length - 4)
    return numeral.replace(mark, mark === getDecimalMark(locale) ? '.' : '')
  }
  if (ENGLISH_DECIMAL.test(numeral)) return numeral.replace(',', '')
  if (UNGROUPED.test(numeral)) return numeral.replace(',', '.')
  const [, whole, separator, fraction] = GROUPED.exec(numeral) ?? []
  if (!whole || !separator)
    return new ParseFailure(`holds ${numeral}, whose separators fit no way of writing a number`)
  return whole.replaceAll(separator, '') + (fraction ? `.${fraction}` : '')
}
