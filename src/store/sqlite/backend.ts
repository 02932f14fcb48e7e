import { BroadcastChannel } from 'node:worker_threads'
import { CompiledQuery, Kysely, SqliteAdapter, SqliteIntrospector, SqliteQueryCompiler, sql } from 'kysely'
import type { Backend, Topic } from '../backend.ts'
import { MAX_RUNNING } from '../scheduler.ts'
import type { Db } from '../tables.ts'
import { Rows, ThreadDriver } from './driver.ts'
import { createWalMaintenance } from './wal-maintenance.ts'

/** Sent before each write, to whichever thread may be building an index. */
const WRITE_WAITING = 'write waiting'

function connect(driver: ThreadDriver): Db {
  return new Kysely({
    dialect: {
      createDriver: () => driver,
      createAdapter: () => new SqliteAdapter(),
      createQueryCompiler: () => new SqliteQueryCompiler(),
      createIntrospector: (db) => new SqliteIntrospector(db),
    },
  })
}

export function openSqlite(file: string, readers: number, receive: (topic: Topic) => void): Backend {
  const db = connect(new ThreadDriver({ file, use: 'reads' }, readers))
  const queries = new ThreadDriver({ file, use: 'queries' }, MAX_RUNNING)
  const writes = new ThreadDriver({ file, use: 'writes' }, 1)
  const writer = connect(writes)
  const indexBuilds = new Set<AbortController>()
  const stopIndexBuilds = (): void => {
    for (const build of indexBuilds) build.abort()
  }
  const channel = new BroadcastChannel(`gleanery:${file}`)
  channel.onmessage = (event) => {
    const { data } = event as { data: Topic | typeof WRITE_WAITING }
    if (data === WRITE_WAITING) stopIndexBuilds()
    else receive(data)
  }

  return {
    engine: 'sqlite',
    db,
    runQuery: (query, options) => queries.withConnection((connection) => connection.runQuery(query, options)),
    maintenance: createWalMaintenance(file, db),
    transaction(work) {
      stopIndexBuilds()
      channel.postMessage(WRITE_WAITING)
      return writer.transaction().execute(work)
    },
    // SQLite holds its one write lock for the whole build, and cannot be stopped while it sorts at the end.
    // So a build never begins beside a crawl, and any write stops it.
    async alterIndex(query, signal) {
      const build = new AbortController()
      indexBuilds.add(build)
      try {
        const crawl = await db
          .selectFrom('crawls')
          .select('id')
          .where('status', 'in', ['queued', 'running'])
          .limit(1)
          .executeTakeFirst()
        if (crawl) return false
        const options = { signal: AbortSignal.any([signal, build.signal]) }
        await writes.withConnection((connection) => connection.runQuery(query, options))
        return true
      } catch (error) {
        if (signal.aborted || build.signal.aborted) return false
        throw error
      } finally {
        indexBuilds.delete(build)
      }
    },
    async executeRows(transaction, head, tail, rows) {
      const places = rows[0]?.map(() => '?').join(',')
      await transaction.executeQuery(
        CompiledQuery.raw(`${head} values (${places}) ${tail}`, [new Rows(rows)]),
      )
    },
    isIn: (column, values) =>
      sql`${sql.ref(column)} in (select value from json_each(${JSON.stringify(values)}))`,
    broadcast: (topic) => channel.postMessage(topic),
    async close() {
      await db.destroy()
      await queries.destroy()
      await writes.destroy()
      channel.close()
    },
  }
}
