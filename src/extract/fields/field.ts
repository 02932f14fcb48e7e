import { type FieldInfo, rulesOf } from '../../template/fields.ts'
import type { Scalar } from '../../template/format/common.ts'
import type { Field, Rule } from '../../template/format/field.ts'
import type { Template } from '../../template/format/template.ts'
import { detached } from '../detach.ts'
import { hasBrokenNumber } from '../digits.ts'
import type { Place } from '../faults.ts'
import { withQueryIn } from '../links/resolve.ts'
import type { Scope } from '../records/scope.ts'
import type { Single, Value } from '../types.ts'
import { compileValueReader, divide, Unreadable } from '../values/index.ts'
import { placeholdersOf } from './join.ts'
import { isNumeric } from './read-part.ts'
import { compileRule } from './rule.ts'
import type { LookUp } from './source.ts'

/** The record whose fields are being read. */
export interface Reading {
  scope: Scope
  lookUp: LookUp
  /** Set once a field has found a value in the record's own part of the page. */
  found: boolean
  complain(field: string, message: string, raw: Scalar): void
}

export interface CompiledField extends FieldInfo {
  /** The fields that must be read first. */
  needs: string[]
  /** Whether a value of this field shows that the record exists. */
  isEvidence: boolean
  read(reading: Reading): Value
}

export interface FieldContext {
  template: Pick<Template, 'locale' | 'timezone'>
  /** Names of the group's expression. */
  captures: string[]
  repeated: boolean
}

type Convert = (raw: Scalar, reading: Reading) => Single | null | Unreadable

const GARBLED = new Unreadable(
  'holds characters that could not be decoded; set `fetch.charset` to the encoding of the site',
)
const BROKEN = new Unreadable('holds digits that the markup sets apart; select one part, or use `omit`')

function compileConversion(
  rule: Rule,
  { type }: FieldInfo,
  { template }: FieldContext,
  place: Place,
): Convert {
  const readerWith = (format?: string): ReturnType<typeof compileValueReader> =>
    compileValueReader({ type, locale: template.locale, timezone: template.timezone, format })
  const readValue = place.compile(rule, 'format', readerWith) ?? readerWith()
  const numeric = isNumeric(type)
  return (raw, { scope: { open }, lookUp }) => {
    if (typeof raw === 'string') {
      // A damaged currency sign does no harm to the digits beside it.
      if (raw.includes('\ufffd') && !(numeric && /^\ufffd ?[\d.,]+$/.test(raw))) return GARBLED
      if (numeric && hasBrokenNumber(raw)) return BROKEN
    }
    const value =
      type === 'url'
        ? readValue(withQueryIn(open.page.encoding, String(raw)), open.base)
        : readValue(raw, open.page.url)
    if (typeof value === 'string') return detached(value)
    if (rule.divideBy === undefined || typeof value !== 'number') return value
    const divisor = lookUp(rule.divideBy)
    if (typeof divisor === 'number' && divisor !== 0) return divide(value, divisor)
    return new Unreadable(`cannot be divided, as ${rule.divideBy} is ${divisor}`)
  }
}

export function compileField(
  info: FieldInfo,
  field: Field,
  context: FieldContext,
  place: Place,
): CompiledField {
  const { name, list } = info
  const rules = rulesOf(field)
  const shape = { ...info, captured: context.captures.includes(name) }
  const alternatives = rules.map((rule, index) => {
    const here = Array.isArray(field) ? place.at(index) : place
    const { read, readsPage } = compileRule(rule, shape, here)
    const isShared = context.repeated && (rule.scope === 'page' || rule.heading !== undefined)
    return { read, isEvidence: readsPage && !isShared, convert: compileConversion(rule, info, context, here) }
  })
  const fallback = rules.find((rule) => rule.default !== undefined)?.default
  if (fallback !== undefined) {
    const convert = compileConversion({}, info, context, place)
    alternatives.push({ read: () => [fallback], isEvidence: false, convert })
  }

  function read(reading: Reading): Value {
    let failures: [Scalar, Unreadable][] | undefined
    let value: Value = null
    for (const [index, { read, convert, isEvidence }] of alternatives.entries()) {
      // A default stands for an absent value, never for an unreadable one.
      if (failures && index === rules.length) break
      const values: Single[] = []
      const failed: [Scalar, Unreadable][] = []
      for (const raw of read(reading.scope, reading.lookUp)) {
        const converted = convert(raw, reading)
        if (converted instanceof Unreadable) failed.push([raw, converted])
        else if (converted !== null) values.push(converted)
      }
      if (values.length > 0) {
        failures = failed
        value = list ? values : (values[0] as Single)
        reading.found ||= isEvidence
        break
      }
      if (failed.length > 0) failures ??= failed
    }
    for (const [raw, { message }] of failures ?? []) reading.complain(name, message, raw)
    return value
  }

  const needs = rules.flatMap((rule) =>
    [rule.from ?? [], rule.divideBy ?? [], placeholdersOf(rule.join ?? '')].flat(),
  )
  return { ...info, needs, isEvidence: alternatives.some(({ isEvidence }) => isEvidence), read }
}
