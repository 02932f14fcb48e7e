import { addAbortListener } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { type CompiledQuery, sql } from 'kysely'
import { AsyncEvent } from '../../threads/async-event.ts'
import type { Backend, QueryOptions, QueryRows } from '../backend.ts'
import { RowCollector } from '../row-collector.ts'
import type { Db } from '../tables.ts'
import type { Connection, Pool } from './server.ts'

/** PostgreSQL ignores a cancel that comes before the statement has begun. */
const CANCEL_AGAIN_MS = 100
const QUERY_CANCELED = '57014'

function isCancel(error: unknown): boolean {
  return (error as { code?: string }).code === QUERY_CANCELED
}

/**
 * Runs statements on the connections of `pool`, and stops one when its signal is aborted or its rows pass their
 * size. The cancel is sent through `db`, which no long statement can fill.
 */
export function createQueryRunner(pool: Pool, db: Db): Pick<Backend, 'runQuery' | 'alterIndex'> {
  async function read(
    connection: Connection,
    query: CompiledQuery,
    options: QueryOptions,
  ): Promise<QueryRows> {
    const { signal, maxBytes, started } = options
    signal.throwIfAborted()
    started?.()

    const collector = new RowCollector(maxBytes)
    const stop = new AsyncEvent()
    const listening = addAbortListener(signal, stop.notify)
    const reading = connection.query(query.sql, [...query.parameters], (row) => {
      if (!collector.add(row)) stop.notify()
    })
    let hasEnded = false
    const ended = Promise.allSettled([reading]).then(() => {
      hasEnded = true
      stop.notify()
    })
    await stop.wait(2 ** 31 - 1)
    listening[Symbol.dispose]()
    // The connection is held until the last cancel has been sent, or that could hit the next statement.
    while (!hasEnded) {
      await sql`select pg_cancel_backend(${connection.pid})`.execute(db)
      await Promise.race([ended, sleep(CANCEL_AGAIN_MS)])
    }
    try {
      await reading
    } catch (error) {
      if (!collector.isCut || !isCancel(error)) throw error
    }
    return { rows: collector.rows, isCut: collector.isCut }
  }

  async function runQuery(query: CompiledQuery, options: QueryOptions): Promise<QueryRows> {
    const connection = await pool.connect()
    try {
      const rows = await read(connection, query, options)
      connection.release()
      return rows
    } catch (error) {
      // After any other failure the connection may be broken, or still be running the statement.
      connection.release(error !== options.signal.reason && !isCancel(error))
      throw error
    }
  }

  return {
    runQuery,
    async alterIndex(query, signal) {
      try {
        await runQuery(query, { signal })
        return true
      } catch (error) {
        if (signal.aborted) return false
        throw error
      }
    },
  }
}
