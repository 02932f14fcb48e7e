import type { Settings } from 'meilisearch'
import { isText, META_FIELDS, type QueryField } from '../../store/query/fields.ts'
import { textKey } from '../../store/query/fold.ts'
import { FACET_VALUES_SHOWN } from '../../store/query/limits.ts'
import type { Scalar } from '../../template/format/common.ts'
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
}

/** Meilisearch has one place a document: the first. */
export function placeFieldOf({ fields }: Index): QueryField | undefined {
  return fields.find(({ type, list }) => type === 'geo' && !list)
}

export function keyedFieldsOf({ fields }: Index): Keyed[] {
  return [...INDEXED_META, ...fields]
    .map((field, place) => ({ field, attribute: `k${place}` }))
    .filter(({ field }) => field.type !== 'geo')
}

export function attributeOf(index: Index, field: QueryField): string | undefined {
  return keyedFieldsOf(index).find((keyed) => isSameField(keyed.field, field))?.attribute
}

/** Meilisearch compares text loosely and has no ranges on it, so text becomes a key, and all else a number. */
export function keyOf(field: QueryField, value: Scalar): string | number {
  if (isText(field)) return textKey(String(value))
  if (typeof value !== 'string') return Number(value)
  return Date.parse(field.type === 'time' ? `1970-01-01T${value}Z` : value)
}

export function valueOfNumber({ type }: QueryField, key: number): Scalar {
  if (type === 'boolean') return key === 1
  if (type === 'date') return new Date(key).toISOString().slice(0, 10)
  if (type === 'time') return new Date(key).toISOString().slice(11, 19)
  return type === 'datetime' ? new Date(key).toISOString() : key
}

export function settingsOf(index: Index): Settings {
  const keys = ['num', ...keyedFieldsOf(index).map(({ attribute }) => attribute)]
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
