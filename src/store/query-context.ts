import {
  type CompiledQuery,
  type DatabaseConnection,
  DummyDriver,
  Kysely,
  PostgresAdapter,
  PostgresIntrospector,
  PostgresQueryCompiler,
  type RawBuilder,
  SqliteAdapter,
  SqliteIntrospector,
  SqliteQueryCompiler,
} from 'kysely'
import { RECORDS_PER_TURN, waitForTurn } from '../threads/event-loop-turns.ts'
import type { Job } from '../threads/job.ts'
import type { Backend, QueryRows } from './backend.ts'
import { QueryScheduler } from './scheduler.ts'
import type { QueryContext } from './store.ts'
import type { Db } from './tables.ts'

const DIALECTS = {
  sqlite: { Adapter: SqliteAdapter, Compiler: SqliteQueryCompiler, Introspector: SqliteIntrospector },
  postgres: { Adapter: PostgresAdapter, Compiler: PostgresQueryCompiler, Introspector: PostgresIntrospector },
}

type Execute = <Row>(query: CompiledQuery, maxBytes?: number) => Promise<QueryRows<Row>>

/** Holds no connection: each statement takes its own turn. */
class ScheduledDriver extends DummyDriver {
  readonly #connection: DatabaseConnection

  constructor(execute: Execute) {
    super()
    this.#connection = {
      executeQuery: (query) => execute(query),
      streamQuery() {
        throw new Error('Read in pages instead: a stream would hold a connection')
      },
    }
  }

  override async acquireConnection(): Promise<DatabaseConnection> {
    return this.#connection
  }

  override async beginTransaction(): Promise<void> {
    throw new Error('The statements of a query take turns, so they cannot share a transaction')
  }
}

class JobContext implements QueryContext {
  readonly engine: Backend['engine']
  readonly isIn: Backend['isIn']
  readonly #backend: Backend
  readonly #execute: Execute
  #db: Db | undefined

  constructor(backend: Backend, execute: Execute) {
    this.engine = backend.engine
    this.isIn = backend.isIn
    this.#backend = backend
    this.#execute = execute
  }

  /** Made on demand, since a page of records needs none. */
  get db(): Db {
    const { Adapter, Compiler, Introspector } = DIALECTS[this.engine]
    this.#db ??= new Kysely({
      dialect: {
        createDriver: () => new ScheduledDriver(this.#execute),
        createAdapter: () => new Adapter(),
        createQueryCompiler: () => new Compiler(),
        createIntrospector: (inspected) => new Introspector(inspected),
      },
    })
    return this.#db
  }

  selectWithin<Row>(query: RawBuilder<unknown>, maxBytes: number): Promise<QueryRows<Row>> {
    return this.#execute<Row>(query.compile(this.#backend.db), maxBytes)
  }
}

/** Gives the function that makes a job's reader. All its readers share one scheduler. */
export function createQueryContexts(backend: Backend, closing: AbortSignal): (job: Job) => QueryContext {
  const scheduler = new QueryScheduler(backend.maintenance)
  closing.addEventListener('abort', () => scheduler.close())

  return (job) => {
    async function execute<Row>(query: CompiledQuery, maxBytes?: number): Promise<QueryRows<Row>> {
      const result = await scheduler.run(job, (signal, started) =>
        backend.runQuery(query, { signal, started, maxBytes }),
      )
      if (result.isCut || result.rows.length > RECORDS_PER_TURN) await waitForTurn()
      return result as QueryRows<Row>
    }
    return new JobContext(backend, execute)
  }
}
