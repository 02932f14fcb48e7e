import { addAbortListener } from 'node:events'
import { Worker } from 'node:worker_threads'
import { CompiledQuery, type DatabaseConnection, type Driver, type QueryResult } from 'kysely'
import { GleaneryError } from '../../errors.ts'
import { siblingModule, threadOptions } from '../../threads/entry.ts'
import type { QueryOptions, QueryRows, SqlValue } from '../backend.ts'
import type { Command, CommandResult, ConnectionOptions, ThreadData } from './sqlite-thread.ts'

const SQLITE_FULL = 13
// What a full disk or a quota gives while the log or its index grows.
const SQLITE_IOERR_WRITE = 778
const SQLITE_IOERR_SHMSIZE = 4874

/** As a query's only parameter, runs the query once for each row. */
export class Rows {
  readonly rows: SqlValue[][]

  constructor(rows: SqlValue[][]) {
    this.rows = rows
  }
}

function nameCells(rows: unknown[][], columns: string[] = []): object[] {
  return rows.map((cells) => {
    const row: Record<string, unknown> = {}
    for (let place = 0; place < columns.length; place++) row[columns[place] as string] = cells[place]
    return row
  })
}

export class ThreadConnection implements DatabaseConnection {
  readonly #worker: Worker
  readonly #exited: Promise<unknown>
  readonly #awaited: ((outcome: CommandResult) => void)[] = []
  readonly #stopFlag = new Int32Array(new SharedArrayBuffer(4))
  #crash: CommandResult | undefined

  constructor(options: ConnectionOptions) {
    this.#worker = new Worker(siblingModule(import.meta.url, 'sqlite-thread'), {
      ...threadOptions,
      workerData: { ...options, stopFlag: this.#stopFlag } satisfies ThreadData,
      resourceLimits: { maxYoungGenerationSizeMb: 8 },
    })
    this.#exited = new Promise((resolve) => this.#worker.once('exit', resolve))
    this.#worker.on('message', (outcome: CommandResult) => this.#awaited.shift()?.(outcome))
    this.#worker.on('error', (error: Error & { errcode?: number }) => {
      this.#crash = { error: `${options.file}: ${error.message}`, errcode: error.errcode }
      for (const settle of this.#awaited.splice(0)) settle(this.#crash)
    })
  }

  async executeQuery<Row>({ sql, parameters }: CompiledQuery): Promise<QueryResult<Row>> {
    const [first] = parameters
    const command: Command =
      first instanceof Rows ? { sql, parameters: [], rows: first.rows } : { sql, parameters }
    const { rows, columns, changes = 0 } = await this.#send(command)
    return { rows: nameCells(rows, columns) as Row[], numAffectedRows: BigInt(changes) }
  }

  /** The driver cannot interrupt SQLite, so the statement stops itself: see `stopCheck` in query/dialect.ts. */
  async runQuery({ sql, parameters }: CompiledQuery, options: QueryOptions): Promise<QueryRows> {
    const { signal, maxBytes, started } = options
    signal.throwIfAborted()
    started?.()
    const listening = addAbortListener(signal, () => Atomics.store(this.#stopFlag, 0, 1))
    try {
      const { rows, columns, isCut = false } = await this.#send({ sql, parameters, maxBytes })
      return { rows: nameCells(rows, columns), isCut }
    } finally {
      listening[Symbol.dispose]()
      Atomics.store(this.#stopFlag, 0, 0)
    }
  }

  async #send(command: Command): Promise<Extract<CommandResult, { rows: unknown }>> {
    const outcome =
      this.#crash ??
      (await new Promise<CommandResult>((resolve) => {
        this.#worker.postMessage(command)
        this.#awaited.push(resolve)
      }))
    if ('rows' in outcome) return outcome
    if ([SQLITE_FULL, SQLITE_IOERR_WRITE, SQLITE_IOERR_SHMSIZE].includes(outcome.errcode ?? 0)) {
      throw new GleaneryError(
        'disk_full',
        `The data folder's disk is full or cannot be written (${outcome.error})`,
      )
    }
    throw new Error(`SQLite: ${outcome.error}`)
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
  readonly #idle: ThreadConnection[] = []
  readonly #waiting: ((connection: ThreadConnection) => void)[] = []
  #starting = 0

  constructor(options: ConnectionOptions, size: number) {
    this.#options = options
    this.#size = size
  }

  async init(): Promise<void> {}

  acquireConnection(): Promise<ThreadConnection> {
    const idle = this.#idle.pop()
    if (idle) return Promise.resolve(idle)
    const next = new Promise<ThreadConnection>((resolve) => this.#waiting.push(resolve))
    if (this.#all.length < this.#size && this.#starting < this.#waiting.length) this.#grow()
    return next
  }

  /** A thread is slow to start, so the caller takes whichever connection is ready first. */
  #grow(): void {
    const connection = new ThreadConnection(this.#options)
    this.#all.push(connection)
    this.#starting++
    const release = (): Promise<void> => {
      this.#starting--
      return this.releaseConnection(connection)
    }
    // A connection that could not be opened gives its error to each query that it is asked to run.
    connection.executeQuery(CompiledQuery.raw('select 1')).then(release, release)
  }

  async releaseConnection(connection: ThreadConnection): Promise<void> {
    const waiter = this.#waiting.shift()
    if (waiter) waiter(connection)
    else this.#idle.push(connection)
  }

  async withConnection<Result>(work: (connection: ThreadConnection) => Promise<Result>): Promise<Result> {
    const connection = await this.acquireConnection()
    try {
      return await work(connection)
    } finally {
      await this.releaseConnection(connection)
    }
  }

  async beginTransaction(connection: DatabaseConnection): Promise<void> {
    await connection.executeQuery(
      CompiledQuery.raw(this.#options.use === 'writes' ? 'begin immediate' : 'begin'),
    )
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
