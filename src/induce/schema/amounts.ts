import { maxBy } from 'es-toolkit'
import { DIGIT_BREAK } from '../../document/text/digits.ts'
import { compileTexts } from '../../extract/fields/rule.ts'
import type { Scope } from '../../extract/records/scope.ts'
import type { Rule } from '../../template/format/field.ts'
import { findCurrencyMentions } from '../../types/parse/currency.ts'
import { compileValueParser, fieldTypes } from '../../types/registry.ts'
import { hasCurrency } from '../dom/split-prices.ts'
import { type FieldSample, inferFieldType } from './typing.ts'

const NUMERAL = /\d(?:[\d.,']| (?=\d{3}))*/g
/** What stands between a price's whole part and its cents. */
const BEFORE_CENTS = String.raw`(?<=\d)\W+(?=\d\d\D*$)`
const SPLIT_PRICE = /\d[.,]?\W[.,]?\d\d\D*$/

/** The texts that the first fruitful rule reads in each record. */
export function readTexts(rules: Rule[], scopes: Scope[]): string[] {
  const readers = rules.map(compileTexts)
  return scopes.flatMap((scope) => readers.map((read) => read(scope)).find(({ length }) => length > 0) ?? [])
}

export const keepDigits = (text: string): string => text.replace(/\D/g, '')

/** A price without the words around it, as in `from $5.60 each`. */
export function trimToAmount(text: string): string {
  const [numeral, other] = text.match(NUMERAL) ?? []
  // A code says more than a sign, as in `$5 CAD`.
  const currency = maxBy(findCurrencyMentions(text), ({ start, end }) => end - start)
  return numeral && !other && currency && /\p{L}{2}/u.test(text)
    ? `${text.slice(currency.start, currency.end)} ${numeral}`
    : text
}

/**
 * Where markup sets the cents apart, a price's text is `$5 60`, and only a number field sees `$5.60`. This gives what
 * such a field sees, and rules that put in the decimal mark where the markup does not say that they are cents.
 */
export function joinSplitPrices<Sample extends FieldSample>(
  sample: Sample,
  scopes: Scope[],
  locale: string,
): Sample {
  const { rules, texts } = sample
  if (!texts.some((text) => SPLIT_PRICE.test(text)) || rules.some(({ type }) => type)) return sample
  const readAmounts = (some: Rule[]): string[] =>
    readTexts(
      some.map((rule) => ({ ...rule, type: 'number' })),
      scopes,
    )
  const isBroken = (amount: string): boolean => amount.includes(DIGIT_BREAK)
  const amounts = readAmounts(rules)
  if (amounts.every((amount, at) => amount === texts[at])) return sample
  const usesComma = compileValueParser({ type: 'number', locale })('1,001', '') !== 1001
  const replace = { regex: BEFORE_CENTS, with: usesComma ? ',' : '.' }
  const needsMark = amounts.some(isBroken) && amounts.filter(isBroken).every(hasCurrency)
  const marked = needsMark ? rules.map((rule) => ({ ...rule, replace })) : rules
  const joined = {
    ...sample,
    rules: marked,
    texts: readAmounts(marked).map(trimToAmount),
    examples: undefined,
  }
  const figures = { ...joined, texts: joined.texts.filter((text) => /\d/.test(text)) }
  return joined.texts.some(isBroken) || !fieldTypes[inferFieldType(figures)(locale).type].isNumeric
    ? sample
    : joined
}
