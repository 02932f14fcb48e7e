import { hash } from 'node:crypto'
import { sql } from 'kysely'
import type { Store } from '../store.ts'
import { dialects, type Sql } from './dialect.ts'
import { orderSql } from './field-sql.ts'
import { indexedSql, liveSql } from './filter-sql.ts'
import { select } from './rows.ts'
import { countWhere, orderOf, type Selection } from './selection.ts'
import { conjunctsOf, type Test } from './where.ts'

const SLOW_MS = 50
const LARGE_COLLECTION = 50_000
// Each index slows the writes to its collection, and in SQLite they wait while it is built.
const MOST_INDEXES = 12
const REPLACE_AFTER_MS = 10 * 60_000
const MOST_TESTED_COLUMNS = 2
const PREFIX = 'records_for_'

/** The fields that must equal a value, then the order, then other tested fields, which spare a look at the row. */
function columnsFor(store: Store, { filter, sort }: Selection): Sql | undefined {
  const tests = conjunctsOf(filter)
    .filter((part): part is Test => 'field' in part && !part.field.list && part.field.name !== '_meta.url')
    .sort((a, b) => a.field.name.localeCompare(b.field.name))
  if (tests.length + sort.length === 0) return undefined
  const isEquality = (test: Test): boolean => test.kind === 'in' && test.values.length === 1
  const columnsOf = (some: Test[]): Sql[] =>
    [...new Set(some.map((test) => test.field))]
      .slice(0, MOST_TESTED_COLUMNS)
      .map((field) => indexedSql(dialects[store.engine], field))
  return sql.join([
    sql`collection`,
    ...columnsOf(tests.filter(isEquality)),
    orderSql(orderOf(store, sort)),
    ...columnsOf(tests.filter((test) => !isEquality(test))),
  ])
}

/** Oldest first, as a name holds the time of its making. */
async function indexNames(store: Store): Promise<string[]> {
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

async function alterIndex(store: Store, verb: 'create' | 'drop', rest: Sql): Promise<void> {
  if (store.engine === 'sqlite')
    await store.write(({ db }) => sql`${sql.raw(verb)} index ${rest}`.execute(db))
  else await sql`${sql.raw(verb)} index concurrently ${rest}`.execute(store.db)
}

/** Gives a large collection an index for a kind of query, whatever the values that it tests for. */
export async function ensureIndexFor(
  store: Store,
  selection: Selection,
  leastRecords: number,
): Promise<void> {
  const columns = columnsFor(store, selection)
  if (!columns) return
  const live = liveSql(selection.collection.name)
  const definition = sql`on records (${columns}) where ${live}`
  const digest = hash('md5', definition.compile(store.db).sql).slice(0, 16)
  const names = await indexNames(store)
  if (names.some((name) => name.endsWith(digest))) return
  if ((await countWhere(store, live)) < leastRecords) return

  if (names.length >= MOST_INDEXES) {
    const newest = Number.parseInt(names.at(-1)?.slice(PREFIX.length) ?? '', 10)
    if (Date.now() - newest < REPLACE_AFTER_MS) return
    await alterIndex(store, 'drop', sql`if exists ${sql.id(names[0] as string)}`)
  }
  const name = sql.id(`${PREFIX}${Date.now()}_${digest}`)
  try {
    await alterIndex(store, 'create', sql`${name} ${definition}`)
  } catch (error) {
    // PostgreSQL leaves an unfinished index behind.
    await alterIndex(store, 'drop', sql`if exists ${name}`)
    throw error
  }
}

/** Gives a function that times a query and, if it was slow, makes an index for it in the background. */
export function indexMaker(
  store: Store,
  report: (error: unknown) => void,
): <Result>(selection: Selection, query: Promise<Result>) => Promise<Result> {
  let isBusy = false
  return async (selection, query) => {
    const startedAt = performance.now()
    const result = await query
    if (!isBusy && performance.now() - startedAt > SLOW_MS) {
      isBusy = true
      void ensureIndexFor(store, selection, LARGE_COLLECTION)
        .catch(report)
        .then(() => {
          isBusy = false
        })
    }
    return result
  }
}
