// A scoped key sees a collection as if it held only the records that pass the key's filter, which is its `scope`.
import type { QueryCollection } from './fields.ts'
import { allOf, type Filter, listLeaves, MATCH_ALL } from './filter.ts'

/** Whether some of its records may be hidden from the caller. */
export function isFiltered(scope: Filter | undefined): scope is Filter {
  return scope !== undefined && scope !== MATCH_ALL
}

/** The records that pass a filter and that the caller may see. Every read of a collection needs it. */
export function withinScope({ scope }: QueryCollection, filter: Filter = MATCH_ALL): Filter {
  if (!isFiltered(scope)) return filter
  return filter === MATCH_ALL ? scope : allOf([filter, scope])
}

/** The children that a query is about: those that pass any `some` of its own on their collection, or else all. */
export function findChildFilter(filter: Filter, parent: QueryCollection, child: QueryCollection): Filter {
  const ofScope = listLeaves(withinScope(parent))
  const parts = listLeaves(filter).flatMap((leaf) =>
    leaf.kind === 'some' && leaf.collection === child.name && !ofScope.includes(leaf) ? [leaf.filter] : [],
  )
  return parts.length > 1 ? { kind: 'or', parts } : (parts[0] ?? withinScope(child))
}
