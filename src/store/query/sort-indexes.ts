import { uniqBy } from 'es-toolkit'
import { sql } from 'kysely'
import { PARENT_FIELD, type QueryField } from '../../query/fields.ts'
import { type Filter, listLeaves, type RelationFilter } from '../../query/filter.ts'
import { usesChildren } from '../../query/search.ts'
import { hasComputedOrder, type Selection } from '../../query/selection.ts'
import type { Job } from '../../threads/job.ts'
import type { Store } from '../store.ts'
import { dialects, type Sql } from './dialect.ts'
import { currencySql, storedSql } from './field-sql.ts'
import { indexedSql, indexScopeSql } from './filter-sql.ts'
import { type IndexPlan, planRelationIndex, planSelectionIndex } from './index-plan.ts'
import { buildOrder, orderSql } from './order.ts'
import { select } from './rows.ts'
import { hasLiveRecords } from './selection.ts'

/** When a query is worth an index. One across collections reads many rows for each that it returns, and so gains more. */
const PLAIN = { slowMs: 50, minRecords: 50_000 }
const RELATIONAL = { slowMs: 10, minRecords: 10_000 }
// Each index slows the writes to its collection.
const MAX_INDEXES = 12
const MAX_RELATION_INDEXES = 2
const MAX_CARRIED_COLUMNS = 6
const REPLACE_AFTER_MS = 10 * 60_000
const PREFIX = 'records_for_'

/** Oldest first, as each name holds its creation time. */
async function listIndexNames(store: Store): Promise<string[]> {
  const all =
    store.engine === 'sqlite'
      ? sql`sqlite_schema`
      : sql`(select indexname as name from pg_indexes where schemaname = current_schema()) as indexes`
  const rows = await select<{ name: string }>(
    store,
    sql`select name from ${all} where name like ${`${PREFIX}%`} order by name`,
  )
  return rows.map(({ name }) => name)
}

function alterIndex(store: Store, verb: 'create' | 'drop', rest: Sql): Promise<boolean> {
  return store.alterIndex(
    sql`${sql.raw(verb)} index ${sql.raw(store.engine === 'postgres' ? 'concurrently' : '')} ${rest}`,
  )
}

/** A build that failed or was stopped leaves PostgreSQL an index that slows writes and serves no query. */
async function dropUnfinishedIndexes(store: Store): Promise<void> {
  if (store.engine !== 'postgres') return
  const unfinished = await select<{ name: string }>(
    store,
    sql`select relname as name from pg_index join pg_class on pg_class.oid = indexrelid
      where indrelid = 'records'::regclass and not indisvalid and relname like ${`${PREFIX}%`}
        and indexrelid not in (select index_relid from pg_stat_progress_create_index where index_relid is not null)`,
  )
  for (const { name } of unfinished) await alterIndex(store, 'drop', sql`if exists ${sql.id(name)}`)
}

/** A selection, or a search with its facets. */
type IndexedQuery = Selection & { facets?: QueryField[] }

/**
 * `carried` is what the query reads of each match. SQLite then needs no look at the row, while PostgreSQL never reads
 * an expression from an index. Other queries of the kind share the index, whatever they read.
 */
function listColumns(store: Store, plan: IndexPlan, carried: QueryField[]): Sql[] {
  const { role, equal, byParent, sort, tested, withId } = plan
  const dialect = dialects[store.engine]
  const extra = uniqBy(store.engine === 'sqlite' ? carried : [], ({ name }) => name)
    .filter((field) => !field.list && !field.ofParent && !tested.some(({ name }) => name === field.name))
    .slice(0, MAX_CARRIED_COLUMNS)
  return [
    ...(role === 'children' ? [] : [sql`collection`]),
    // They come before the parent's id, so that the children which one query reads lie together.
    ...equal.map((field) => indexedSql(dialect, field)),
    byParent ? sql`parent_id` : orderSql(buildOrder(store, sort)),
    ...tested.map((field) => indexedSql(dialect, field)),
    ...(withId ? [sql`id`] : []),
    ...extra.map((field) => storedSql(dialect, field)),
    // Rates change, so the index holds what they are applied to.
    ...[...tested, ...extra].flatMap((field) => (field.conversion ? currencySql(dialect, field) : [])),
  ]
}

