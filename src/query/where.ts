import { closest } from 'fastest-levenshtein'
import type { Collection } from '../store/shapes.ts'
import type { Scalar } from '../template/format/common.ts'
import { findField, isNumeric, isText, type QueryField } from './fields.ts'
import {
  describeValue,
  isObject,
  readBoolean,
  readDate,
  readInstant,
  readNumber,
  readText,
  readTime,
  rejectQuery,
} from './input.ts'
import { MAX_CONDITIONS, MAX_IN_VALUES, MAX_WHERE_DEPTH } from './limits.ts'

export const COMPARISONS = { gt: '>', gte: '>=', lt: '<', lte: '<=' } as const
const OPERATORS = ['eq', 'ne', 'in', 'exists', ...Object.keys(COMPARISONS)]

/** Values have the form in which records hold them. A null passes no test but `exists`. */
export type Condition =
  | { kind: 'in'; field: QueryField; values: Scalar[] }
  | { kind: 'ne' | keyof typeof COMPARISONS; field: QueryField; value: Scalar }
  | { kind: 'exists'; field: QueryField; value: boolean }

/** A checked `where`. An `and` of nothing takes every record, and an `or` of nothing takes none. */
export type Filter =
  Condition | { kind: 'and' | 'or'; parts: Filter[] } | { kind: 'parent'; collection: string; filter: Filter }

export const MATCH_ALL: Filter = { kind: 'and', parts: [] }

/** The conditions that must all hold. */
export function listConjuncts(filter: Filter): Filter[] {
  return filter.kind === 'and' ? filter.parts.flatMap(listConjuncts) : [filter]
}

function readOperand(field: QueryField, value: unknown, path: string): Scalar {
  if (isNumeric(field)) return readNumber(value, path)
  if (isText(field)) return readText(value, path).normalize('NFC')
  if (field.type === 'boolean') return readBoolean(value, path)
  if (field.type === 'date') return readDate(value, path)
  if (field.type === 'time') return readTime(value, path)
  if (field.type === 'datetime') return readInstant(value, path).toISOString()
  return rejectQuery(path, 'a place can only be tested with `exists`; a search takes `near`')
}

/** A query string gives a long list as an object with the keys 0, 1, 2 and so on. */
function asList(value: unknown): unknown[] | undefined {
  if (Array.isArray(value)) return value
  const isNumbered = isObject(value) && Object.keys(value).every((key) => /^\d+$/.test(key))
  return isNumbered ? Object.values(value) : undefined
}

function listChoices(field: QueryField, value: unknown): unknown[] {
  if (typeof value !== 'string') return asList(value) ?? [value]
  const pieces = value.split(',').map((piece) => piece.trim())
  // `in=a,b` is a list, but so is the lone `in=Paris, France` that a client makes of a list of one.
  return isText(field) && pieces.length > 1 ? [value, ...pieces] : pieces
}

function parseCondition(field: QueryField, operator: string, operand: unknown, path: string): Filter {
  if (!OPERATORS.includes(operator)) {
    const nearest = closest(operator.slice(0, 20), OPERATORS)
    rejectQuery(path, `is not one of ${OPERATORS.join(', ')}. Did you mean "${nearest}"?`)
  }
  if (operator === 'exists') return { kind: 'exists', field, value: readBoolean(operand, path) }
  if (operand === null && (operator === 'eq' || operator === 'ne'))
    return { kind: 'exists', field, value: operator === 'ne' }
  if (operator === 'eq') return { kind: 'in', field, values: [readOperand(field, operand, path)] }
  if (operator !== 'in')
    return {
      kind: operator as 'ne' | keyof typeof COMPARISONS,
      field,
      value: readOperand(field, operand, path),
    }

  const choices = listChoices(field, operand)
  if (choices.length > MAX_IN_VALUES)
    rejectQuery(path, `has ${choices.length} values; the limit is ${MAX_IN_VALUES}`)
  const values = choices.flatMap((choice, index) =>
    choice === null ? [] : readOperand(field, choice, `${path}[${index}]`),
  )
  const test: Condition = { kind: 'in', field, values }
  return choices.includes(null)
    ? { kind: 'or', parts: [test, { kind: 'exists', field, value: false }] }
    : test
}

function readEntries(value: unknown, path: string): [string, unknown][] {
  if (!isObject(value))
    rejectQuery(path, `must be an object such as {"stars": {"gte": 4}}, not ${describeValue(value)}`)
  return Object.entries(value).filter(([, item]) => item !== undefined)
}

function allOf(parts: Filter[]): Filter {
  return parts.length === 1 ? (parts[0] as Filter) : { kind: 'and', parts }
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return rejectQuery('where', `must be JSON, or written as where[stars][gte]=4, not ${describeValue(text)}`)
  }
}

/** Checks a `where` on one of `collections`. Throws `query_invalid`. */
export function parseWhere(
  where: unknown,
  collection: Collection,
  collections: readonly Collection[],
): Filter {
  let conditions = 0
  function count(path: string): void {
    if (++conditions > MAX_CONDITIONS) rejectQuery(path, `passes the limit of ${MAX_CONDITIONS} conditions`)
  }

  function parseField(owner: Collection, name: string, value: unknown, path: string): Filter {
    const field = findField(owner, name, path)
    if (!isObject(value)) return parseCondition(field, Array.isArray(value) ? 'in' : 'eq', value, path)
    return allOf(
      readEntries(value, path).map(([operator, operand], index) => {
        if (index > 0) count(path)
        return parseCondition(field, operator, operand, `${path}.${operator.slice(0, 20)}`)
      }),
    )
  }

  function parseEntry(owner: Collection, key: string, value: unknown, path: string, depth: number): Filter {
    if (key === 'and' || key === 'or') {
      const items =
        asList(value) ?? rejectQuery(path, `must be a list of conditions, not ${describeValue(value)}`)
      return {
        kind: key,
        parts: items.map((item, index) => parse(owner, item, `${path}[${index}]`, depth + 1)),
      }
    }
    if (key === 'parent') {
      const parent = collections.find(({ name }) => name === owner.parent)
      if (!parent) rejectQuery(path, `${owner.name} has no parent collection`)
      return { kind: 'parent', collection: parent.name, filter: parse(parent, value, path, depth + 1) }
    }
    if (key !== '_meta') return parseField(owner, key, value, path)
    return allOf(
      readEntries(value, path).map(([name, tests]) =>
        parseField(owner, `_meta.${name}`, tests, `${path}.${name}`),
      ),
    )
  }

  function parse(owner: Collection, value: unknown, path: string, depth: number): Filter {
    if (depth > MAX_WHERE_DEPTH) rejectQuery(path, `is nested more than ${MAX_WHERE_DEPTH} deep`)
    const entries = readEntries(value, path)
    if (entries.length === 0) count(path)
    return allOf(
      entries.map(([key, item]) => {
        count(path)
        return parseEntry(owner, key, item, `${path}.${key.slice(0, 100)}`, depth)
      }),
    )
  }

  if (where === undefined || where === null || where === '') return MATCH_ALL
  return parse(collection, typeof where === 'string' ? parseJson(where) : where, 'where', 1)
}
