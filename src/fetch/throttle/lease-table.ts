import { sumBy } from 'es-toolkit'

/** A lease that is not renewed expires after this long. */
export const LEASE_MS = 5000
// Slots that do not divide evenly pass to another process this often, so that none starves.
const ROTATION_MS = 2000

/** What one process needs of a host right now. */
export interface Demand {
  active: number
  /** Requests in flight and waiting. */
  wanted: number
  /** The limits of the first queued request. */
  next?: { concurrency: number; delayMs: number }
  pausedUntil: number
}

interface Lease {
  id: string
  wanted: number
  /** How many requests the process may have in flight. */
  granted: number
  /** The same, or more while requests from a larger grant are finishing. */
  held: number
  expires: number
}

/** How the processes of a cluster share one host. */
export interface LeaseTable {
  claims: Lease[]
  pausedUntil: number
  /** When the latest request with a delay started, and in which process. */
  lastStart: { at: number; by: string }
}

export const EMPTY_LEASE_TABLE: LeaseTable = { claims: [], pausedUntil: 0, lastStart: { at: 0, by: '' } }

/** Renews one process's lease. It gets its fair share of slots, as far as the others have released them. */
export function renewLease(table: LeaseTable, id: string, demand: Demand, now: number): LeaseTable {
  const others = table.claims.filter((lease) => lease.id !== id && lease.expires > now)
  const pausedUntil = Math.max(table.pausedUntil, demand.pausedUntil)
  const { active, wanted, next } = demand
  if (wanted === 0) return { ...table, pausedUntil, claims: others }

  const own: Lease = { id, wanted, granted: active, held: active, expires: now + LEASE_MS }
  const claims = [...others, own].sort((a, b) => a.id.localeCompare(b.id))
  if (next) {
    const free = next.concurrency - sumBy(others, ({ held }) => held)
    own.granted = Math.max(0, Math.min(free, fairShare(claims, own, next.concurrency, now)))
    own.held = Math.max(active, own.granted)
  }
  return { ...table, pausedUntil, claims }
}

/** Max-min fairness: slots go out one at a time to the processes that want more. */
function fairShare(claims: Lease[], own: Lease, slots: number, now: number): number {
  const first = Math.floor(now / ROTATION_MS) % claims.length
  const order = [...claims.slice(first), ...claims.slice(0, first)]
  let left = slots
  let share = 0
  while (share < own.wanted) {
    const takers = order.filter((lease) => lease.wanted > share)
    if (takers.indexOf(own) >= left) break
    left -= takers.length
    share++
  }
  return share
}
