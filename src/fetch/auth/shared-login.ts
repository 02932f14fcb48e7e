import { setTimeout as sleep } from 'node:timers/promises'
import type { SharedState } from '../types.ts'
import type { AuthState } from './session-auth.ts'

const POLL_MS = 100
const MAX_LOGIN_MS = 60_000

/** The outcome of a crawl's latest login. */
export interface LoginAttempt {
  /** Counts the logins; 0 is before the first. */
  serial: number
  at: number
  credentials?: AuthState
  failure?: string
}

export const NO_ATTEMPT: LoginAttempt = { serial: 0, at: 0 }

interface SharedLogin {
  latest: LoginAttempt
  /** Until when one process is trusted to be logging in. */
  busyUntil: number
}

/** Returns a login newer than `stale`: another process's if there is one, or else a new one that it shares. */
export async function loginOncePerCluster(
  { shared, key, signal }: { shared: SharedState; key: string; signal: AbortSignal },
  stale: LoginAttempt,
  attempt: () => Promise<LoginAttempt>,
): Promise<LoginAttempt> {
  for (;;) {
    let isOurs = false
    const { latest } = await shared.update<SharedLogin>(
      key,
      (entry = { latest: NO_ATTEMPT, busyUntil: 0 }) => {
        isOurs = entry.latest.serial <= stale.serial && entry.busyUntil < Date.now()
        return isOurs ? { ...entry, busyUntil: Date.now() + MAX_LOGIN_MS } : entry
      },
    )
    if (latest.serial > stale.serial) return latest
    if (isOurs) {
      const made = await attempt()
      // A login that was cut short by this process's stopping is no failure for the others.
      await shared.update<SharedLogin>(key, () => ({ latest: signal.aborted ? latest : made, busyUntil: 0 }))
      return made
    }
    await sleep(POLL_MS, undefined, { signal })
  }
}
