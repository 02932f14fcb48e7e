import { closest } from 'fastest-levenshtein'
import { isObject } from '../template/path.ts'
import { fieldTypes } from '../types/registry.ts'
import { findField, type QueryCollection, type QueryField } from './fields.ts'
import { allOf, type Filter } from './filter.ts'
import { asList, describeValue, rejectQuery } from './input.ts'
import { MAX_CONDITIONS, MAX_WHERE_DEPTH } from './limits.ts'
import { operators } from './operators/registry.ts'
import { findChildLink, findParent } from './relations.ts'
import { withinScope } from './scope.ts'
import { filterByLocalDay, mentionsToday, resolveToday } from './today.ts'

function parseCondition(field: QueryField, name: string, operand: unknown, path: string): Filter {
  const operator = operators.get(name)
  if (operator) return operator.toFilter(field, operand, path)
  const names = [...operators.keys()]
  return rejectQuery(
    path,
    `is not one of ${names.join(', ')}. Did you mean "${closest(name.slice(0, 20), names)}"?`,
  )
}

function readEntries(value: unknown, path: string): [string, unknown][] {
  if (!isObject(value))
    rejectQuery(path, `must be an object such as {"stars": {"gte": 4}}, not ${describeValue(value)}`)
  return Object.entries(value).filter(([, item]) => item !== undefined)
}

function parseTests(field: QueryField, value: unknown, path: string): Filter {
  if (!isObject(value)) return parseCondition(field, Array.isArray(value) ? 'in' : 'eq', value, path)
  return allOf(
    readEntries(value, path).map(([operator, operand]) =>
      parseCondition(field, operator, operand, `${path}.${operator.slice(0, 20)}`),
    ),
  )
}

/** A `where` may come as JSON text. Undefined if there is none. */
export function readWhere(where: unknown): unknown {
  if (typeof where !== 'string') return where ?? undefined
  try {
    return where === '' ? undefined : JSON.parse(where)
  } catch {
    return rejectQuery(
      'where',
      `must be JSON, or written as where[stars][gte]=4, not ${describeValue(where)}`,
    )
  }
}

type Quantifier = 'some' | 'none'

function isQuantifier(key: string): boolean {
  return key === 'some' || key === 'none'
}

/**
 * Checks a `where` on one of `collections`, and adds the `scope` of each that it tests. Throws `query_invalid`. The
 * change feed tells of a record only when it or an ancestor changes, so with `isFeed` whatever else could move a record
 * into the filter is refused.
 */
export function parseWhere(
  where: unknown,
  collection: QueryCollection,
  collections: readonly QueryCollection[],
  { isFeed = false } = {},
): Filter {
  let conditions = 0
  function count(path: string): void {
    if (++conditions > MAX_CONDITIONS) rejectQuery(path, `passes the limit of ${MAX_CONDITIONS} conditions`)
  }

  function parseField(owner: QueryCollection, name: string, value: unknown, path: string): Filter {
    const field = findField(owner, name, path)
    if (isObject(value)) for (const _ of readEntries(value, path).slice(1)) count(path)
    const { hasDate, hasTime } = fieldTypes[field.type]
    if (!hasDate || !mentionsToday(value)) return parseTests(field, value, path)
    if (isFeed)
      rejectQuery(
        path,
        'cannot use `today` in the change feed or a webhook, as no record changes when a day ends. Give a date',
      )
    return filterByLocalDay(owner, (zone) => parseTests(field, resolveToday(value, zone, hasTime), path))
  }

  function parseChildren(child: QueryCollection, value: unknown, path: string, depth: number): Filter {
    if (isFeed)
      rejectQuery(
        path,
        `cannot use \`some\` or \`none\` in the change feed or a webhook. Follow ${child.name}, with a filter on \`parent\``,
      )
    const entries = isObject(value) ? readEntries(value, path) : []
    if (entries.length === 0 || entries.some(([key]) => !isQuantifier(key)))
      rejectQuery(path, 'is a child collection, and takes {"some": {...}} or {"none": {...}}')
    return allOf(
      entries.map(([kind, item]) => ({
        kind: kind as Quantifier,
        collection: child.name,
        // A query string cannot spell an empty object.
        filter: withinScope(child, parse(child, item === '' ? {} : item, `${path}.${kind}`, depth + 1)),
      })),
    )
  }

  function parseEntry(
    owner: QueryCollection,
    key: string,
    value: unknown,
    path: string,
    depth: number,
  ): Filter {
    if (key === 'and' || key === 'or') {
      const items =
        asList(value) ?? rejectQuery(path, `must be a list of conditions, not ${describeValue(value)}`)
      return {
        kind: key,
        parts: items.map((item, index) => parse(owner, item, `${path}[${index}]`, depth + 1)),
      }
    }
    if (key === 'parent') {
      const parent = findParent(owner, collections, path)
      return {
        kind: 'parent',
        collection: parent.name,
        filter: withinScope(parent, parse(parent, value, path, depth + 1)),
      }
    }
    const [head = '', ...rest] = key.split('.')
    if (rest.length > 0 && (head === 'parent' || findChildLink(owner, collections, head))) {
      const steps = head === 'parent' ? [head, ...rest] : [head, 'some', ...rest]
      rejectQuery(path, `must be nested, as in where[${steps.join('][').slice(0, 100)}]`)
    }
    const isQuantified = isObject(value) && Object.keys(value).some(isQuantifier)
    const link = findChildLink(owner, collections, key)
    if (link && (isQuantified || link.name === key)) return parseChildren(link.collection, value, path, depth)
    if (isQuantified) rejectQuery(path, `${owner.name} has no child collection ${describeValue(key)}`)
    if (key !== '_meta') return parseField(owner, key, value, path)
    return allOf(
      readEntries(value, path).map(([name, tests]) =>
        parseField(owner, `_meta.${name}`, tests, `${path}.${name}`),
      ),
    )
  }

  function parse(owner: QueryCollection, value: unknown, path: string, depth: number): Filter {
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

  const given = readWhere(where)
  return withinScope(collection, given === undefined ? undefined : parse(collection, given, 'where', 1))
}
