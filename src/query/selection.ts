import { checkScalar, findFieldPath, type QueryCollection, type QueryField } from './fields.ts'
import type { Filter } from './filter.ts'
import { readText } from './input.ts'
import { isRelatedSort, parseSort, type SortField } from './sort.ts'
import { parseWhere } from './where.ts'

/** Some of a collection's records, in an order. Pages, exports, searches and child lists all start from one. */
export interface Selection {
  collection: QueryCollection
  filter: Filter
  sort: SortField[]
  /** Of the records that share a value of this field, only the first in the order is kept. A null is shared by none. */
  distinct?: QueryField
}

/** Whether a record's place depends on other records, so that all must be read to find the first. */
export function hasComputedOrder({ sort, distinct }: Selection): boolean {
  return distinct !== undefined || sort.some(isRelatedSort)
}

export function parseSelection(
  request: Partial<Record<'where' | 'sort' | 'distinct', unknown>>,
  collection: QueryCollection,
  collections: readonly QueryCollection[],
): Selection {
  const filter = parseWhere(request.where, collection, collections)
  const distinct = readText(request.distinct ?? '', 'distinct').trim()
  return {
    collection,
    filter,
    sort: parseSort(request.sort, filter, collection, collections),
    distinct: distinct
      ? checkScalar(findFieldPath(collection, collections, distinct, 'distinct'), 'distinct')
      : undefined,
  }
}
