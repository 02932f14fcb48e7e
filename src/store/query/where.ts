import { closest } from 'fastest-levenshtein'
import type { Scalar } from '../../template/format/common.ts'
import type { Collection } from '../shapes.ts'
import { fieldOf, isNumeric, isText, type QueryField } from './fields.ts'
import {
  isObject,
  readBoolean,
  readDay,
  readInstant,
  readNumber,
  readText,
  readTime,
  refuse,
  shown,
} from './input.ts'
import { MOST_CONDITIONS, MOST_IN_VALUES, MOST_WHERE_DEPTH } from './limits.ts'

export const COMPARISONS = { gt: '>', gte: '>=', lt: '<', lte: '<=' } as const
const OPERATORS = ['eq', 'ne', 'in', 'exists', ...Object.keys(COMPARISONS)]

/** Values have the form in which records hold them. A null passes no test but `exists`. */
export type Test =
  | { kind: 'in'; field: QueryField; values: Scalar[] }
  | { kind: 'ne' | keyof typeof COMPARISONS; field: QueryField; value: Scalar }
  | { kind: 'exists'; field: QueryField; value: boolean }

/** A checked `where`. An `and` of nothing takes every record, and an `or` of nothing takes none. */
export type Filter =
  Test | { kind: 'and' | 'or'; parts: Filter[] } | { kind: 'parent'; collection: string; filter: Filter }

export const EVERYTHING: Filter = { kind: 'and', parts: [] }

/** The conditions that must all hold. */
export function conjunctsOf(filter: Filter): Filter[] {
  return filter.kind === 'and' ? filter.parts.flatMap(conjunctsOf) : [filter]
}

function readOperand(field: QueryField, value: unknown, path: string): Scalar {
  if (isNumeric(field)) return readNumber(value, path)
  if (isText(field)) return readText(value, path).normalize('NFC')
  if (field.type === 'boolean') return readBoolean(value, path)
  if (field.type === 'date') return readDay(value, path)
  if (field.type === 'time') return readTime(value, path)
  if (field.type === 'datetime') return readInstant(value, path).toISOString()
  return refuse(path, 'a place can only be tested with `exists`; a search takes `near`')
}

/** A query string gives a long list as an object with the keys 0, 1, 2 and so on. */
function itemsOf(value: unknown): unknown[] | undefined {
  if (Array.isArray(value)) return value
  const isNumbered = isObject(value) && Object.keys(value).every((key) => /^\d+$/.test(key))
  return isNumbered ? Object.values(value) : undefined
}

function choicesOf(field: QueryField, value: unknown): unknown[] {
  if (typeof value !== 'string') return itemsOf(value) ?? [value]
  const pieces = value.split(',').map((piece) => piece.trim())
  // `in=a,b` is a list, but so is the lone `in=Paris, France` that a client makes of a list of one.
  return isText(field) && pieces.length > 1 ? [value, ...pieces] : pieces
}

function parseTest(field: QueryField, operator: string, operand: unknown, path: string): Filter {
  if (!OPERATORS.includes(operator)) {
    const nearest = closest(operator.slice(0, 20), OPERATORS)
    refuse(path, `is not one of ${OPERATORS.join(', ')}. Did you mean "${nearest}"?`)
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

  const choices = choicesOf(field, operand)
  if (choices.length > MOST_IN_VALUES)
    refuse(path, `has ${choices.length} values; the limit is ${MOST_IN_VALUES}`)
  const values = choices.flatMap((choice, index) =>
    choice === null ? [] : readOperand(field, choice, `${path}[${index}]`),
  )
  const test: Test = { kind: 'in', field, values }
  return choices.includes(null)
    ? { kind: 'or', parts: [test, { kind: 'exists', field, value: false }] }
    : test
}

function entriesOf(value: unknown, path: string): [string, unknown][] {
  if (!isObject(value)) refuse(path, `must be an object such as {"stars": {"gte": 4}}, not ${shown(value)}`)
  return Object.entries(value).filter(([, item]) => item !== undefined)
}

function allOf(parts: Filter[]): Filter {
  return parts.length === 1 ? (parts[0] as Filter) : { kind: 'and', parts }
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return refuse('where', `must be JSON, or written as where[stars][gte]=4, not ${shown(text)}`)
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
    if (++conditions > MOST_CONDITIONS) refuse(path, `passes the limit of ${MOST_CONDITIONS} conditions`)
  }

  function parseField(owner: Collection, name: string, value: unknown, path: string): Filter {
    const field = fieldOf(owner, name, path)
    if (!isObject(value)) return parseTest(field, Array.isArray(value) ? 'in' : 'eq', value, path)
    return allOf(
      entriesOf(value, path).map(([operator, operand], index) => {
        if (index > 0) count(path)
        return parseTest(field, operator, operand, `${path}.${operator.slice(0, 20)}`)
      }),
    )
  }

  function parseEntry(owner: Collection, key: string, value: unknown, path: string, depth: number): Filter {
    if (key === 'and' || key === 'or') {
      const items = itemsOf(value) ?? refuse(path, `must be a list of conditions, not ${shown(value)}`)
      return {
        kind: key,
        parts: items.map((item, index) => parse(owner, item, `${path}[${index}]`, depth + 1)),
      }
    }
    if (key === 'parent') {
      const parent = collections.find(({ name }) => name === owner.parent)
      if (!parent) refuse(path, `${owner.name} has no parent collection`)
      return { kind: 'parent', collection: parent.name, filter: parse(parent, value, path, depth + 1) }
    }
    if (key !== '_meta') return parseField(owner, key, value, path)
    return allOf(
      entriesOf(value, path).map(([name, tests]) =>
        parseField(owner, `_meta.${name}`, tests, `${path}.${name}`),
      ),
    )
  }

  function parse(owner: Collection, value: unknown, path: string, depth: number): Filter {
    if (depth > MOST_WHERE_DEPTH) refuse(path, `is nested more than ${MOST_WHERE_DEPTH} deep`)
    const entries = entriesOf(value, path)
    if (entries.length === 0) count(path)
    return allOf(
      entries.map(([key, item]) => {
        count(path)
        return parseEntry(owner, key, item, `${path}.${key.slice(0, 100)}`, depth)
      }),
    )
  }

  if (where === undefined || where === null || where === '') return EVERYTHING
  return parse(collection, typeof where === 'string' ? parseJson(where) : where, 'where', 1)
}
