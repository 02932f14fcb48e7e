// Where a locale groups thousands with a point, `19.990` is 19990 to people and 19.99 to programs. In data, as
// opposed to a page's text, the page has to tell which was meant.

import { visibleText } from '../../document/text.ts'
import type { FieldType, Rule } from '../../template/format/field.ts'
import { compileValueParser, fieldTypes, ParseFailure } from '../../types/index.ts'
import type { OpenPage } from '../open-page.ts'
import { MachineValue, type RawValue } from './machine-value.ts'

const AMBIGUOUS_POINT = /^-?[1-9]\d{0,2}\.\d{3}$/

type PointMeaning = 'decimal' | 'thousands'

const NUMERALS = /\d+(?:[.,]\d+)*/g
const MARKED_NUMERALS = /(?<![\d.,])\d+(?:[.,]\d+)+/g
const QUOTE = String.raw`(?:\\?["']|&quot;|&#34;)`
/** What stands before a whole value: `"price": "`, `data-price="`, or the start of a string in an array. */
const MEMBER = new RegExp(String.raw`(?:[\w:-]+${QUOTE}?\s*[:=]\s*${QUOTE}?|(?<=[[,]\s*)${QUOTE})(?= ?-?$)`)
const XML_ELEMENT = /<[\w:.-]+(?=(?:\s[^<>]*)?>\s*(?:<!\[CDATA\[)?-?$)/
const VALUE_END = /^\s*(?:["'<>,;}\]&\\/]|$)|^ +[\w-]+=/
const CONTEXT = 80
const STANDARD_ATTRIBUTE = /^(?:content|aria-value(?:now|min|max))\s*=/i

/** The numerals that a page's source holds as whole values, and the properties that they are values of. */
function indexValues({ page }: OpenPage): {
  names: Map<string, Set<string>>
  points: Map<string, Set<PointMeaning>>
} {
  const { text, kind } = page
  const names = new Map<string, Set<string>>()
  const points = new Map<string, Set<PointMeaning>>()
  for (const { 0: numeral, index } of text.matchAll(MARKED_NUMERALS)) {
    const before = text.slice(Math.max(0, index - CONTEXT), index)
    if (kind !== 'xml' && before.endsWith('>')) continue
    if (!VALUE_END.test(text.slice(index + numeral.length, index + numeral.length + CONTEXT))) continue
    const name = (kind === 'xml' ? XML_ELEMENT.exec(before) : null)?.[0] ?? MEMBER.exec(before)?.[0]
    if (name === undefined) continue
    if (AMBIGUOUS_POINT.test(numeral)) names.set(numeral, (names.get(numeral) ?? new Set<string>()).add(name))
    else {
      const point = /^\d+\.\d+$/.test(numeral) ? 'decimal' : 'thousands'
      points.set(name, (points.get(name) ?? new Set<PointMeaning>()).add(point))
    }
  }
  return { names, points }
}

/** How the text that people see writes the same digits. */
function findVisiblePointMeaning(numeral: string, open: OpenPage): PointMeaning | undefined {
  if (open.page.kind !== 'html') return undefined
  const shown = open.memo(NUMERALS, () => {
    const numerals = visibleText(open.document).match(NUMERALS) ?? []
    return new Set(numerals.map((each) => each.replace(/(,\d*?)0+$/, '$1').replace(/,$/, '')))
  })
  if (shown.has(numeral)) return 'thousands'
  return shown.has(String(Number(numeral)).replace('.', ',')) ? 'decimal' : undefined
}

/**
 * What the point means in a numeral that a rule took from data. `isStandard` says that a standard allows only a
 * decimal point there, which holds unless the page shows people the very same numeral. Undefined if nothing tells.
 */
function findPointMeaning(text: string, open: OpenPage, isStandard: boolean): PointMeaning | undefined {
  const numeral = text.replace('-', '')
  if (isStandard) return findVisiblePointMeaning(numeral, open) ?? 'decimal'
  const { names, points } = open.memo(indexValues, () => indexValues(open))
  const own = [...(names.get(numeral) ?? [])]
  // It is a part of some longer text, which was written for people.
  if (own.length === 0) return 'thousands'
  const shown = findVisiblePointMeaning(numeral, open)
  if (shown) return shown
  if (own.some((name) => STANDARD_ATTRIBUTE.test(name)) || open.isInJsonLd(numeral)) return 'decimal'
  const others = new Set(own.flatMap((name) => [...(points.get(name) ?? [])]))
  return others.size === 1 ? [...others][0] : undefined
}

const FOR_PEOPLE = /^(?:title|alt|placeholder|label|aria-label|aria-valuetext)$/i
const UNDECIDED = new ParseFailure(
  "may have a decimal point, as data mostly does, or the locale's mark for thousands; set the field's `locale`",
)
const IN_MINOR_UNITS = /^\D*\d[\d., ]*[.,]\d\d\D*$/

/** Whether a rule reads what a site writes for programs, rather than the text of an HTML or plain page. */
function readsData(rule: Rule, { page: { kind, source } }: OpenPage): boolean {
  if (rule.json !== undefined || kind === 'json' || kind === 'xml') return true
  if (rule.attr !== undefined) return !FOR_PEOPLE.test(rule.attr)
  return (
    kind === 'html' &&
    source === undefined &&
    (rule.css ?? rule.column ?? rule.cell ?? rule.afterLabel ?? rule.after ?? rule.heading) === undefined
  )
}

/** Gives the function that settles a numeral from data. It gives undefined for a text that the locale may read. */
export function compileDecimalPointReader(
  rule: Rule,
  type: FieldType,
  locale: string | undefined,
): (raw: RawValue, open: OpenPage) => number | string | ParseFailure | undefined {
  let differs: boolean | undefined
  return (raw, open) => {
    const isStandard = raw instanceof MachineValue
    const text = isStandard ? raw.text : raw
    // Some shops state 1999 for what they show as 19.99.
    if (isStandard && IN_MINOR_UNITS.test(raw.visibleText) && raw.visibleText.replace(/\D/g, '') === text)
      return raw.visibleText
    if (typeof text !== 'string' || rule.locale !== undefined || !AMBIGUOUS_POINT.test(text)) return undefined
    differs ??= compileValueParser({ type: 'number', locale })('1.085', '') !== 1.085
    if (!differs || !(isStandard || readsData(rule, open))) return undefined
    const point = findPointMeaning(text, open, isStandard)
    if (point) return point === 'decimal' ? Number(text) : undefined
    return fieldTypes[type].isInteger && !Number.isInteger(Number(text)) ? undefined : UNDECIDED
  }
}
