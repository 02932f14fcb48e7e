import type { Expression, SqlBool } from 'kysely'
import type { Db } from './tables.ts'

export type Engine = 'sqlite' | 'postgres'

export type Cell = string | number | null

/**
 * What changed. A signal is only a hint to look at the store again: it carries no data, and may be lost.
 * `crawls` is for a crawl that starts or ends, and `crawl <id>` for any change to one.
 */
export type Topic = 'catalog' | 'crawls' | `crawl ${number}` | 'records' | 'index' | 'webhooks' | 'batches'

/** Everything that differs between the two databases, apart from reading inside a record's fields. */
export interface Backend {
  engine: Engine
  /** For reads, which never wait for a write. */
  db: Db
  /** One writer at a time across all threads and processes, so sequences rise in commit order. */
  transact<T>(work: (db: Db) => Promise<T>): Promise<T>
  /** Runs `<head> values (...), ... <tail>` for any number of rows. */
  executeRows(db: Db, head: string, tail: string, rows: Cell[][]): Promise<void>
  /** `column in (...)` with one parameter, however many values there are. */
  isIn(column: string, values: readonly (string | number)[]): Expression<SqlBool>
  /** Tells the other threads or processes. */
  broadcast(topic: Topic): void
  close(): Promise<void>
}
