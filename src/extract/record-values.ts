import { uniqBy } from 'es-toolkit'
import type { SingleValue } from '../types/value.ts'
import type { Value, Values } from './types.ts'

/** A field may bear the name of something that every object inherits. */
export function getValue(values: Values, name: string): Value {
  return Object.hasOwn(values, name) ? (values[name] ?? null) : null
}

/** PostgreSQL keeps a point's properties in the order written here, as their names are of one length. */
export function isSameValue(a: Value, b: Value): boolean {
  return (
    a === b || (typeof a === 'object' && typeof b === 'object' && JSON.stringify(a) === JSON.stringify(b))
  )
}

export function isEmpty(value: Value): boolean {
  return value === null || (Array.isArray(value) && value.length === 0)
}

/**
 * Joins two lists of one record. Equal lists stay as they are. Otherwise the result is their distinct items, sorted,
 * so that it depends neither on the order nor on the grouping in which any number of lists are joined.
 */
export function mergeLists(first: Value, second: Value): Value {
  if (isEmpty(second) || isSameValue(first, second)) return first
  if (isEmpty(first)) return second
  const items = [first, second].flat().filter((item) => item !== null)
  const sortKey = (item: SingleValue): Exclude<SingleValue, object> =>
    typeof item === 'object' ? JSON.stringify(item) : item
  return uniqBy(items, sortKey).sort((a, b) => (sortKey(a) < sortKey(b) ? -1 : 1))
}

/** Joins the named lists of `other` into `values`, and returns whether that has changed any. */
export function mergeListsInto(values: Values, other: Values, names: string[]): boolean {
  let hasChanged = false
  for (const name of names) {
    const merged = mergeLists(getValue(values, name), getValue(other, name))
    if (isSameValue(merged, getValue(values, name))) continue
    values[name] = merged
    hasChanged = true
  }
  return hasChanged
}
