import { hash } from 'node:crypto'
import { uniq } from 'es-toolkit'
import { sql } from 'kysely'
import type { QueryField } from '../../query/fields.ts'
import {
  type Condition,
  type Filter,
  listConjuncts,
  listLeaves,
  type RelationFilter,
} from '../../query/filter.ts'
import { hasComputedOrder, type Selection } from '../../query/selection.ts'
import type { SortField } from '../../query/sort.ts'
import type { Dialect, Sql } from './dialect.ts'

const MAX_TESTED_COLUMNS = 2

/** An index for a kind of query. Its columns are in the order of these properties. */
export interface IndexPlan {
  collection: string
  /** It finds the query's own records, or the children or parents that the query tests. */
  role: 'own' | 'children' | 'parents'
  equal: QueryField[]
  /** It has the parent's id, to find the children of given records. */
  byParent: boolean
  sort: SortField[]
  /** They spare a look at the row. */
  tested: QueryField[]
  /** It has the record's id, by which its children are found. */
  withId: boolean
  /** The same for all queries of the kind, whatever values they test for. */
  digest: number
}

function planIndex(
  { collection, role, byParent, sort }: Pick<IndexPlan, 'collection' | 'role' | 'byParent' | 'sort'>,
  filter: Filter,
): IndexPlan {
  const tests = listConjuncts(filter)
    .filter(
      (part): part is Condition => 'field' in part && !part.field.list && part.field.name !== '_meta.url',
    )
    .sort((a, b) => (a.field.name < b.field.name ? -1 : 1))
  const isEquality = (test: Condition): boolean =>
    test.kind === 'in' && test.values.length === 1 && !test.field.conversion
  const distinctFields = (some: Condition[]): QueryField[] =>
    uniq(some.map((test) => test.field)).slice(0, MAX_TESTED_COLUMNS)
  const equal = distinctFields(tests.filter(isEquality))
  const tested = distinctFields(tests.filter((test) => !isEquality(test)))
  const withId =
    role === 'parents' || listLeaves(filter).some(({ kind }) => kind === 'some' || kind === 'none')
  const described = JSON.stringify(
    [
      collection,
      equal,
      sort,
      tested,
      ...(role === 'own' ? [] : [role]),
      ...(byParent ? ['_parent'] : []),
      ...(withId ? ['_id'] : []),
      ...tested.flatMap(({ conversion, currencies }) => (conversion ? JSON.stringify(currencies) : [])),
    ],
    ['name', 'type', 'field', 'descending'],
  )
  const digest = Number.parseInt(hash('md5', described).slice(0, 7), 16)
  return { collection, role, equal, byParent, sort, tested, withId, digest }
}

/** Where all the records of a selection are read, their order in the index is of no use, but their parents' ids are. */
export function planSelectionIndex(selection: Selection): IndexPlan {
  const { collection, filter, sort } = selection
  const readsAll = hasComputedOrder(selection)
  const byParent = readsAll && listConjuncts(filter).some(({ kind }) => kind === 'parent')
  return planIndex({ collection: collection.name, role: 'own', byParent, sort: readsAll ? [] : sort }, filter)
}

export function planRelationIndex({ kind, collection, filter }: RelationFilter): IndexPlan {
  const byParent = kind !== 'parent'
  return planIndex({ collection, role: byParent ? 'children' : 'parents', byParent, sort: [] }, filter)
}

/**
 * True of every record. An index is partial on it, so only the queries that repeat it can use that index. SQLite
 * would otherwise scan through it for any query, and read the table at random, five times as slowly.
 */
export function indexPredicateSql(dialect: Dialect, { digest }: IndexPlan): Sql {
  return sql`${dialect.indexStopCheck} and num <> ${sql.lit(-1 - digest)}`
}