async function ensureIndex(
  store: Store,
  plan: IndexPlan,
  carried: QueryField[],
  minRecords: number,
): Promise<void> {
  const { collection, role, equal, byParent, sort, tested, digest } = plan
  const findsByParent = byParent && (role === 'own' || carried.length > 0)
  if (equal.length + sort.length + tested.length === 0 && !findsByParent) return
  await dropUnfinishedIndexes(store)
  const names = await listIndexNames(store)
  if (names.some((name) => name.endsWith(`_${digest}`))) return
  if (!(await hasLiveRecords(store, collection, minRecords))) return

  if (names.length >= MAX_INDEXES) {
    const newest = Number.parseInt(names.at(-1)?.slice(PREFIX.length) ?? '', 10)
    if (Date.now() - newest < REPLACE_AFTER_MS) return
    if (!(await alterIndex(store, 'drop', sql`if exists ${sql.id(names[0] as string)}`))) return
  }
  const name = sql.id(`${PREFIX}${Date.now()}_${digest}`)
  const columns = sql.join(listColumns(store, plan, carried))
  await alterIndex(
    store,
    'create',
    sql`${name} on records (${columns}) where ${indexScopeSql(dialects[store.engine], plan)}`,
  )
}

function listRelations(filter: Filter): RelationFilter[] {
  return listLeaves(filter).flatMap((leaf) => ('field' in leaf ? [] : [leaf, ...listRelations(leaf.filter)]))
}

/** The related records that a query reads. Those that it sorts by come first, with that field. */
function planRelations({ filter, sort }: Selection): { plan: IndexPlan; carried: QueryField[] }[] {
  const sorted = sort.flatMap(({ field, children }) =>
    children ? { plan: planRelationIndex({ kind: 'some', ...children }), carried: [field] } : [],
  )
  const tested = listRelations(filter).map((relation) => ({ plan: planRelationIndex(relation), carried: [] }))
  return uniqBy([...sorted, ...tested], ({ plan }) => plan.digest)
}

function listCarried(query: IndexedQuery): QueryField[] {
  const { filter, sort, distinct, facets = [] } = query
  const sorted = hasComputedOrder(query) ? sort.flatMap(({ field, children }) => (children ? [] : field)) : []
  const testsParent = listLeaves(filter).some(({ kind }) => kind === 'parent')
  return [
    ...(testsParent && !hasComputedOrder(query) ? [PARENT_FIELD] : []),
    ...sorted,
    ...(distinct ? [distinct] : []),
    ...facets,
  ]
}

/** Gives each large collection that a kind of query reads an index, whatever the values that it tests for. */
export async function ensureIndexFor(store: Store, query: IndexedQuery, minRecords: number): Promise<void> {
  await ensureIndex(store, planSelectionIndex(query), listCarried(query), minRecords)
  for (const { plan, carried } of planRelations(query).slice(0, MAX_RELATION_INDEXES))
    await ensureIndex(store, plan, carried, minRecords)
}

/** Runs a query, and if it was slow builds its indexes in the background. */
export type AutoIndexer = <Result>(
  job: Job,
  selection: IndexedQuery,
  query: () => Promise<Result>,
) => Promise<Result>

export function createAutoIndexer(store: Store, report: (error: unknown) => void): AutoIndexer {
  let isBusy = false
  return async (job, selection, query) => {
    const spentBefore = job.spentMs
    try {
      return await query()
    } finally {
      // A query that passed its deadline needs the index most.
      const isAcross = listRelations(selection.filter).length > 0 || usesChildren(selection)
      const { slowMs, minRecords } = isAcross ? RELATIONAL : PLAIN
      if (!isBusy && job.spentMs - spentBefore >= slowMs) {
        isBusy = true
        void ensureIndexFor(store, selection, minRecords)
          .catch(report)
          .then(() => {
            isBusy = false
          })
      }
    }
  }
}
