import { closest } from 'fastest-levenshtein'
import { type FieldType, fieldTypes } from '../types/registry.ts'
import type { Filter } from './filter.ts'
import { describeValue, rejectQuery } from './input.ts'
import { MAX_WHERE_DEPTH } from './limits.ts'
import type { Conversion } from './money.ts'
import { findParent } from './relations.ts'

/** Something that a query can name: a field of the collection, or a part of its metadata. */
export interface QueryField {
  name: string
  type: FieldType
  list: boolean
  /** For `parent.city`, the field `city` of the parent. */
  ofParent?: QueryField
  /** For money: by template, an ISO code or the field that holds one. */
  currencies?: Record<string, string>
  /** For money in a query with `currency`. */
  conversion?: Conversion
  /** It stands for the currency of this money field. */
  currencyOf?: QueryField
}

/** What a query needs to know of a collection. */
export interface QueryCollection {
  name: string
  fields: (QueryField & { facet: boolean })[]
  parent?: string
  /** Truthy if its records have an `_entity`. */
  match?: unknown
  synonyms?: string[][] | false
  /** By template, the zone of its days. Where absent, all are UTC. */
  timezones?: Record<string, string>
  /** In a query with `currency`. */
  conversion?: Conversion
  /** For a scoped key: the records that it may see. */
  scope?: Filter
}

export const PARENT_FIELD = { name: '_parent', type: 'string', list: false } as const satisfies QueryField
export const TEMPLATE_FIELD = {
  name: '_meta.template',
  type: 'string',
  list: false,
} as const satisfies QueryField

/** A template's own field names start with a letter, so these cannot clash with them. */
export const META_FIELDS = [
  { name: '_id', type: 'string', list: false },
  PARENT_FIELD,
  { name: '_meta.url', type: 'url', list: false },
  TEMPLATE_FIELD,
  { name: '_meta.firstSeen', type: 'datetime', list: false },
  { name: '_meta.lastSeen', type: 'datetime', list: false },
] as const satisfies QueryField[]

export const ENTITY_FIELD = { name: '_entity', type: 'string', list: false } as const satisfies QueryField
export const ENTITY_PREFIX = 'e'

export function formatEntity(entity: number): string {
  return ENTITY_PREFIX + entity
}

export function parseEntity(text: string): number {
  return Number(text.slice(ENTITY_PREFIX.length))
}

/** For `_entity`, and what else only matching gives. */
export function requireMatching({ name, match }: QueryCollection, path: string): void {
  if (!match)
    rejectQuery(path, `${name} is not matched. Send {"match": true} to PATCH /v1/collections/${name}`)
}

export function findField(collection: QueryCollection, name: string, path: string): QueryField {
  if (name === ENTITY_FIELD.name) {
    requireMatching(collection, path)
    return ENTITY_FIELD
  }
  const fields = [...collection.fields, ...META_FIELDS]
  const field = fields.find((candidate) => candidate.name === name)
  if (field) return field
  if (name.startsWith('parent.'))
    rejectQuery(path, `takes only the fields of ${collection.name}, and not a parent's`)
  const nearest = closest(
    name.slice(0, 100),
    fields.map((candidate) => candidate.name),
  )
  return rejectQuery(
    path,
    `${collection.name} has no field ${describeValue(name)}. Did you mean "${nearest}"?`,
  )
}

/** As `findField`, but it also takes `parent.city` and `parent.parent.name`. */
export function findFieldPath(
  collection: QueryCollection,
  collections: readonly QueryCollection[],
  name: string,
  path: string,
): QueryField {
  if (!name.startsWith('parent.')) return findField(collection, name, path)
  if (name.split('.').length > MAX_WHERE_DEPTH)
    rejectQuery(path, `is nested more than ${MAX_WHERE_DEPTH} deep`)
  const parent = findParent(collection, collections, path)
  return asParentField(findFieldPath(parent, collections, name.slice('parent.'.length), path))
}

/** A field of a parent, as its children name it. */
export function asParentField(field: QueryField): QueryField {
  return { name: `parent.${field.name}`, type: field.type, list: field.list, ofParent: field }
}

/** The field as the record that holds it names it. */
export function getOwnField(field: QueryField): QueryField {
  return field.ofParent ? getOwnField(field.ofParent) : field
}

/** Requires one value that can be compared, as sorting and grouping need. */
export function checkScalar(field: QueryField, path: string): QueryField {
  const { name, type, list } = field
  const { compare, label } = fieldTypes[type]
  if (list) rejectQuery(path, `"${name}" is a list, and only a single value can be used here`)
  if (!compare)
    rejectQuery(path, `"${name}" is a ${label.toLowerCase()}; a search with \`near\` orders by distance`)
  return field
}

export function findScalarField(collection: QueryCollection, name: string, path: string): QueryField {
  return checkScalar(findField(collection, name, path), path)
}

/** The fields that `q` looks in. */
export function listSearchedFields({ fields }: { fields: QueryField[] }): QueryField[] {
  return fields.filter(({ type }) => fieldTypes[type].isSearched)
}

export function isGeoPointField({ type, list }: QueryField): boolean {
  return fieldTypes[type].isGeo && !list
}
