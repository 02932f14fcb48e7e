import type { QueryField } from '../../query/fields.ts'
import { textKey } from '../../query/text/fold.ts'
import type { Scalar } from '../../template/format/common.ts'
import { fieldTypes } from '../../types/registry.ts'

// Meilisearch compares text loosely, has no ranges on it, and misreads the last digit of one long fraction in
// thirteen. So it is given exact keys: text with a digest, and whole numbers for everything else.

const DIGITS = 13
const EXPONENT_BIAS = 400

/** A number's exponent and first digits, as an integer that sorts as the number does. */
function encodeNumber(number: number): number {
  if (number === 0) return 0
  const [digits = '', exponent] = Math.abs(number)
    .toExponential(DIGITS - 1)
    .split('e')
  return (
    Math.sign(number) * ((Number(exponent) + EXPONENT_BIAS) * 10 ** DIGITS + Number(digits.replace('.', '')))
  )
}

function decodeNumber(key: number): number {
  const digits = Math.abs(key) % 10 ** DIGITS
  const exponent = (Math.abs(key) - digits) / 10 ** DIGITS - EXPONENT_BIAS
  return Math.sign(key) * Number(`${digits}e${exponent - DIGITS + 1}`)
}

/** What the key of a `number` leaves out, as a second integer. It is 0 for any number that a person wrote. */
export function encodeRemainder(number: number): number {
  const rounded = Number(number.toPrecision(DIGITS))
  return number === rounded ? 0 : Math.round(((number - rounded) / Math.abs(rounded)) * 2 ** 54)
}

export function encodeKey({ type }: QueryField, value: Scalar): string | number {
  const as = fieldTypes[type].compare?.as
  if (as === 'float') return encodeNumber(Number(value))
  return typeof as === 'object' ? as.toInteger(value) : textKey(String(value))
}

/** The inverse, for all but text and numbers with a remainder. */
export function decodeKey({ type }: QueryField, key: number): Scalar {
  const as = fieldTypes[type].compare?.as
  return typeof as === 'object' ? as.fromInteger(key) : decodeNumber(key)
}
