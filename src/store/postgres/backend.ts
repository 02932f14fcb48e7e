import { CompiledQuery, Kysely, PostgresDialect, type PostgresPool, sql } from 'kysely'
import type { Logger } from 'pino'
import { reportFailures } from '../../log.ts'
import type { Backend, Topic } from '../backend.ts'
import { MAX_RUNNING } from '../scheduler.ts'
import type { Db } from '../tables.ts'
import { createQueryRunner } from './queries.ts'
import { CHANNEL, connectServer, WRITE_LOCK } from './server.ts'

const MAX_PARAMETERS = 30_000
const POOL_SIZE = 4

export async function openPostgres(
  url: string,
  receive: (topic: Topic) => void,
  log: Logger,
): Promise<Backend> {
  const server = await connectServer(url, receive, log)
  const pool = server.openPool(POOL_SIZE)
  const db: Db = new Kysely({ dialect: new PostgresDialect({ pool: pool as unknown as PostgresPool }) })
  const queryPool = server.openPool(MAX_RUNNING)
  const lostSignals = reportFailures(log, 'other processes cannot be told of a change')
  // Writers queue here rather than in the pool, where they would starve the readers.
  let lastWrite: Promise<unknown> = Promise.resolve()

  return {
    engine: 'postgres',
    db,
    ...createQueryRunner(queryPool, db),
    transaction(work) {
      const write = lastWrite.then(() =>
        db.transaction().execute(async (transaction) => {
          await sql`select pg_advisory_xact_lock(${WRITE_LOCK})`.execute(transaction)
          return work(transaction)
        }),
      )
      // The caller gets the error. The next writer only needs its turn.
      lastWrite = write.then(
        () => {},
        () => {},
      )
      return write
    },
    async executeRows(transaction, head, tail, rows) {
      const size = Math.floor(MAX_PARAMETERS / (rows[0]?.length ?? 1))
      for (let start = 0; start < rows.length; start += size) {
        const chunk = rows.slice(start, start + size)
        let place = 0
        const values = chunk.map((row) => `(${row.map(() => `$${++place}`).join(',')})`).join(',')
        await transaction.executeQuery(CompiledQuery.raw(`${head} values ${values} ${tail}`, chunk.flat()))
      }
    },
    isIn: (column, values) => sql`${sql.ref(column)} = any(${values})`,
    broadcast(topic) {
      sql`select pg_notify(${CHANNEL}, ${topic})`.execute(db).then(lostSignals.clear, lostSignals.report)
    },
    async close() {
      await lastWrite
      // A statement that is being stopped needs the other pool for its cancel.
      await queryPool.end()
      await pool.end()
      await server.close()
    },
  }
}
