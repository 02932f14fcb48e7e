import { closest } from 'fastest-levenshtein'
import type { Collection } from '../store/shapes.ts'
import type { RecordRow } from '../store/tables.ts'
import type { FieldType } from '../template/format/field.ts'
import { describeValue, rejectQuery } from './input.ts'

/** Something that a query can name: a field of the collection, or what the store notes about each record. */
export interface QueryField {
  name: string
  type: FieldType
  list: boolean
  /** Where the store keeps it, unless that is among the record's fields. */
  column?: keyof RecordRow
}

export const META_FIELDS: readonly QueryField[] = [
  { name: '_id', type: 'string', list: false, column: 'id' },
  { name: '_parent', type: 'string', list: false, column: 'parent_id' },
  { name: '_meta.url', type: 'url', list: false, column: 'url' },
  { name: '_meta.template', type: 'string', list: false, column: 'template' },
  { name: '_meta.firstSeen', type: 'datetime', list: false, column: 'first_seen' },
  { name: '_meta.lastSeen', type: 'datetime', list: false, column: 'last_seen' },
]

export function findField(collection: Collection, name: string, path: string): QueryField {
  const fields = [...collection.fields, ...META_FIELDS]
  const field = fields.find((candidate) => candidate.name === name)
  if (field) return field
  const nearest = closest(
    name.slice(0, 100),
    fields.map((candidate) => candidate.name),
  )
  return rejectQuery(
    path,
    `${collection.name} has no field ${describeValue(name)}. Did you mean "${nearest}"?`,
  )
}

/** A field with one value that can be compared, as sorting and grouping need. */
export function findScalarField(collection: Collection, name: string, path: string): QueryField {
  const field = findField(collection, name, path)
  if (field.list) rejectQuery(path, `"${name}" is a list, and only a single value can be used here`)
  if (field.type === 'geo')
    rejectQuery(path, `"${name}" is a place; a search with \`near\` orders by distance`)
  return field
}

export function isText({ type }: QueryField): boolean {
  return type === 'string' || type === 'url' || type === 'currency'
}

export function isNumeric({ type }: QueryField): boolean {
  return type === 'integer' || type === 'number'
}

/** Whether `q` looks in it. */
export function isSearched({ type }: QueryField): boolean {
  return type === 'string' || type === 'currency' || type === 'integer'
}
