import type { Socket } from 'node:net'
import pg from 'pg'
import { explainError, postgresError } from './errors.ts'

/** How long the server may give no sign of life before a connection is given up. */
export const MAX_SILENCE_SECONDS = 10
const CLOSE_TIMEOUT_MS = 1000
/** A pooler accepts every connection, and holds its first query until it has a session to give. */
const POOLER_ADVICE =
  ' on a new connection. If a pooler is in between, it has no free session: check that it reaches the server, and raise its default_pool_size'

// Values arrive as they do from SQLite: counts as numbers and JSON as text.
const types = new pg.TypeOverrides()
types.setTypeParser(pg.types.builtins.INT8, Number)
types.setTypeParser(pg.types.builtins.NUMERIC, Number)
types.setTypeParser(pg.types.builtins.JSONB, String)

/**
 * The server's side of a silent connection: it ends the session, and so frees its locks. The rest is what the
 * queries rely on, whatever the role's defaults are. Poolers refuse these in the startup packet.
 */
const SESSION_SETTINGS = {
  idle_session_timeout: '60s',
  idle_in_transaction_session_timeout: '30s',
  tcp_user_timeout: '30s',
  tcp_keepalives_idle: '10s',
  tcp_keepalives_interval: '5s',
  tcp_keepalives_count: '4',
  default_transaction_isolation: 'read committed',
  standard_conforming_strings: 'on',
  extra_float_digits: '1',
  // Compiling cannot be cancelled, and one query must not take every core.
  jit: 'off',
  max_parallel_workers_per_gather: '0',
}

/** A connection whose queries fail with `unavailable` if it breaks or goes silent. */
export class Client extends pg.Client {
  /** The process that serves it. Behind a pooler, `processID` is made up. */
  pid = 0
  /** Why it can no longer be used. */
  lost: Error | undefined
  maxSilenceSeconds = MAX_SILENCE_SECONDS
  #silentSeconds = 0
  #hasResponded = false

  constructor({ connectionString }: pg.ClientConfig = {}) {
    super({
      connectionString,
      types,
      fallback_application_name: 'gleanery',
      connectionTimeoutMillis: MAX_SILENCE_SECONDS * 1000,
    })
    this.on('error', (error) => {
      this.lost ??= postgresError('unavailable', error)
    })
  }

  get #socket(): Socket {
    return this.connection.stream as Socket
  }

  /** Makes a new session ready for the store. */
  async prepare(): Promise<void> {
    const { rows } = await this.run<{ pid: number }>(
      'select pg_backend_pid() as pid, set_config(key, value, false) from json_each_text($1)',
      [JSON.stringify(SESSION_SETTINGS)],
    )
    this.pid = rows[0]?.pid ?? 0
  }

  /**
   * A query may take any time, so long as bytes arrive or `noteAlive` is called. With `onRow`, rows are handed over as they
   * arrive, and not gathered.
   */
  async run<Row extends pg.QueryResultRow>(
    text: string,
    values?: unknown[],
    onRow?: (row: Row) => void,
  ): Promise<pg.QueryResult<Row>> {
    let bytesRead = this.#socket.bytesRead
    this.noteAlive()
    // Counting ticks, not time, keeps a busy thread from taking its own delay for the server's.
    const watchdog = setInterval(() => {
      if (bytesRead !== this.#socket.bytesRead) this.noteAlive()
      bytesRead = this.#socket.bytesRead
      if (++this.#silentSeconds >= this.maxSilenceSeconds)
        this.#socket.destroy(
          new Error(`no response for ${this.maxSilenceSeconds} s${this.#hasResponded ? '' : POOLER_ADVICE}`),
        )
    }, 1000)
    try {
      if (!onRow) return await this.query<Row>(text, values)
      return await new Promise((resolve, reject) => {
        this.query(new pg.Query<Row>(text, values)).on('row', onRow).on('end', resolve).on('error', reject)
      })
    } catch (error) {
      throw this.lost ?? explainError(error)
    } finally {
      clearInterval(watchdog)
      this.#hasResponded = true
    }
  }

  noteAlive(): void {
    this.#silentSeconds = 0
  }

  override end(): Promise<void>
  override end(callback: (error: Error) => void): void
  override end(callback?: (error: Error) => void): Promise<void> | undefined {
    this.lost ??= postgresError('unavailable', 'the connection was closed')
    // An unreachable server never acknowledges the close.
    setTimeout(() => this.#socket.destroy(), CLOSE_TIMEOUT_MS).unref()
    return callback ? void super.end(callback) : super.end()
  }
}
