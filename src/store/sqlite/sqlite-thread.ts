// One SQLite connection. It has a thread of its own so that no query ever blocks an event loop.
// The thread must end by `close`: terminating it during a query aborts the process.
import { type MessagePort, parentPort, workerData } from 'node:worker_threads'
import { DatabaseSync } from '@photostructure/sqlite'
import { LRUCache } from 'lru-cache'
import { errorMessage } from '../../errors.ts'
import { collectGarbageIfDue } from '../../threads/collect-garbage.ts'
import { lowerThreadPriority } from '../../threads/entry.ts'
import type { SqlValue } from '../backend.ts'
import { addQueryFunctions } from '../query/sqlite-functions.ts'
import { RowCollector } from '../row-collector.ts'

export interface ConnectionOptions {
  file: string
  /** `reads` are short, and `queries` may take long. */
  use: 'writes' | 'reads' | 'queries'
}

export interface ThreadData extends ConnectionOptions {
  /** Shared with the thread that sends the commands, which sets it to 1 to stop the running one. */
  stopFlag: Int32Array
}

/** With `rows`, the statement runs once for each. */
export type Command =
  { sql: string; parameters: readonly unknown[]; rows?: SqlValue[][]; maxBytes?: number } | 'close'
/** Rows are arrays of cells, which cost far less to make and to send than objects do. */
export type CommandResult =
  | { rows: unknown[][]; columns?: string[]; changes?: number; isCut?: boolean }
  | { error: string; errcode?: number }

const { file, use, stopFlag } = workerData as ThreadData
const port = parentPort as MessagePort
if (use === 'queries') lowerThreadPriority('tasks')
const database = new DatabaseSync(file, { timeout: 120_000 })
addQueryFunctions(database, () => {
  if (Atomics.load(stopFlag, 0) === 1) throw new Error('the statement was stopped')
})
// On macOS a plain fsync leaves the data in the drive's cache.
database.exec(
  use === 'writes'
    ? `pragma page_size = 8192; pragma journal_mode = wal; pragma synchronous = full; pragma cache_size = -16000;
       pragma fullfsync = on; pragma wal_autocheckpoint = 4000; pragma journal_size_limit = 67108864`
    : 'pragma cache_size = -4000; pragma fullfsync = on',
)

type Statement = ReturnType<typeof database.prepare>
const statements = new LRUCache<string, { statement: Statement; columns: string[] }>({
  max: 300,
  memoMethod(sql) {
    const statement = database.prepare(sql)
    statement.setReturnArrays(true)
    return { statement, columns: statement.columns().map(({ name }) => name) }
  },
})

function readWithin(statement: Statement, parameters: readonly unknown[], maxBytes: number): CommandResult {
  const collector = new RowCollector(maxBytes)
  const rows = statement.iterate(...parameters)
  try {
    for (const row of rows) if (!collector.add(row)) break
  } finally {
    // The driver does not reset a statement whose iteration failed, and would give that error again at its next use.
    rows.return?.()
  }
  return { rows: collector.rows as unknown[][], isCut: collector.isCut }
}

function execute({ sql, parameters, rows, maxBytes }: Exclude<Command, 'close'>): CommandResult {
  // After some errors, a full disk among them, SQLite has rolled back by itself.
  if (sql === 'rollback' && !database.isTransaction) return { rows: [] }
  const { statement, columns } = statements.memo(sql)
  if (maxBytes !== undefined) return { ...readWithin(statement, parameters, maxBytes), columns }
  if (columns.length > 0) return { rows: statement.all(...parameters), columns }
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
    port.postMessage({ error: errorMessage(error), errcode: (error as { errcode?: number }).errcode })
  }
  collectGarbageIfDue()
})
