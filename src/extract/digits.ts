import type { Element } from 'domhandler'

/** Stands between digits that the markup keeps apart, where a space would read as a thousands mark. */
export const DIGIT_BREAK = '\n'

const BROKEN_NUMBER = /\d[.,]?\n[.,]?\d/
const LAST_NUMBER = /(\d[\d.,]*)\s*(\p{Sc}?)\s*$/u
const MONEY = /\p{Sc}|\b[A-Z]{3}\b|[元円]|\b(?:kr|zł|Kč|lei)/u
const CENTS_CLASS = /cent(?!er|re|ral)|fraction|decimal|penn|pence|minor|sup(?:er)?\b/i
/** Only this much of the text on either side is looked at, which keeps long texts linear. */
const NEARBY = 40

export function isRaised({ name }: Element): boolean {
  return name === 'sup' || name === 'sub'
}

export function hasBrokenNumber(text: string): boolean {
  return BROKEN_NUMBER.test(text)
}

export function looksLikeCents(element: Element): boolean {
  return element.name === 'small' || CENTS_CLASS.test(element.attribs.class ?? '')
}

/** Digits in an element of their own: raised, small, or of a class such as `cents`. */
export interface SetApart {
  text: string
  raised: boolean
  linked: boolean
  namedCents: boolean
}

/**
 * Continues a number with what is set apart after it. Cents become its decimals and footnote marks go;
 * what could be either, or a power, stays behind a break, so that it reads as no number at all.
 */
export function continueNumber(before: string, apart: SetApart, after: string): string {
  const { text, raised, linked, namedCents } = apart
  const recent = before.slice(-NEARBY)
  const [tail = '', whole, sign = ''] = LAST_NUMBER.exec(recent) ?? []
  if (!/\d/.test(text)) return before + text
  if (raised && (linked || /^[[(]/.test(text))) return `${before}${DIGIT_BREAK}`
  if (whole === undefined) return raised ? `${before} ` : before + text

  const head = before.slice(0, before.length - tail.length)
  if (/[.,]$/.test(whole) ? /^\d/.test(text) : /^[.,]\d/.test(text)) {
    return raised && /\d{3}/.test(text) ? before + DIGIT_BREAK + text : head + whole + text + sign
  }
  const hasDecimals = /[.,]\d\d?$/.test(whole)
  const [, cents, unit = ''] = /^(\d\d)(\D*)$/.exec(text) ?? []
  if (cents && !hasDecimals && (namedCents || MONEY.test(recent + unit + after.slice(0, NEARBY)))) {
    const isUnit = raised || namedCents || unit.trim().length === 0 || MONEY.test(unit)
    if (isUnit) return `${head}${whole}${whole.includes('.') ? ',' : '.'}${cents}${sign}${unit}`
  }
  const isFootnote = raised && whole !== '10' && /^\d(?:\s*,\s*\d)*\)?$/.test(text)
  if (isFootnote || (raised && hasDecimals)) return `${before}${DIGIT_BREAK}`
  return /^[-−+]?\d/.test(text)
    ? `${before.trimEnd()}${DIGIT_BREAK}${text.replace(/^\D/, '')}`
    : before + text
}
