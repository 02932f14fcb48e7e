import { Worker } from 'node:worker_threads'
import { CompiledQuery, type DatabaseConnection, type Driver, type QueryResult } from 'kysely'
import { GleaneryError } from '../../errors.ts'
import { siblingModule, threadOptions } from '../../threads/entry.ts'
import type { Cell } from '../backend.ts'
import type { Command, ConnectionOptions, Reply } from './sqlite-thread.ts'

const SQLITE_FULL = 13
// What a full disk or a quota gives while the log or its index grows.
const SQLITE_IOERR_WRITE = 778
const SQLITE_IOERR_SHMSIZE = 4874

/** As a query's only parameter, runs the query once for each row. */
export class Rows {
  readonly rows: Cell[][]

  constructor(rows: Cell[][]) {
    this.rows = rows
  }
}

class ThreadConnection implements DatabaseConnection {
  readonly #worker: Worker
  readonly #exited: Promise<unknown>
  readonly #awaited: ((reply: Reply) => void)[] = []
  #crash: Reply | undefined

  constructor(options: ConnectionOptions) {
    this.#worker = new Worker(siblingModule(import.meta.url, 'sqlite-thread'), {
      ...threadOptions,
      workerData: options,
      resourceLimits: { maxYoungGenerationSizeMb: 8 },
    })
    this.#exited = new Promise((resolve) => this.#worker.once('exit', resolve))
    this.#worker.on('message', (reply: Reply) => this.#awaited.shift()?.(reply))
    this.#worker.on('error', (error: Error & { errcode?: number }) => {
      this.#crash = { error: `${options.file}: ${error.message}`, errcode: error.errcode }
      for (const settle of this.#awaited.splice(0)) settle(this.#crash)
    })
  }

  async executeQuery<Row>({ sql, parameters }: CompiledQuery): Promise<QueryResult<Row>> {
    const [first] = parameters
    const command: Command =
      first instanceof Rows ? { sql, parameters: [], rows: first.rows } : { sql, parameters }
    const reply =
      this.#crash ??
      (await new Promise<Reply>((resolve) => {
        this.#worker.postMessage(command)
        this.#awaited.push(resolve)
      }))
    if ('rows' in reply) return { rows: reply.rows as Row[], numAffectedRows: BigInt(reply.changes ?? 0) }
    if ([SQLITE_FULL, SQLITE_IOERR_WRITE, SQLITE_IOERR_SHMSIZE].includes(reply.errcode ?? 0)) {
      throw new GleaneryError(
        'disk_full',
        `The data folder's disk is full or cannot be written (${reply.error})`,
      )
    }
    throw new Error(`SQLite: ${reply.error}`)
  }

  streamQuery(): never {
    throw new Error('Read in pages instead: a stream would hold a connection')
  }

  async close(): Promise<void> {
    this.#worker.postMessage('close' satisfies Command)
    await this.#exited
  }
}

/** A pool of connections, each in its own thread, started as they are needed. */
export class ThreadDriver implements Driver {
  readonly #options: ConnectionOptions
  readonly #size: number
  readonly #all: ThreadConnection[] = []
  readonly #idle: DatabaseConnection[] = []
  readonly #waiting: ((connection: DatabaseConnection) => void)[] = []

  constructor(options: ConnectionOptions, size: number) {
    this.#options = options
    this.#size = size
  }

  async init(): Promise<void> {}

  acquireConnection(): Promise<DatabaseConnection> {
    const idle = this.#idle.pop()
    if (idle) return Promise.resolve(idle)
    const next = new Promise<DatabaseConnection>((resolve) => this.#waiting.push(resolve))
    if (this.#all.length < this.#size) this.#grow()
    return next
  }

  /** A thread is slow to start, so the caller takes whichever connection is ready first. */
  #grow(): void {
    const connection = new ThreadConnection(this.#options)
    this.#all.push(connection)
    const release = (): Promise<void> => this.releaseConnection(connection)
    connection.executeQuery(CompiledQuery.raw('select 1')).then(release, release)
  }

  async releaseConnection(connection: DatabaseConnection): Promise<void> {
    const waiter = this.#waiting.shift()
    if (waiter) waiter(connection)
    else this.#idle.push(connection)
  }

  async beginTransaction(connection: DatabaseConnection): Promise<void> {
    await connection.executeQuery(CompiledQuery.raw(this.#options.writes ? 'begin immediate' : 'begin'))
  }

  async commitTransaction(connection: DatabaseConnection): Promise<void> {
    await connection.executeQuery(CompiledQuery.raw('commit'))
  }

  async rollbackTransaction(connection: DatabaseConnection): Promise<void> {
    await connection.executeQuery(CompiledQuery.raw('rollback'))
  }

  async destroy(): Promise<void> {
    await Promise.all(this.#all.map((connection) => connection.close()))
  }
}
