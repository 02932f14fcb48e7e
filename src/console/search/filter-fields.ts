// The fields that a collection can be filtered by: its own, its parent's and its children's.
import type { Collection, CollectionField } from '../../store/shapes.ts'
import { fieldTypes } from '../../types/registry.ts'
import { findParent, listChildren } from '../lib/collections.ts'
import { formatLabel, isNumeric } from '../lib/format.ts'

/** Its `name` is a path, such as `city`, `parent.city` or `rooms.price`. */
export interface FilterField extends CollectionField {
  /** Set for a child's field. */
  child?: { collection: string; field: string }
}

export const SITE: CollectionField = {
  name: '_meta.template',
  label: 'Template',
  type: 'string',
  list: false,
  facet: true,
  track: false,
}

/** What keeps the currencies of a field apart, if it has several: the field that names them, or else the site. */
export function findCurrencyField(
  { currencies = {} }: CollectionField,
  { fields }: Collection,
): CollectionField | undefined {
  const sources = new Set(Object.values(currencies))
  return sources.size > 1 ? SITE : fields.find(({ name }) => sources.has(name))
}

export function isFacet({ facet, type }: CollectionField): boolean {
  return facet || Boolean(fieldTypes[type].isBoolean)
}

export function chooseInputType(
  field: CollectionField,
): 'text' | 'number' | 'date' | 'time' | 'datetime-local' {
  const { hasDate, hasTime } = fieldTypes[field.type]
  if (isNumeric(field)) return 'number'
  if (hasDate) return hasTime ? 'datetime-local' : 'date'
  return hasTime ? 'time' : 'text'
}

function isFilter(field: CollectionField): boolean {
  return isFacet(field) || isNumeric(field) || Boolean(fieldTypes[field.type].isTemporal)
}

function listRelatedFields({ name, fields }: Collection, prefix: string): FilterField[] {
  return fields.filter(isFilter).map((field) => ({
    ...field,
    name: `${prefix}.${field.name}`,
    label: `${name}: ${formatLabel(field)}`,
    ...(prefix !== 'parent' && { child: { collection: name, field: field.name } }),
  }))
}

export function listFilterFields(collection: Collection, collections: Collection[]): FilterField[] {
  const own = [...collection.fields.filter(isFilter), ...(collection.templates.length > 1 ? [SITE] : [])]
  const parent = findParent(collection, collections)
  return [
    ...own.filter(isFacet),
    ...own.filter((field) => !isFacet(field)),
    ...listChildren(collection, collections).flatMap((child) => listRelatedFields(child, child.name)),
    ...(parent ? listRelatedFields(parent, 'parent') : []),
  ]
}
