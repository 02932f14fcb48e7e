import { hash } from 'node:crypto'
import { uniq } from 'es-toolkit'
import { sql } from 'kysely'
import type { QueryField } from '../../query/fields.ts'
import { type Condition, listConjuncts } from '../../query/filter.ts'
import type { Selection } from '../../query/selection.ts'
import type { DbContext, Store } from '../store.ts'
import { dialects, type Sql } from './dialect.ts'
import { orderSql } from './field-sql.ts'
import { indexedSql, liveSql } from './filter-sql.ts'
import { select } from './rows.ts'
import { buildOrder } from './selection.ts'

const SLOW_MS = 50
const LARGE_COLLECTION = 50_000
// Each index slows the writes to its collection.
const MAX_INDEXES = 12
const REPLACE_AFTER_MS = 10 * 60_000
const MAX_TESTED_COLUMNS = 2
const PREFIX = 'records_for_'

/** What an index for a kind of query holds, besides its order. */
interface IndexPlan {
  equal: QueryField[]
  /** They come after the order, and spare a look at the row. */
  tested: QueryField[]
  /** The same for all queries of the kind, whatever values they test for. */
  digest: number
}

function planIndex({ collection, filter, sort }: Selection): IndexPlan {
  const tests = listConjuncts(filter)
    .filter(
      (part): part is Condition => 'field' in part && !part.field.list && part.field.name !== '_meta.url',
    )
    .sort((a, b) => (a.field.name < b.field.name ? -1 : 1))
  const isEquality = (test: Condition): boolean => test.kind === 'in' && test.values.length === 1
  const distinctFields = (some: Condition[]): QueryField[] =>
    uniq(some.map((test) => test.field)).slice(0, MAX_TESTED_COLUMNS)
  const equal = distinctFields(tests.filter(isEquality))
  const tested = distinctFields(tests.filter((test) => !isEquality(test)))
  const described = JSON.stringify(
    [collection.name, equal, sort, tested],
    ['name', 'type', 'field', 'descending'],
  )
  return { equal, tested, digest: Number.parseInt(hash('md5', described).slice(0, 7), 16) }
}

/**
 * True of every record. An index is partial on it, so only the queries that repeat it can use that index. SQLite
 * would otherwise scan through it for any query, and read the table at random, five times as slowly.
 */
export function indexPredicateSql({ engine }: DbContext, selection: Selection): Sql {
  return sql`${dialects[engine].indexStopCheck} and num <> ${sql.lit(-1 - planIndex(selection).digest)}`
}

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

/** Gives a large collection an index for a kind of query, whatever the values that it tests for. */
export async function ensureIndexFor(store: Store, selection: Selection, minRecords: number): Promise<void> {
  const { equal, tested, digest } = planIndex(selection)
  if (equal.length + selection.sort.length + tested.length === 0) return
  await dropUnfinishedIndexes(store)
  const names = await listIndexNames(store)
  if (names.some((name) => name.endsWith(`_${digest}`))) return
  const live = liveSql(selection.collection.name)
  const beyond = await select(
    store,
    sql`select 1 from records where ${live} limit 1 offset ${minRecords - 1}`,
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
    sql`collection`,
    ...toColumns(equal),
    orderSql(buildOrder(store, selection.sort)),
    ...toColumns(tested),
  ])
  await alterIndex(
    store,
    'create',
    sql`${name} on records (${columns}) where ${live} and ${indexPredicateSql(store, selection)}`,
  )
}

/** Gives the function to call after each query. It builds an index for a slow one in the background. */
export function createAutoIndexer(
  store: Store,
  report: (error: unknown) => void,
): (selection: Selection, spentMs: number) => void {
  let isBusy = false
  return (selection, spentMs) => {
    if (isBusy || spentMs < SLOW_MS) return
    isBusy = true
    void ensureIndexFor(store, selection, LARGE_COLLECTION)
      .catch(report)
      .then(() => {
        isBusy = false
      })
  }
}
