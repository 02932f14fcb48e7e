import type { Settings } from 'meilisearch'
import { META_FIELDS, type QueryField } from '../../store/query/fields.ts'
import { FACET_VALUES_SHOWN } from '../../store/query/limits.ts'
import { type Index, isSameField } from './state.ts'

// A document holds only what matching needs. Values are read from the store, so they are always current.

/** `lastSeen` moves with every crawl. `_id` and the address would be a key for each record, seldom asked for. */
const INDEXED_META = META_FIELDS.filter(({ name }) =>
  ['_parent', '_meta.template', '_meta.firstSeen'].includes(name),
)

/** A field that an index can filter, sort and count by. */
export interface Keyed {
  field: QueryField
  attribute: string
  /** For a `number`, the attribute that holds the rest of it. */
  remainder?: string
}

/** Meilisearch has one place a document: the first. */
export function placeFieldOf({ fields }: Index): QueryField | undefined {
  return fields.find(({ type, list }) => type === 'geo' && !list)
}

/** In a list of numbers, nothing would tie a key to its remainder. */
export function keyedFieldsOf({ fields }: Index): Keyed[] {
  return [...INDEXED_META, ...fields]
    .filter(({ type, list }) => type !== 'geo' && !(type === 'number' && list))
    .map((field, place) => ({
      field,
      attribute: `k${place}`,
      remainder: field.type === 'number' ? `r${place}` : undefined,
    }))
}

export function keyedAs(index: Index, field: QueryField): Keyed | undefined {
  return keyedFieldsOf(index).find((keyed) => isSameField(keyed.field, field))
}

export function attributesOf({ attribute, remainder }: Keyed): string[] {
  return remainder ? [attribute, remainder] : [attribute]
}

export function settingsOf(index: Index): Settings {
  const keys = ['num', ...keyedFieldsOf(index).flatMap(attributesOf)]
  if (placeFieldOf(index)) keys.push('_geo')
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
    faceting: { maxValuesPerFacet: FACET_VALUES_SHOWN, sortFacetValuesBy: { '*': 'count' } },
  }
}
