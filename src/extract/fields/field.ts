import { type FieldInfo, rulesOf } from '../../template/fields.ts'
import type { Scalar } from '../../template/format/common.ts'
import type { Field } from '../../template/format/field.ts'
import { placeholdersOf } from '../../template/placeholders.ts'
import type { Place } from '../faults.ts'
import type { Scope } from '../records/scope.ts'
import type { Single, Value } from '../types.ts'
import { Unreadable } from '../values/index.ts'
import { type Conventions, compileConversion } from './convert.ts'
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
  template: Conventions
  /** Names of the group's expression. */
  captures: string[]
  repeated: boolean
}

interface Failure {
  raw: Scalar
  cause: string
}

function appended<Item>(items: Item[] | undefined, item: Item): Item[] {
  items?.push(item)
  return items ?? [item]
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
      isDefault: false,
      convert: compileConversion(rule, info.type, context.template, here),
    }
  })
  const fallback = rules.find((rule) => rule.default !== undefined)?.default
  if (fallback !== undefined) {
    const convert = compileConversion({}, info.type, context.template, place)
    alternatives.push({ read: () => [fallback], isEvidence: false, isDefault: true, convert })
  }

  function read(reading: Reading): Value {
    const { scope, lookUp } = reading
    let values: Single[] | undefined
    let failures: Failure[] | undefined
    for (const { read, convert, isEvidence, isDefault } of alternatives) {
      // A default stands for an absent value, never for an unreadable one.
      if (values || (failures && isDefault)) break
      let failed: Failure[] | undefined
      for (const raw of read(scope, lookUp)) {
        const value = convert(raw, scope.open, lookUp)
        if (value instanceof Unreadable) failed = appended(failed, { raw, cause: value.message })
        else if (value !== null) values = appended(values, value)
        // One of many records exists if it shows anything; a page's one record needs a value.
        reading.found ||= isEvidence && (context.repeated || values !== undefined)
      }
      failures = values ? failed : (failures ?? failed)
    }
    if (failures) for (const { raw, cause } of failures) reading.complain(name, cause, raw)
    return (list ? values : values?.[0]) ?? null
  }

  const needs = rules.flatMap((rule) =>
    [rule.from ?? [], rule.divideBy ?? [], placeholdersOf(rule.join ?? '')].flat(),
  )
  return { ...info, needs, isEvidence: alternatives.some(({ isEvidence }) => isEvidence), read }
}
