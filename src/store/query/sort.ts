import type { Collection } from '../shapes.ts'
import { type QueryField, singleFieldOf } from './fields.ts'
import { readNames, refuse } from './input.ts'
import { MOST_SORT_FIELDS } from './limits.ts'

/** Nulls come last in either direction, and ties are in the order of first sight. */
export interface SortField {
  field: QueryField
  descending: boolean
}

export function parseSort(sort: unknown, collection: Collection): SortField[] {
  const fields = readNames(sort, 'sort', MOST_SORT_FIELDS).map((name) => ({
    field: singleFieldOf(collection, name.replace(/^[+-]/, ''), 'sort'),
    descending: name.startsWith('-'),
  }))
  if (new Set(fields.map(({ field }) => field)).size < fields.length) refuse('sort', 'names a field twice')
  return fields
}
