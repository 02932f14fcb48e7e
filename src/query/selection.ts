import type { QueryCollection } from './fields.ts'
import type { Filter } from './filter.ts'
import { parseSort, type SortField } from './sort.ts'
import { parseWhere } from './where.ts'

/** Some of a collection's records, in an order. Pages, exports, searches and child lists all start from one. */
export interface Selection {
  collection: QueryCollection
  filter: Filter
  sort: SortField[]
}

export function parseSelection(
  { where, sort }: { where?: unknown; sort?: unknown },
  collection: QueryCollection,
  collections: readonly QueryCollection[],
): Selection {
  return { collection, filter: parseWhere(where, collection, collections), sort: parseSort(sort, collection) }
}
