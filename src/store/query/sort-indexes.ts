import { sql } from 'kysely'
import type { QueryField } from '../../query/fields.ts'
import { listChildFilters } from '../../query/filter.ts'
import type { Selection } from '../../query/selection.ts'
import type { Job } from '../../threads/job.ts'
import type { Store } from '../store.ts'
import { dialects, type Sql } from './dialect.ts'
import { currencySql } from './field-sql.ts'
import { indexedSql, indexScopeSql, liveSql } from './filter-sql.ts'
import { type IndexPlan, planIndex } from './index-plan.ts'
import { buildOrder, orderSql } from './order.ts'
import { select } from './rows.ts'
import { planSelectionIndex } from './selection.ts'

/** When a query is worth an index. One by children reads many rows for each that it returns, and so gains more. */
const PLAIN = { slowMs: 50, minRecords: 50_000 }
const WITH_CHILDREN = { slowMs: 10, minRecords: 10_000 }
// Each index slows the writes to its collection.
const MAX_INDEXES = 12
const MAX_CHILD_INDEXES = 2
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

async function ensureIndex(store: Store, plan: IndexPlan, minRecords: number): Promise<void> {
  const { collection, byParent, equal, sort, tested, withId, digest } = plan
  if (equal.length + sort.length + tested.length === 0) return
  await dropUnfinishedIndexes(store)
  const names = await listIndexNames(store)
  if (names.some((name) => name.endsWith(`_${digest}`))) return
  const beyond = await select(
    store,
    sql`select 1 from records where ${liveSql(collection)} limit 1 offset ${minRecords - 1}`,
  )
  if (beyond.length === 0) return

  if (names.length >= MAX_INDEXES) {
    const newest = Number.parseInt(names.at(-1)?.slice(PREFIX.length) ?? '', 10)
    if (Date.now() - newest < REPLACE_AFTER_MS) return
    if (!(await alterIndex(store, 'drop', sql`if exists ${sql.id(names[0] as string)}`))) return
  }
  const name = sql.id(`${PREFIX}${Date.now()}_${digest}`)
  const toColumns = (fields: QueryField[]): Sql[] =>
    fields.map((field) => indexedSql(dialects[store.engine], field))
  const columns = sql.join([
    byParent ? sql`parent_id` : sql`collection`,
    ...toColumns(equal),
    ...(byParent ? [] : [orderSql(buildOrder(store, sort))]),
    ...toColumns(tested),
    // Rates change, so the index holds what they are applied to.
    ...tested.flatMap((field) => (field.conversion ? currencySql(dialects[store.engine], field) : [])),
    ...(withId ? [sql`id`] : []),
  ])
  await alterIndex(
    store,
    'create',
    sql`${name} on records (${columns}) where ${indexScopeSql(dialects[store.engine], plan)}`,
  )
}

/** Gives each large collection that a kind of query reads an index, whatever the values that it tests for. */
export async function ensureIndexFor(store: Store, selection: Selection, minRecords: number): Promise<void> {
  await ensureIndex(store, planSelectionIndex(selection), minRecords)
  for (const { collection, filter } of listChildFilters(selection.filter).slice(0, MAX_CHILD_INDEXES))
    await ensureIndex(store, planIndex(collection, filter, [], true), minRecords)
}

/** Runs a query, and if it was slow builds its indexes in the background. */
export type AutoIndexer = <Result>(
  job: Job,
  selection: Selection,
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
      const { slowMs, minRecords } = listChildFilters(selection.filter).length > 0 ? WITH_CHILDREN : PLAIN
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
