// The filters on the screen as the API's `where`.
import { groupBy } from 'es-toolkit'
import { fieldTypes } from '../../types/registry.ts'
import { isNumeric } from '../lib/format.ts'
import type { FilterField } from './filter-fields.ts'

export interface Condition {
  in?: string[]
  /** A list must hold all the values of `in`, and not just one. */
  needsAll?: boolean
  gte?: string
  lte?: string
}

/** By the name of a filter field. */
export type Conditions = Record<string, Condition>

/** GraphQL takes no text for a number. What cannot be read stays text, for the server to name. */
export function toOperand(text: string, field: FilterField | undefined): unknown {
  if (!field) return text
  const { isBoolean, isInstant } = fieldTypes[field.type]
  if (isBoolean) return text === 'true'
  // The box for a moment has the browser's time, with no zone.
  if (isInstant) return new Date(text).toJSON() ?? text
  return isNumeric(field) && Number.isFinite(Number(text)) ? Number(text) : text
}

function listTests(path: string, condition: Condition, field: FilterField | undefined): object[] {
  const { in: ticked, needsAll, gte, lte } = condition
  const values = ticked?.map((text) => toOperand(text, field))
  const tests = [
    ...(values ? (needsAll ? values.map((eq) => ({ eq })) : [{ in: values }]) : []),
    ...(gte ? [{ gte: toOperand(gte, field) }] : []),
    ...(lte ? [{ lte: toOperand(lte, field) }] : []),
  ]
  return tests.map((test) => path.split('.').reduceRight<object>((inner, step) => ({ [step]: inner }), test))
}

function allOf(tests: object[]): object | undefined {
  return tests.length > 1 ? { and: tests } : tests[0]
}

/** The tests on each child collection, and under the empty name all the others. */
function groupTests(conditions: Conditions, fields: FilterField[]): Record<string, object[]> {
  const tests = Object.entries(conditions).flatMap(([name, condition]) => {
    const field = fields.find((candidate) => candidate.name === name)
    const { collection = '', field: path = name } = field?.child ?? {}
    return listTests(path, condition, field).map((test) => ({ collection, test }))
  })
  const groups = Object.entries(groupBy(tests, ({ collection }) => collection))
  return Object.fromEntries(groups.map(([collection, group]) => [collection, group.map(({ test }) => test)]))
}

/** One child must meet all the conditions on its collection: a double that is cheap, not a double and a cheap room. */
export function buildWhere(conditions: Conditions, fields: FilterField[]): object | undefined {
  return allOf(
    Object.entries(groupTests(conditions, fields)).flatMap(([child, tests]) =>
      child ? { [child]: { some: allOf(tests) } } : tests,
    ),
  )
}

/** The same conditions as a child collection's own `where`. */
export function buildChildWhere(
  conditions: Conditions,
  fields: FilterField[],
  child: string,
): object | undefined {
  const groups = groupTests(conditions, fields)
  const parent = allOf(groups[''] ?? [])
  return allOf([
    ...(Object.hasOwn(groups, child) ? (groups[child] as object[]) : []),
    ...(parent ? [{ parent }] : []),
  ])
}
