import type { SingleValue } from '../../extract/types.ts'
import { listRules, readsPage as ruleReadsPage } from '../../template/fields.ts'
import type { ParseOptions } from '../../types/registry.ts'
import { fieldTypes } from '../../types/registry.ts'
import { type ExpectedValue, expectList, expectText, expectValue } from '../values/expected.ts'
import type { LocatedRecord, OldField } from './types.ts'

/** Whether a field is read from the page, rather than from a parameter, a constant or other fields. */
export function readsPage({ field }: OldField): boolean {
  return listRules(field).some(ruleReadsPage)
}

/** A redesign may also change how dates are written. */
export function listSpellings({ type, field, settings }: OldField): ParseOptions[] {
  const formats = new Set([...listRules(field).map(({ format }) => format), undefined])
  return [...formats].map((format) => ({ type, ...settings, format }))
}

function eitherOf(first: ExpectedValue, others: ExpectedValue[]): ExpectedValue {
  const all = [first, ...others]
  return others.length === 0
    ? first
    : {
        given: first.given,
        is: (text) => all.some((each) => each.is(text)),
        findIn: (text) => all.flatMap((each) => each.findIn(text)),
      }
}

/** What the page must show for a stored value: the value before its arithmetic and `map`. */
export function shownValue(value: SingleValue, old: OldField, { stored }: LocatedRecord): SingleValue {
  const rules = listRules(old.field)
  const [factor, divisor, other] = (['multiplyBy', 'divideBy', 'averageWith'] as const).map((name) => {
    const operand = rules.find((rule) => rule[name] !== undefined)?.[name]
    return typeof operand === 'string' ? stored.values[operand] : operand
  })
  if (typeof value !== 'number' || (factor ?? divisor ?? other) == null) return value
  const scaled = other == null ? value : 2 * value - Number(other)
  return Number(((scaled * Number(divisor ?? 1)) / Number(factor || 1)).toPrecision(12))
}

function expectStored(value: SingleValue, old: OldField, pair: LocatedRecord): ExpectedValue {
  const shown = shownValue(value, old, pair)
  const sources = listRules(old.field).flatMap(({ map = {} }) =>
    Object.keys(map).filter((text) => map[text] === value),
  )
  // Other letter case would be another value, and for a key another record.
  const own = fieldTypes[old.type].isFreeText
    ? { ...expectText(String(shown)), is: (text: string): boolean => text === shown }
    : expectValue(shown, listSpellings(old), pair.scope.open.baseUrl)
  return eitherOf(own, sources.map(expectText))
}

const known = new WeakMap<object, Map<string, ExpectedValue | null | undefined>>()

function buildExpected(old: OldField, pair: LocatedRecord): ExpectedValue | null | undefined {
  const value = pair.stored.values[old.name]
  if (value === undefined || listRules(old.field).some((rule) => rule.default === value)) return undefined
  const [first, ...rest] = [value ?? []]
    .flat()
    .flatMap((item) => (item === null ? [] : expectStored(item, old, pair)))
  if (!first) return null
  return old.list ? expectList([first, ...rest]) : first
}

/** A stored value as something to look for. Undefined where it says nothing of the page, as a default does. */
export function storedValue(old: OldField, pair: LocatedRecord): ExpectedValue | null | undefined {
  const byField = known.get(pair.stored) ?? new Map()
  known.set(pair.stored, byField)
  if (!byField.has(old.name)) byField.set(old.name, buildExpected(old, pair))
  return byField.get(old.name)
}
