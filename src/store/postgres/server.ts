import pg from 'pg'
import type { Logger } from 'pino'
import { reportFailures } from '../../log.ts'
import { pause } from '../../threads/pause.ts'
import { untilAborted } from '../../threads/until-aborted.ts'
import type { Topic } from '../backend.ts'
import { isOutage } from '../outage.ts'
import { Client, MAX_SILENCE_SECONDS } from './client.ts'
import { postgresError } from './errors.ts'
import { checkDatabase } from './requirements.ts'
import { keepSession } from './session.ts'

export const CHANNEL = 'gleanery'
export const WRITE_LOCK = 0x676c_0001
const HEARTBEAT_MS = 2000
/**
 * After a connection has timed out, those who queued behind it fail at once rather than each wait as long. Any
 * response ends this early, because it shows that the server is back.
 */
const FAIL_FAST_MS = 1000

const WORKING = `select pid from pg_stat_activity where pid = any($1) and wait_event_type is distinct from 'Client'`
/** No timeout of the server's covers a writer that went silent in the middle of a statement, behind a proxy. */
const END_SILENT_WRITER = `select pg_terminate_backend(pid) from pg_stat_activity
  where datname = current_database() and usename = current_user and wait_event_type = 'Client'
    and state = 'active' and state_change < now() - interval '30s'
    and pid in (select pid from pg_locks where locktype = 'advisory' and objid = ${WRITE_LOCK} and granted)`

export interface Connection {
  pid: number
  query: Client['run']
  release(discard?: boolean): void
}

export interface Pool {
  connect(): Promise<Connection>
  end(): Promise<void>
}

/** A checked PostgreSQL server: pools of connections to it, and its signals. */
export interface PostgresServer {
  openPool(size: number): Pool
  /** Call it after the pools have ended. */
  close(): Promise<void>
}

export async function connectServer(
  givenUrl: string,
  receive: (topic: Topic) => void,
  log: Logger,
): Promise<PostgresServer> {
  const url = await checkDatabase(givenUrl)
  const inUse = new Set<Client>()
  const failures = reportFailures(log, 'the connection to the database is lost')
  const closed = new AbortController()
  let timedOutAt = Number.NEGATIVE_INFINITY

  /** A long query and a dead connection are equally quiet, so the server is asked which it is working on. */
  async function beat(monitor: Client): Promise<void> {
    const clients = [...inUse]
    const { rows } = await monitor.run<{ pid: number }>(WORKING, [clients.map(({ pid }) => pid)])
    for (const client of clients) if (rows.some(({ pid }) => pid === client.pid)) client.noteAlive()
    if (rows.length > 0 && (await monitor.run(END_SILENT_WRITER)).rowCount)
      log.warn('ended the session of a writer that had gone silent')
    failures.clear()
  }

  async function listen(monitor: Client, ended: AbortSignal): Promise<void> {
    // Its silence must be noticed, and mended, before the queries that it vouches for are given up.
    monitor.maxSilenceSeconds = MAX_SILENCE_SECONDS / 2
    monitor.on('notification', ({ payload }) => receive(payload as Topic))
    await monitor.run(`listen ${CHANNEL}`)
    while (!ended.aborted) {
      await untilAborted(beat(monitor), ended)
      await pause(HEARTBEAT_MS, ended)
    }
  }

  class PooledClient extends Client {
    override connect(): Promise<pg.Client>
    override connect(callback: (error: Error) => void): void
    override connect(callback?: (error: Error) => void): Promise<pg.Client> | undefined {
      const done = callback as (error?: unknown) => void
      const start = performance.now()
      if (start - timedOutAt < FAIL_FAST_MS) {
        setImmediate(done, postgresError('unavailable', 'the server does not respond'))
        return
      }
      super
        .connect()
        .catch((error) => Promise.reject(postgresError('unavailable', error)))
        .then(() => this.prepare())
        .then(done, (error) => {
          if (performance.now() - start > (MAX_SILENCE_SECONDS - 1) * 1000) timedOutAt = performance.now()
          void this.end()
          done(error)
        })
      return
    }
  }

  function openPool(size: number): Pool {
    const pool = new pg.Pool({ connectionString: url, max: size, Client: PooledClient })
    pool.on('error', (error) => failures.report(postgresError('unavailable', error)))
    return {
      end: () => pool.end(),
      async connect() {
        const client = (await pool.connect()) as Client & pg.PoolClient
        let isBroken = false
        inUse.add(client)
        return {
          pid: client.pid,
          async query<Row extends pg.QueryResultRow>(
            text: string,
            values?: unknown[],
            onRow?: (row: Row) => void,
          ) {
            try {
              const result = await client.run(text, values, onRow)
              timedOutAt = Number.NEGATIVE_INFINITY
              return result
            } catch (error) {
              isBroken ||= isOutage(error)
              throw error
            }
          },
          release(discard = false) {
            inUse.delete(client)
            client.release(discard || isBroken)
          },
        }
      },
    }
  }

  const listening = keepSession(url, closed.signal, listen, failures.report)
  return {
    openPool,
    close() {
      closed.abort()
      return listening
    },
  }
}
