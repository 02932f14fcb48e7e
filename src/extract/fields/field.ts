import { type FieldInfo, listReferences, listRules } from '../../template/fields.ts'
import type { Scalar } from '../../template/format/common.ts'
import type { Field } from '../../template/format/field.ts'
import { fieldTypes, ParseFailure } from '../../types/index.ts'
import type { IssueCollector } from '../issue-collector.ts'
import { MAX_VALUE_LENGTH } from '../limits.ts'
import type { Scope } from '../records/scope.ts'
import type { SingleValue, Value } from '../types.ts'
import { compileConversion, type LocaleSettings } from './convert.ts'
import { compileCurrencySampler } from './currencies.ts'
import type { RawValue } from './machine-value.ts'
import { compileRule } from './rule.ts'
import { type LookUp, MAPPED_TO_NULL } from './source.ts'

/** The record whose fields are being read. */
export interface RecordState {
  scope: Scope
  lookUp: LookUp
  /** Set once a field has found a value in the record's own part of the page. */
  found: boolean
  /** Fields that `map` turned into null: the page did answer. */
  answered?: string[]
  /** Characters in its texts so far. */
  length: number
  reportProblem(field: string, message: string, raw: Scalar): void
}

export interface CompiledField extends FieldInfo {
  /** The fields that must be read first. */
  dependencies: string[]
  /** Whether a value of this field shows that the record exists. */
  isEvidence: boolean
  read(state: RecordState): Value
}

export interface FieldContext {
  collection: string
  template: LocaleSettings
  /** The named groups of the group's regex. */
  captures: string[]
  repeated: boolean
  /** False if no number is taken from another field's text, which spares some bookkeeping. */
  derivesNumbers?: boolean
}

class ConversionFailure {
  readonly raw: Scalar
  readonly cause: string

  constructor(raw: Scalar, cause: string) {
    this.raw = raw
    this.cause = cause
  }
}

/** What became of one match. Null is an absent value. */
type Item = SingleValue | null | ConversionFailure

const PLACEHOLDER = /^(?:\{\{.*\}\}|\[object Object\])$/
const MAX_PLACEHOLDER_LENGTH = 60

const isAbsent = (raw: RawValue): boolean => raw === '' || raw === MAPPED_TO_NULL
const isFailure = (item: Item): item is ConversionFailure => item instanceof ConversionFailure
const isValue = (item: Item): boolean => item !== null && !isFailure(item)

function orFailure(raw: RawValue, value: SingleValue | null | ParseFailure): Item {
  if (typeof value === 'string' && value.length > MAX_VALUE_LENGTH)
    return new ConversionFailure(
      value,
      `has ${value.length} characters, and a value may have ${MAX_VALUE_LENGTH}`,
    )
  if (typeof value === 'string' && value.length < MAX_PLACEHOLDER_LENGTH && PLACEHOLDER.test(value))
    return new ConversionFailure(value, 'is a placeholder that a script has yet to fill; set `fetch.render`')
  return value instanceof ParseFailure ? new ConversionFailure(String(raw), value.message) : value
}

export function compileField(
  info: FieldInfo,
  field: Field,
  context: FieldContext,
  issues: IssueCollector,
): CompiledField {
  const { name, list } = info
  const rules = listRules(field)
  const shape = {
    ...info,
    captured: context.captures.includes(name),
    timezone: context.template.timezone,
    mayFeedNumber: context.derivesNumbers !== false,
  }
  // Like `type`, the bounds need to be stated on only one of a field's rules.
  const bounds = {
    min: rules.find(({ min }) => min !== undefined)?.min,
    max: rules.find(({ max }) => max !== undefined)?.max,
  }
  const alternatives = rules.map((rule, index) => {
    const here = Array.isArray(field) ? issues.at(index) : issues
    const { read, readsPage } = compileRule(rule, shape, here)
    const isShared = context.repeated && (rule.scope === 'page' || rule.heading !== undefined)
    return {
      read,
      isEvidence: readsPage && !isShared,
      convert: compileConversion({ ...bounds, ...rule }, info.type, context.template, here),
    }
  })
  const fallback = rules.find((rule) => rule.default !== undefined)?.default
  const convertFallback = compileConversion({}, info.type, context.template, issues)
  const sampleCurrency = fieldTypes[info.type].isNumeric
    ? compileCurrencySampler(`${context.collection}.${name}`, context.template.locale)
    : undefined

  function read(state: RecordState): Value {
    const { scope, lookUp } = state
    let chosen: Item[] | undefined
    for (const { read, convert, isEvidence } of alternatives) {
      const raws = read(scope, lookUp)
      const items = new Array<Item>(raws.length)
      let hasValue = false
      for (let index = 0; index < raws.length; index++) {
        const raw = raws[index] as RawValue
        const item = isAbsent(raw) ? null : orFailure(raw, convert(raw, scope.open, lookUp))
        hasValue ||= isValue(item)
        items[index] = item
      }
      // A row of a list exists if it has any text, even unreadable. A page's single record needs a valid value.
      state.found ||= isEvidence && (hasValue || (context.repeated && !raws.every(isAbsent)))
      if (hasValue) sampleCurrency?.(scope.open, raws[0])
      else if (raws.includes(MAPPED_TO_NULL)) {
        state.answered = [...(state.answered ?? []), name]
        // "Sold out" in the place of a price shows that the page is still about its record.
        state.found ||= isEvidence && fieldTypes[info.type].isNumeric
      }
      if (hasValue || !chosen?.length || (items.some(isFailure) && !chosen.some(isFailure))) chosen = items
      if (hasValue) break
    }
    if (!list) return finalize(chosen?.[0] ?? null, state)
    const values = (chosen?.length ? chosen : [null]).map((item) => finalize(item, state))
    return values.some((value) => value !== null) ? values : null
  }

  /** A default stands for an absent value, never for an unreadable one. */
  function finalize(found: Item, state: RecordState): SingleValue | null {
    const item =
      found === null && fallback !== undefined
        ? orFailure(fallback, convertFallback(fallback, state.scope.open, state.lookUp))
        : found
    if (typeof item === 'string') state.length += item.length
    if (!isFailure(item)) return item
    state.reportProblem(name, item.cause, item.raw)
    return null
  }

  const needs = rules.flatMap(listReferences).map(([, field]) => field)
  return { ...info, dependencies: needs, isEvidence: alternatives.some(({ isEvidence }) => isEvidence), read }
}
