import { BroadcastChannel } from 'node:worker_threads'
import { CompiledQuery, Kysely, SqliteAdapter, SqliteIntrospector, SqliteQueryCompiler, sql } from 'kysely'
import type { Backend, Topic } from '../backend.ts'
import type { Db } from '../tables.ts'
import { Rows, ThreadDriver } from './driver.ts'

function connect(file: string, writes: boolean, size: number): Db {
  return new Kysely({
    dialect: {
      createDriver: () => new ThreadDriver({ file, writes }, size),
      createAdapter: () => new SqliteAdapter(),
      createQueryCompiler: () => new SqliteQueryCompiler(),
      createIntrospector: (db) => new SqliteIntrospector(db),
    },
  })
}

export function openSqlite(file: string, readers: number, receive: (topic: Topic) => void): Backend {
  const db = connect(file, false, readers)
  const writer = connect(file, true, 1)
  const channel = new BroadcastChannel(`gleanery:${file}`)
  channel.onmessage = (event) => receive((event as { data: Topic }).data)
  return {
    engine: 'sqlite',
    db,
    transact: (work) => writer.transaction().execute(work),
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
      await writer.destroy()
      channel.close()
    },
  }
}
