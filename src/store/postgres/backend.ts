import {
  CompiledQuery,
  Kysely,
  PostgresDialect,
  type PostgresPool,
  type PostgresPoolClient,
  sql,
} from 'kysely'
import pg from 'pg'
import { GleaneryError, messageOf } from '../../errors.ts'
import type { Backend, Topic } from '../backend.ts'
import { isOutage } from '../outage.ts'
import type { Db } from '../tables.ts'
import { keepConnected } from './keep-connected.ts'

const WRITE_LOCK = 0x676c_0001
const MOST_PARAMETERS = 30_000
const DISK_FULL = '53100'

// Values arrive as they do from SQLite: counts as numbers and JSON as text.
const types = new pg.TypeOverrides()
types.setTypeParser(pg.types.builtins.INT8, Number)
types.setTypeParser(pg.types.builtins.NUMERIC, Number)
types.setTypeParser(pg.types.builtins.JSONB, String)

function rethrowExplained(error: unknown): never {
  const message = `PostgreSQL: ${messageOf(error)}`
  if (isOutage(error)) throw new GleaneryError('unavailable', message)
  throw (error as pg.DatabaseError).code === DISK_FULL ? new GleaneryError('disk_full', message) : error
}

/** The pool as Kysely uses it, with the faults that are not the caller's given their codes. */
function explaining(pool: pg.Pool): PostgresPool {
  return {
    end: () => pool.end(),
    async connect() {
      const client = await pool.connect().catch(rethrowExplained)
      const query = (text: string, values: unknown[]): Promise<unknown> =>
        client.query(text, values).catch(rethrowExplained)
      return { query, release: () => client.release() } as PostgresPoolClient
    },
  }
}

export function openPostgres(url: string, receive: (topic: Topic) => void): Backend {
  const pool = new pg.Pool({ connectionString: url, types, max: 8 })
  // A lost connection fails the query that uses it. Unheard, the event would also end the process.
  pool.on('error', () => {}).on('connect', (client) => client.on('error', () => {}))
  const db: Db = new Kysely({ dialect: new PostgresDialect({ pool: explaining(pool) }) })
  const stopListening = keepConnected(url, async (client) => {
    client.on('notification', ({ payload }) => receive(payload as Topic))
    await client.query('listen gleanery')
  })
  // Writers queue here rather than in the pool, where they would starve the readers.
  let lastWrite: Promise<unknown> = Promise.resolve()

  return {
    engine: 'postgres',
    db,
    transact(work) {
      const write = lastWrite.then(() =>
        db.transaction().execute(async (transaction) => {
          await sql`select pg_advisory_xact_lock(${WRITE_LOCK})`.execute(transaction)
          return work(transaction)
        }),
      )
      lastWrite = write.catch(() => {})
      return write
    },
    async executeRows(transaction, head, tail, rows) {
      const size = Math.floor(MOST_PARAMETERS / (rows[0]?.length ?? 1))
      for (let start = 0; start < rows.length; start += size) {
        const chunk = rows.slice(start, start + size)
        let place = 0
        const values = chunk.map((row) => `(${row.map(() => `$${++place}`).join(',')})`).join(',')
        await transaction.executeQuery(CompiledQuery.raw(`${head} values ${values} ${tail}`, chunk.flat()))
      }
    },
    isIn: (column, values) => sql`${sql.ref(column)} = any(${values})`,
    broadcast(topic) {
      pool.query('select pg_notify($1, $2)', ['gleanery', topic]).catch(() => {})
    },
    async close() {
      await stopListening()
      await lastWrite
      await pool.end()
    },
  }
}
