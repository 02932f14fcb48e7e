import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { keepConnected } from '../../store/postgres/keep-connected.ts'

const LEADER_LOCK = 0x676c_0002
const TRY_MS = 500

/**
 * Runs `lead` for as long as this process holds the leader's lock, which PostgreSQL hands to another as soon
 * as the holder's connection ends.
 */
export async function whileElected(
  url: string,
  stop: AbortSignal,
  lead: (deposed: AbortSignal) => Promise<void>,
): Promise<void> {
  let term: AbortController | undefined
  let leading: Promise<void> = Promise.resolve()
  const disconnect = keepConnected(
    url,
    async (client) => {
      // A waiting query would keep old row versions from being cleaned up, so it asks again and again.
      while (!(await client.query('select pg_try_advisory_lock($1) as won', [LEADER_LOCK])).rows[0].won)
        await sleep(TRY_MS)
      if (stop.aborted) return
      const current = new AbortController()
      term = current
      leading = leading.then(() => lead(current.signal))
    },
    () => term?.abort(),
  )
  if (!stop.aborted) await once(stop, 'abort')
  term?.abort()
  await leading
  await disconnect()
}
