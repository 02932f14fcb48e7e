import { type FieldInfo, rulesOf } from '../../template/fields.ts'
import type { Scalar } from '../../template/format/common.ts'
import type { Field } from '../../template/format/field.ts'
import { placeholdersOf } from '../../template/placeholders.ts'
import type { Place } from '../faults.ts'
import { MAX_VALUE_LENGTH } from '../limits.ts'
import type { Scope } from '../records/scope.ts'
import type { Single, Value } from '../types.ts'
import { Unreadable } from '../values/index.ts'
import { type Conventions, compileConversion } from './convert.ts'
import { compileCurrencySampler } from './currencies.ts'
import type { Raw } from './machine-value.ts'
import { isNumeric } from './read-part.ts'
import { compileRule, MAPPED_TO_NULL } from './rule.ts'
import type { LookUp } from './source.ts'

/** The record whose fields are being read. */
export interface Reading {
  scope: Scope
  lookUp: LookUp
  /** Set once a field has found a value in the record's own part of the page. */
  found: boolean
  /** Fields that `map` turned into null: the page did answer. */
  answered?: string[]
  /** Characters in its texts so far. */
  length: number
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
  collection: string
  template: Conventions
  /** Names of the group's expression. */
  captures: string[]
  repeated: boolean
}

class Failure {
  readonly raw: Scalar
  readonly cause: string

  constructor(raw: Scalar, cause: string) {
    this.raw = raw
    this.cause = cause
  }
}

/** What became of one match. Null is an absent value. */
type Item = Single | null | Failure

const PLACEHOLDER = /^(?:\{\{.*\}\}|\[object Object\])$/
const MAX_PLACEHOLDER_LENGTH = 60

const isGap = (raw: Raw): boolean => raw === '' || raw === MAPPED_TO_NULL
const isFailure = (item: Item): item is Failure => item instanceof Failure
const isValue = (item: Item): boolean => item !== null && !isFailure(item)

function orFailure(raw: Raw, value: Single | null | Unreadable): Item {
  if (typeof value === 'string' && value.length > MAX_VALUE_LENGTH)
    return new Failure(value, `has ${value.length} characters, and a value may have ${MAX_VALUE_LENGTH}`)
  if (typeof value === 'string' && value.length < MAX_PLACEHOLDER_LENGTH && PLACEHOLDER.test(value))
    return new Failure(value, 'is a placeholder that a script has yet to fill; set `fetch.render`')
  return value instanceof Unreadable ? new Failure(String(raw), value.message) : value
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
    return {
      read,
      isEvidence: readsPage && !isShared,
      convert: compileConversion(rule, info.type, context.template, here),
    }
  })
  const fallback = rules.find((rule) => rule.default !== undefined)?.default
  const convertFallback = compileConversion({}, info.type, context.template, place)
  const sampleCurrency = isNumeric(info.type)
    ? compileCurrencySampler(`${context.collection}.${name}`, context.template.locale)
    : undefined

  function read(reading: Reading): Value {
    const { scope, lookUp } = reading
    let chosen: Item[] | undefined
    for (const { read, convert, isEvidence } of alternatives) {
      const raws = read(scope, lookUp)
      const items = new Array<Item>(raws.length)
      let hasValue = false
      for (let index = 0; index < raws.length; index++) {
        const raw = raws[index] as Raw
        const item = isGap(raw) ? null : orFailure(raw, convert(raw, scope.open, lookUp))
        hasValue ||= isValue(item)
        items[index] = item
      }
      // One of many records exists if it shows anything; a page's one record needs a value.
      reading.found ||= isEvidence && (hasValue || (context.repeated && !raws.every(isGap)))
      if (hasValue) sampleCurrency?.(scope.open, raws[0])
      else if (raws.includes(MAPPED_TO_NULL)) {
        reading.answered = [...(reading.answered ?? []), name]
        // "Sold out" in the place of a price shows that the page is still about its record.
        reading.found ||= isEvidence && isNumeric(info.type)
      }
      if (hasValue || !chosen?.length || (items.some(isFailure) && !chosen.some(isFailure))) chosen = items
      if (hasValue) break
    }
    if (!list) return settle(chosen?.[0] ?? null, reading)
    const values = (chosen?.length ? chosen : [null]).map((item) => settle(item, reading))
    return values.some((value) => value !== null) ? values : null
  }

  /** A default stands for an absent value, never for an unreadable one. */
  function settle(found: Item, reading: Reading): Single | null {
    const item =
      found === null && fallback !== undefined
        ? orFailure(fallback, convertFallback(fallback, reading.scope.open, reading.lookUp))
        : found
    if (typeof item === 'string') reading.length += item.length
    if (!isFailure(item)) return item
    reading.complain(name, item.cause, item.raw)
    return null
  }

  const needs = rules.flatMap((rule) =>
    [rule.from ?? [], rule.divideBy ?? [], placeholdersOf(rule.join ?? '')].flat(),
  )
  return { ...info, needs, isEvidence: alternatives.some(({ isEvidence }) => isEvidence), read }
}
