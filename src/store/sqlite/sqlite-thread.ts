// One SQLite connection. It has a thread of its own so that no query ever blocks an event loop.
// The thread must end by `close`: terminating it during a query aborts the process.
import { type MessagePort, parentPort, workerData } from 'node:worker_threads'
import { DatabaseSync } from '@photostructure/sqlite'
import { LRUCache } from 'lru-cache'
import { messageOf } from '../../errors.ts'
import type { Cell } from '../backend.ts'
import { addQueryFunctions } from '../query/sqlite-functions.ts'

export interface ConnectionOptions {
  file: string
  writes: boolean
}

/** With `rows`, the statement runs once for each. */
export type Command = { sql: string; parameters: readonly unknown[]; rows?: Cell[][] } | 'close'
export type Reply = { rows: unknown[]; changes?: number } | { error: string; errcode?: number }

const { file, writes } = workerData as ConnectionOptions
const port = parentPort as MessagePort
const database = new DatabaseSync(file, { timeout: 120_000 })
addQueryFunctions(database)
database.exec(
  writes
    ? `pragma page_size = 8192; pragma journal_mode = wal; pragma synchronous = full; pragma cache_size = -16000;
       pragma wal_autocheckpoint = 4000; pragma journal_size_limit = 67108864`
    : 'pragma cache_size = -4000',
)

type Statement = ReturnType<typeof database.prepare>
const statements = new LRUCache<string, { statement: Statement; reads: boolean }>({
  max: 300,
  memoMethod(sql) {
    const statement = database.prepare(sql)
    return { statement, reads: statement.columns().length > 0 }
  },
})

function execute({ sql, parameters, rows }: Exclude<Command, 'close'>): Reply {
  // After some errors, a full disk among them, SQLite has rolled back by itself.
  if (sql === 'rollback' && !database.isTransaction) return { rows: [] }
  const { statement, reads } = statements.memo(sql)
  if (reads) return { rows: statement.all(...parameters) }
  let changes = 0
  for (const row of rows ?? [parameters]) changes += Number(statement.run(...row).changes)
  return { rows: [], changes }
}

port.on('message', (command: Command) => {
  if (command === 'close') {
    database.close()
    port.close()
    return
  }
  try {
    port.postMessage(execute(command))
  } catch (error) {
    port.postMessage({ error: messageOf(error), errcode: (error as { errcode?: number }).errcode })
  }
})
