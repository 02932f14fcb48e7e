import { EventEmitter } from 'node:events'
import { join } from 'node:path'
import type { Expression, RawBuilder, SqlBool } from 'kysely'
import type { Logger } from 'pino'
import { createLog } from '../log.ts'
import { Job } from '../threads/job.ts'
import type { Backend, DbEngine, QueryRows, SqlValue, Topic } from './backend.ts'
import { migrate } from './migrations/migrate.ts'
import { createQueryContexts } from './query-context.ts'
import { openSqlite } from './sqlite/backend.ts'
import type { CounterName, Db, Tables } from './tables.ts'

export interface StoreLocation {
  dataFolder: string
  /** A PostgreSQL URL. Without one, the store is SQLite in the data folder. */
  databaseUrl?: string
}

/** What a query needs, inside a transaction or outside one. */
export interface DbContext {
  engine: DbEngine
  db: Db
  isIn(column: string, values: readonly (string | number)[]): Expression<SqlBool>
}

export interface WriteContext extends DbContext {
  /** Inserts many rows at far less cost than the query builder. `tail` is an `on conflict` clause. */
  insertRows<Name extends keyof Tables>(
    table: Name,
    columns: readonly (keyof Tables[Name] & string)[],
    rows: SqlValue[][],
    tail?: string,
  ): Promise<void>
  /** Raises a counter, and gives the first of the numbers thus reserved. */
  reserve(counter: CounterName, count?: number): Promise<number>
  /** Sent once the transaction has committed. */
  signal(topic: Topic): void
}

export interface QueryContext extends DbContext {
  /** Reads rows until they pass `maxBytes`, so at least one if there is any. */
  selectWithin<Row>(query: RawBuilder<unknown>, maxBytes: number): Promise<QueryRows<Row>>
}

/** Its own `db` is for short reads. Whatever a caller can make slow goes through `readerFor`. */
export interface Store extends QueryContext {
  /** A reader whose statements take turns with those of other jobs, and are stopped when the job is. */
  readerFor(job: Job): QueryContext
  /** Tells whether it was done: it gives way to writes where it must, and to `close`. */
  alterIndex(statement: RawBuilder<unknown>): Promise<boolean>
  write<T>(work: (writer: WriteContext) => Promise<T>): Promise<T>
  counter(name: CounterName): Promise<number>
  /** Hears this and every other thread and process. Returns the way to stop listening. */
  on(topic: Topic, listener: () => void): () => void
  close(): Promise<void>
}

export function sqliteFilePath(dataFolder: string): string {
  return join(dataFolder, 'gleanery.sqlite')
}

/** An `on conflict` clause that overwrites the given columns. */
export function upsertClause(key: string, columns: readonly string[]): string {
  return `on conflict (${key}) do update set ${columns.map((name) => `${name} = excluded.${name}`).join(', ')}`
}

function createWriteContext(backend: Backend, db: Db, topics: Set<Topic>): WriteContext {
  return {
    engine: backend.engine,
    db,
    isIn: backend.isIn,
    async insertRows(table, columns, rows, tail = '') {
      if (rows.length > 0)
        await backend.executeRows(db, `insert into ${table} (${columns.join(', ')})`, tail, rows)
    },
    async reserve(counter, count = 1) {
      const { value } = await db
        .updateTable('counters')
        .set((row) => ({ value: row('value', '+', count) }))
        .where('name', '=', counter)
        .returning('value')
        .executeTakeFirstOrThrow()
      return value - count + 1
    },
    signal: (topic) => topics.add(topic),
  }
}

/** Opens the store and brings it to the current format. `readers` is how many SQLite reads may run at once. */
export async function openStore(
  { dataFolder, databaseUrl }: StoreLocation,
  readers = 3,
  log: Logger = createLog('warn'),
): Promise<Store> {
  const events = new EventEmitter().setMaxListeners(0)
  const receive = (topic: Topic): void => void events.emit(topic)
  const backend = databaseUrl
    ? await (await import('./postgres/backend.ts')).openPostgres(databaseUrl, receive, log)
    : openSqlite(sqliteFilePath(dataFolder), readers, receive)
  try {
    await backend.transaction((db) => migrate(db, backend.engine))
  } catch (error) {
    await backend.close()
    throw error
  }

  const { engine, db, isIn } = backend
  const closing = new AbortController()
  const readerFor = createQueryContexts(backend, closing.signal)
  return {
    engine,
    db,
    isIn,
    readerFor,
    selectWithin: (query, maxBytes) => readerFor(new Job()).selectWithin(query, maxBytes),
    alterIndex: (statement) => backend.alterIndex(statement.compile(db), closing.signal),
    close() {
      closing.abort()
      return backend.close()
    },
    async write(work) {
      const topics = new Set<Topic>()
      const result = await backend.transaction((transaction) =>
        work(createWriteContext(backend, transaction, topics)),
      )
      for (const topic of topics) {
        receive(topic)
        backend.broadcast(topic)
      }
      return result
    },
    async counter(name) {
      return (
        await db.selectFrom('counters').select('value').where('name', '=', name).executeTakeFirstOrThrow()
      ).value
    },
    on(topic, listener) {
      events.on(topic, listener)
      return () => events.off(topic, listener)
    },
  }
}
