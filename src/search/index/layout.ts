import type { Settings } from 'meilisearch'
import { ENTITY_FIELD, isGeoPointField, META_FIELDS, type QueryField } from '../../query/fields.ts'
import { MAX_FACET_VALUES } from '../../query/limits.ts'
import { fieldTypes } from '../../types/registry.ts'
import { isSameField, type SearchIndex } from './state.ts'

// A document holds only what matching needs. Values are read from the store, so they are always current.

/** `lastSeen` moves with every crawl. `_id` and the URL would be a key for each record, seldom asked for. */
const INDEXED_META = META_FIELDS.filter(({ name }) =>
  ['_parent', '_meta.template', '_meta.firstSeen'].includes(name),
)

/** A field that an index can filter, sort and count by. */
export interface IndexedField {
  field: QueryField
  attribute: string
  /** For a `number`, the attribute that holds the rest of it. */
  remainder?: string
}

/** Meilisearch has one geo point for each document, so only the first such field is indexed. */
export function findGeoField({ fields }: SearchIndex): QueryField | undefined {
  return fields.find(isGeoPointField)
}

/** In a list of numbers, nothing would tie a key to its remainder. */
export function listIndexedFields({ fields, hasEntity, omitted }: SearchIndex): IndexedField[] {
  return [...INDEXED_META, ...fields, ...(hasEntity ? [ENTITY_FIELD] : [])]
    .filter(({ type, list }) => fieldTypes[type].compare && !(fieldTypes[type].isFloat && list))
    .map((field, position) => ({
      field,
      attribute: `k${position}`,
      remainder: fieldTypes[field.type].isFloat ? `r${position}` : undefined,
    }))
    .filter(({ field }) => !omitted?.includes(field.name))
}

export function findIndexedField(index: SearchIndex, field: QueryField): IndexedField | undefined {
  return listIndexedFields(index).find((indexed) => isSameField(indexed.field, field))
}

export function listAttributes({ attribute, remainder }: IndexedField): string[] {
  return remainder ? [attribute, remainder] : [attribute]
}

export function buildIndexSettings(index: SearchIndex): Settings {
  const keys = ['num', ...listIndexedFields(index).flatMap(listAttributes)]
  if (findGeoField(index)) keys.push('_geo')
  return {
    searchableAttributes: ['title', 'codes', 'text'],
    typoTolerance: { disableOnAttributes: ['codes'] },
    filterableAttributes: keys,
    sortableAttributes: keys,
    // A sort is strict only as the first rule.
    rankingRules: ['sort', 'words', 'typo', 'proximity', 'attribute', 'exactness'],
    // By default, totals and paging silently end at 1,000.
    pagination: { maxTotalHits: 2 ** 32 },
    // In alphabetical order, counts are wrong once there are more values than are shown.
    faceting: { maxValuesPerFacet: MAX_FACET_VALUES, sortFacetValuesBy: { '*': 'count' } },
  }
}
