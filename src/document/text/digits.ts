// Joining the text of `19<sup>99</sup>` would give 1999. So digits in separate elements are never simply joined.
import type { Element } from 'domhandler'
import { appendDecimal, interpretSuperscript } from '../../types/parse/superscript.ts'

/** Stands between digits that the markup keeps apart, where a space would read as a thousands mark. */
export const DIGIT_BREAK = '\x1f'

const BREAKS = new RegExp(
  `(?<=\\p{Nd}[.,]?)( ?${DIGIT_BREAK}[ ${DIGIT_BREAK}]*)(?=[.,]?\\p{Nd})|${DIGIT_BREAK}`,
  'gu',
)
const LAST_NUMBER = /(\d[\d.,]*)\s*(\p{Sc}?)\s*$/u
const MONEY = /\p{Sc}|\b[A-Z]{3}\b|[元円]|\b(?:kr|zł|Kč|lei)/u
const CENTS_CLASS = /cent(?!er|re|ral)|fraction|decimal|penn|pence|minor|sup(?:er)?\b/i
const DIGIT = /\p{Nd}/u
/** Only this much of the text on either side is looked at, which keeps long texts linear. */
const CONTEXT_LENGTH = 40

export function isSupOrSub({ name }: Element): boolean {
  return name === 'sup' || name === 'sub'
}

export function looksLikeCents(element: Element): boolean {
  return element.name === 'small' || CENTS_CLASS.test(element.attribs.class ?? '')
}

/** Keeps the breaks that stand between two digits, and turns the others into spaces. */
export function resolveDigitBreaks(text: string): string {
  if (!text.includes(DIGIT_BREAK)) return text
  return text
    .replace(BREAKS, (_, between) => (between ? DIGIT_BREAK : ' '))
    .replace(/ +/g, ' ')
    .trim()
}

/** Text after a number in an element of its own: `<sup>`, `<sub>`, `<small>`, or one with a class such as `cents`. */
export interface NumberSuffix {
  text: string
  /** Above or below the line. */
  raised: boolean
  lowered: boolean
  linked: boolean
  namedCents: boolean
}

/** A superscript that follows no ASCII number is a footnote mark or a power, and is dropped unless it is the only number. */
function withoutNumber(before: string, { text, raised }: NumberSuffix, after: string): string {
  const standsAlone = !/\p{L}$/u.test(before) && !DIGIT.test(before + after)
  const followsOtherDigits = /\p{Nd}\s*$/u.test(before)
  return raised && !standsAlone && !followsOtherDigits ? DIGIT_BREAK : DIGIT_BREAK + text
}

/**
 * Appends a suffix to the number before it. Cents and tenths of a cent become decimals, and footnote marks are dropped.
 * An ambiguous suffix, a power or a fraction is kept after a DIGIT_BREAK, so that the value is reported as a problem.
 */
export function appendNumberSuffix(before: string, suffix: NumberSuffix, following: string): string {
  const { text, raised, linked, namedCents } = suffix
  const [recent, after] = [before.slice(-CONTEXT_LENGTH), following.slice(0, CONTEXT_LENGTH)]
  if (!DIGIT.test(text)) return before + text
  if (raised && (linked || /^[[(]/.test(text))) return before + DIGIT_BREAK
  const [tail = '', whole, sign = ''] = LAST_NUMBER.exec(recent) ?? []
  if (whole === undefined) return before + withoutNumber(recent, suffix, after)

  const head = before.slice(0, before.length - tail.length)
  const hasDecimals = /[.,]\d\d?$/.test(whole)
  const bringsMark = /[.,]$/.test(whole) ? /^\d\d?(?!\d)/.test(text) : /^[.,]\d\d?(?!\d)/.test(text)
  if (bringsMark && !hasDecimals) return head + whole + text + sign

  const [, cents, unit = ''] = /^(\d\d)(\D*)$/.exec(text) ?? []
  const isPrice =
    (namedCents || MONEY.test(recent + unit + after)) && (/^\*?$/.test(unit) || MONEY.test(unit))
  if (cents && isPrice && !hasDecimals)
    return `${head}${whole}${whole.includes('.') ? ',' : '.'}${cents}${sign}${unit}`

  const isFraction = /^\s*[/⁄]\s*(?:\d|$)/.test(after)
  if (raised && !isFraction) {
    // What follows the currency of `19,99 €` is no part of the amount.
    const meaning = sign && hasDecimals && text !== '9' ? 'footnote' : interpretSuperscript(whole, text)
    if (meaning === 'decimal') return head + appendDecimal(whole, text) + sign
    if (meaning === 'footnote' && !suffix.lowered) return before + DIGIT_BREAK
  }
  return head + whole + DIGIT_BREAK + text.replace(/^[-−+]/, '')
}
