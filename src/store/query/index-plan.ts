import { hash } from 'node:crypto'
import { uniq } from 'es-toolkit'
import { sql } from 'kysely'
import type { QueryField } from '../../query/fields.ts'
import { type Condition, type Filter, listConjuncts, listLeaves } from '../../query/filter.ts'
import type { SortField } from '../../query/sort.ts'
import type { Dialect, Sql } from './dialect.ts'

const MAX_TESTED_COLUMNS = 2

/** An index for a kind of query. */
export interface IndexPlan {
  collection: string
  /** It starts with the parent's id, to find the children of one record. */
  byParent: boolean
  equal: QueryField[]
  sort: SortField[]
  /** They come after the order, and spare a look at the row. */
  tested: QueryField[]
  /** It ends with the record's id, by which its children are found. */
  withId: boolean
  /** The same for all queries of the kind, whatever values they test for. */
  digest: number
}

export function planIndex(
  collection: string,
  filter: Filter,
  sort: SortField[],
  byParent = false,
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
  const withId = listLeaves(filter).some(({ kind }) => kind === 'some' || kind === 'none')
  const described = JSON.stringify(
    [
      collection,
      equal,
      sort,
      tested,
      ...(byParent ? ['_parent'] : []),
      ...(withId ? ['_id'] : []),
      ...tested.flatMap(({ conversion, currencies }) => (conversion ? JSON.stringify(currencies) : [])),
    ],
    ['name', 'type', 'field', 'descending'],
  )
  const digest = Number.parseInt(hash('md5', described).slice(0, 7), 16)
  return { collection, byParent, equal, sort, tested, withId, digest }
}

/**
 * True of every record. An index is partial on it, so only the queries that repeat it can use that index. SQLite
 * would otherwise scan through it for any query, and read the table at random, five times as slowly.
 */
export function indexPredicateSql(dialect: Dialect, { digest }: IndexPlan): Sql {
  return sql`${dialect.indexStopCheck} and num <> ${sql.lit(-1 - digest)}`
}
