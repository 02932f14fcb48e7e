import { findScalarField, type QueryCollection, type QueryField } from './fields.ts'
import { readNames, rejectQuery } from './input.ts'
import { MAX_SORT_FIELDS } from './limits.ts'

/** Nulls come last in either direction, and ties are in the order of first sight. */
export interface SortField {
  field: QueryField
  descending: boolean
}

export function parseSort(sort: unknown, collection: QueryCollection): SortField[] {
  const fields = readNames(sort, 'sort', MAX_SORT_FIELDS).map((name) => ({
    field: findScalarField(collection, name.replace(/^[+-]/, ''), 'sort'),
    descending: name.startsWith('-'),
  }))
  if (new Set(fields.map(({ field }) => field)).size < fields.length)
    rejectQuery('sort', 'names a field twice')
  return fields
}
