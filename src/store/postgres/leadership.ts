import { randomInt } from 'node:crypto'
import { sql } from 'kysely'
import type { Logger } from 'pino'
import { GleaneryError } from '../../errors.ts'
import { reportFailures } from '../../log.ts'
import { pause } from '../../threads/pause.ts'
import { untilAborted } from '../../threads/until-aborted.ts'
import type { Store } from '../store.ts'
import type { Client } from './client.ts'
import { keepSession } from './session.ts'

const LEADER_LOCK = 0x676c_0002
const TERM_LOCK = 0x676c_0003
const HEARTBEAT_MS = 500
/** Twice the silence after which the leader steps down by itself, so that it has done so by then. */
const SESSION_TIMEOUT = '20s'

// Advisory locks belong to a database, in which each schema may hold a store with a leader of its own.
const TRY_LOCK = `select pg_try_advisory_lock(${LEADER_LOCK}, 'counters'::regclass::oid::int) as won`

export type Lead = (store: Store, deposed: AbortSignal) => Promise<void>

/**
 * A store whose writes fail once the leader's session has ended, even if this process has not noticed.
 * Nobody else can take the term's lock while that session lasts.
 */
function fence(store: Store, term: number): Store {
  const isOver = sql<{
    over: boolean
  }>`select pg_try_advisory_xact_lock_shared(${TERM_LOCK}, ${term}) as over`
  return {
    ...store,
    write: (work) =>
      store.write(async (writer) => {
        if ((await isOver.execute(writer.db)).rows[0]?.over)
          throw new GleaneryError('unavailable', 'This process no longer leads the cluster')
        return work(writer)
      }),
  }
}

async function leadTerm(client: Client, store: Store, lead: Lead, ended: AbortSignal): Promise<void> {
  const term = randomInt(2 ** 31)
  await client.run('select pg_advisory_lock($1, $2)', [TERM_LOCK, term])
  const over = new AbortController()
  const deposed = AbortSignal.any([ended, over.signal])
  async function beat(): Promise<void> {
    for (; !deposed.aborted; await pause(HEARTBEAT_MS, deposed))
      await untilAborted(client.run('select'), deposed)
  }
  async function work(): Promise<void> {
    const fenced = fence(store, term)
    // Waits for a write that the last leader may still have under way.
    await fenced.write(async () => {})
    if (!deposed.aborted) await lead(fenced, deposed)
  }
  const results = await Promise.allSettled([beat(), work()].map((part) => part.finally(() => over.abort())))
  for (const result of results) if (result.status === 'rejected') throw result.reason
}

/**
 * Runs `lead` whenever this process holds the leader's lock, until stopped. PostgreSQL hands the lock to another
 * when the holder's connection ends or goes silent.
 */
export async function whileElected(
  url: string,
  store: Store,
  log: Logger,
  stop: AbortSignal,
  lead: Lead,
): Promise<void> {
  const failures = reportFailures(log, 'this process cannot lead the cluster')
  async function stand(client: Client, ended: AbortSignal): Promise<void> {
    await client.run(`set idle_session_timeout = '${SESSION_TIMEOUT}'`)
    // A waiting query would keep old row versions from being cleaned up, so it asks again and again.
    for (; !ended.aborted; await pause(HEARTBEAT_MS, ended)) {
      const result = await untilAborted(client.run(TRY_LOCK), ended)
      if (!result?.rows[0]?.won) {
        failures.clear()
        continue
      }
      log.info('this process leads the cluster')
      return leadTerm(client, store, lead, ended)
    }
  }
  await keepSession(url, stop, stand, failures.report)
}
