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
