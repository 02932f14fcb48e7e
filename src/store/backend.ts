import type { CompiledQuery, Expression, SqlBool } from 'kysely'
import type { Db } from './tables.ts'

export type DbEngine = 'sqlite' | 'postgres'

export type SqlValue = string | number | null

/**
 * What changed. A signal is only a hint to look at the store again: it carries no data, and may be lost.
 * `crawls` is for a crawl that starts or ends, and `crawl <id>` for any change to one.
 */
export type Topic =
  'catalog' | 'crawls' | `crawl ${number}` | 'records' | 'index' | 'webhooks' | 'batches' | 'matches'

export interface QueryOptions {
  /** Stops the statement in the database. */
  signal: AbortSignal
  /** Reading ends with the row that passes this. */
  maxBytes?: number
  /** Called once the statement has a connection. */
  started?: () => void
}

export interface QueryRows<Row = unknown> {
  rows: Row[]
  /** Whether further rows were left unread, because of `maxBytes`. */
  isCut: boolean
}

/** Work that the database needs now and then, and that only succeeds while no long statement runs. */
export interface Maintenance {
  isDue(): boolean
  run(): Promise<void>
}

/** Everything that differs between the two databases, apart from reading inside a record's fields. */
export interface Backend {
  engine: DbEngine
  /** For short reads, which never wait for a write or for a query. */
  db: Db
  /** Runs a statement that may take long, on connections that serve nothing else. */
  runQuery(query: CompiledQuery, options: QueryOptions): Promise<QueryRows>
  maintenance?: Maintenance
  /** One writer at a time across all threads and processes, so sequences rise in commit order. */
  transaction<T>(work: (db: Db) => Promise<T>): Promise<T>
  /**
   * Runs a statement that creates or drops an index, in a way that keeps no write waiting. Tells whether it
   * was done: it gives way to writes where it must, and to `signal`.
   */
  alterIndex(query: CompiledQuery, signal: AbortSignal): Promise<boolean>
  /** Runs `<head> values (...), ... <tail>` for any number of rows. */
  executeRows(db: Db, head: string, tail: string, rows: SqlValue[][]): Promise<void>
  /** `column in (...)` with one parameter, however many values there are. */
  isIn(column: string, values: readonly (string | number)[]): Expression<SqlBool>
  /** Tells the other threads or processes. */
  broadcast(topic: Topic): void
  close(): Promise<void>
}
