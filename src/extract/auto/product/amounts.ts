// The amounts of money that a page shows for its own item, each with the words around it.
import { type Amount, findAmounts } from '../../../types/parse/amounts.ts'
import { findCurrencyMentions } from '../../../types/parse/currency.ts'
import { normalizeCharacters } from '../../../types/parse/text.ts'
import type { ItemPage } from '../page/item-page.ts'
import type { Box, PageText } from '../page/layout.ts'
import { PRICE_NAMES, RANGE_LINK, TRAILING_NOTE } from './words.ts'

export interface ShownAmount {
  value: number
  /** The amount as written, with its currency if it has one. */
  written: string
  hasCurrency: boolean
  /** The smallest box that holds its digits. */
  box: Box
  /** The positions of its first and last text among the item's. */
  first: number
  last: number
  before: string
  after: string
}

/** A longer text is prose. */
const MAX_TEXT_LENGTH = 120
const MAX_LABEL_LENGTH = 45
/** An amount may be split over a sign, units, a mark and cents, with a label beside them. */
const MAX_PARTS = 6
const THREE_DECIMALS = /\b(?:KWD|BHD|OMR|JOD|TND|LYD|KD|BD|DT|JD)\b|د\.[كبت]|ر\.ع/
const ENDS_IN_UNITS = /(?<![\d.,])(?:\d{1,3}(?:[., ']\d{3})+|\d+)( ?[.,€])?$/
const RANGE_WITH_ONE_SIGN = /^(\d[\d.,]*) ?[-–] ?\d[\d.,]*( ?\D{1,5})$/
const BARE_AMOUNT = /^[\p{L}.]{0,3} ?\d[\d.,' ]*[-–]? ?[\p{L}.*]{0,5}$/u
const SPACE_BEFORE_CENTS = /(?<=\d[.,]) (?=\d\d(?!\d))/
const MULTIPLIER = /\d ?(?:mil|mio|mln|tr|triệu|tỷ|jt|juta|rb|ribu|тыс|млн|lakh|lac|cr|crore)(?!\p{L})/iu
const CENTS = /^([.,€] ?)?(\d\d|[-–]{1,2})( ?[^\d\s%]{1,4}\.?)?$/

function isCurrency(text: string | undefined): boolean {
  if (!text || text.length > 8 || /\d/.test(text)) return false
  return findCurrencyMentions(text).some(
    ({ start, end }) => end - start >= text.replace(/[\s.*~]/g, '').length / 2,
  )
}

function areClose(first: PageText | undefined, second: PageText | undefined): boolean {
  return (
    first !== undefined &&
    second !== undefined &&
    first.box.findCommonAncestor(second.box).textCount <= MAX_PARTS
  )
}

export function namesPrice(box: Box): boolean {
  return box.listWrappers(MAX_PARTS).some(({ names }) => PRICE_NAMES.test(names))
}

/** Joins the cents that follow the text at `index` in an element of their own. */
function joinCents(texts: PageText[], index: number): { text: string; last: number } {
  const units = texts[index] as PageText
  const text = normalizeCharacters(units.text)
  const between = texts[index + 1]?.text ?? ''
  const hasSeparator = /^[.,€]$/.test(between)
  const last = index + (hasSeparator ? 2 : 1)
  const ending = ENDS_IN_UNITS.exec(text)
  const [, mark = '', cents, unit = ''] = CENTS.exec(texts[last]?.text ?? '') ?? []
  if (!ending || !cents || !areClose(units, texts[last]) || (unit && !isCurrency(unit) && unit !== '*'))
    return { text, last: index }
  const sign = `${ending[1] ?? ''}${hasSeparator ? between : ''}${mark}`.replace(/[., ]/g, '')
  // With a currency each, they are two amounts.
  if (sign && unit) return { text, last: index }
  const whole = text.slice(0, text.length - (ending[1]?.length ?? 0))
  return {
    text: `${whole}${/\.\d{3}$/.test(whole) ? ',' : '.'}${cents.replace(/\D+/, '00')}${sign}${unit}`,
    last,
  }
}

/** A text on a line of its own labels the amount after it if it ends in a colon, is a term, or alternates with amounts. */
function isCaption({ text, box }: PageText, ...neighbours: (PageText | undefined)[]): boolean {
  const isAmount = (other: PageText | undefined): boolean =>
    other !== undefined &&
    other.box.parent === box.parent &&
    BARE_AMOUNT.test(other.text.replace(/\p{Sc}/u, ''))
  return /[:：]$/.test(text) || box.tag === 'dt' || neighbours.some(isAmount)
}

/** A label belongs to an amount if they share a line, or a box that holds nothing else. */
function readLabel(texts: PageText[], own: { first: number; last: number }, side: 1 | -1): string {
  const edge = texts[side < 0 ? own.first : own.last] as PageText
  const parts: string[] = []
  for (let at = (side < 0 ? own.first : own.last) + side; parts.length < 3; at += side) {
    const other = texts[at]
    if (!other || other.text.length > MAX_LABEL_LENGTH || isCurrency(other.text)) break
    if (
      /\d/.test(other.text) &&
      (findCurrencyMentions(other.text).length > 0 || !/[\p{L}×]/u.test(other.text))
    )
      break
    const shared = edge.box.findCommonAncestor(other.box)
    const isPair =
      shared.textCount <= own.last - own.first + 2 ||
      (side < 0 && parts.length === 0 && isCaption(other, texts[at - 1], texts[own.last + 2]))
    if (
      /^h[1-3]$/.test(other.box.tag) ||
      !(isPair || (other.line === edge.line && shared.textCount <= 2 * MAX_PARTS))
    )
      break
    parts.push(other.text)
  }
  return (side < 0 ? parts.reverse() : parts).join(' ')
}

/** In a price, three digits after a mark are thousands, whatever the page's language. */
function chooseLocale(text: string): string {
  return /\d\.\d{3}(?!\d)/.test(text) === THREE_DECIMALS.test(text) ? 'en' : 'de'
}

/** The parser refuses a number before a word that it does not know. In a shop that is a remark, as in `79,00 à vista`. */
function readValue({ value, start }: Amount, text: string): Amount['value'] | undefined {
  if (typeof value === 'number' || MULTIPLIER.test(text)) return value
  return findAmounts(
    /\d+(?:[.,']\d+| \d{3}(?!\d))*/.exec(text.slice(start))?.[0] ?? '',
    chooseLocale(text),
  )[0]?.value
}

/** The text at `index` with its cents and its currency, if it may hold an amount. */
function assembleText(
  page: ItemPage,
  index: number,
  taken: number,
): { text: string; first: number; last: number; box: Box } | undefined {
  const { texts } = page
  const current = texts[index] as PageText
  if (current.text.length > MAX_TEXT_LENGTH || !/\p{Nd}/u.test(current.text)) return undefined
  if (page.heading?.contains(current.box) && !namesPrice(current.box)) return undefined
  const joined = joinCents(texts, index)
  // Swedish shops write `799:-` for 799 kronor.
  const [text, last] = [joined.text.replace(/(?<=\d):-$/, ' kr'), joined.last]
  const own = { text, first: index, last, box: current.box.findCommonAncestor((texts[last] as PageText).box) }
  if (findCurrencyMentions(text).length > 0) return own
  const [previous, next] = [texts[index - 1], texts[last + 1]]
  if (index - 1 > taken && isCurrency(previous?.text) && areClose(previous, current))
    return { ...own, text: `${previous?.text} ${text}`, first: index - 1 }
  if (isCurrency(next?.text.split('/')[0]) && areClose(current, next))
    return { ...own, text: `${text} ${next?.text}`, last: last + 1 }
  return namesPrice(own.box) ? own : undefined
}

/** Words between two amounts label the second, as `Shipping` does, unless they are a note on the first, as `a month` is. */
function divideLabel(first: ShownAmount, second: ShownAmount): void {
  if (
    !first.after ||
    second.first - first.last > MAX_PARTS ||
    !second.before.includes(first.after) ||
    RANGE_LINK.test(first.after)
  )
    return
  const isNote = !/[:：]$/.test(first.after) && !TRAILING_NOTE.test(first.before)
  const note = isNote ? (TRAILING_NOTE.exec(first.after)?.[0] ?? '') : ''
  first.after = note
  second.before = second.before.replace(note, '').trim()
}

export function findShownAmounts(page: ItemPage): ShownAmount[] {
  const found: ShownAmount[] = []
  let taken = -1
  for (const index of page.texts.keys()) {
    const assembled = index > taken && assembleText(page, index, taken)
    if (!assembled) continue
    const { box, first, last } = assembled
    const text = assembled.text.replace(RANGE_WITH_ONE_SIGN, '$1$2').replace(SPACE_BEFORE_CENTS, '')
    const amounts = findAmounts(text, chooseLocale(text))
    // A sign that is not known, or that a style sheet draws, leaves a bare number in a box that is named a price.
    const isBare = amounts.length === 1 && BARE_AMOUNT.test(text) && namesPrice(box)
    const prices = amounts.filter(({ isPrice }) => isPrice || isBare)
    for (const [at, amount] of prices.entries()) {
      const { start, end, isPrice } = amount
      const value = readValue(amount, text)
      taken = last
      if (typeof value !== 'number' || value <= 0) continue
      const [previous, next] = [prices[at - 1], prices[at + 1]]
      const code = /^ [A-Z]{3}\b/.exec(text.slice(end))?.[0] ?? ''
      const before = `${previous ? '' : readLabel(page.texts, assembled, -1)} ${text.slice(previous?.end, start)}`
      const after = `${text.slice(end + code.length, next?.start)} ${next ? '' : readLabel(page.texts, assembled, 1)}`
      const written = text.slice(start, end) + code
      found.push({
        value,
        written,
        hasCurrency: isPrice,
        box,
        first,
        last,
        before: before.trim(),
        after: after.trim(),
      })
    }
  }
  for (const [index, amount] of found.slice(1).entries()) divideLabel(found[index] as ShownAmount, amount)
  return found
}
