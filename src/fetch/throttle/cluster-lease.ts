import { randomUUID } from 'node:crypto'
import type { Logger } from 'pino'
import type { SharedState } from '../types.ts'
import { type Demand, EMPTY_LEASE_TABLE, LEASE_MS, type LeaseTable, renewLease } from './lease-table.ts'

const RENEW_MS = 200

export interface ClusterDeps {
  shared: SharedState
  log: Logger
}

interface LocalThrottle {
  demand(): Demand
  onGrant(pausedUntil: number): void
}

/**
 * This process's part of a host's limit. Slots are leased, so a request costs no round trip of its own,
 * unless it keeps a delay.
 */
export class ClusterLease {
  readonly #id = randomUUID()
  readonly #shared: SharedState
  readonly #log: Logger
  readonly #key: string
  readonly #throttle: LocalThrottle
  #granted = 0
  #asked = 0
  /** The peak demand since the last renewal, so that a brief pause does not lose the slots. */
  #peak: Demand | undefined
  #expires = 0
  #lastOwnStart = 0
  #mayStartDelayed = false
  #isRenewing = false
  #isUnreachable = false
  #timer: NodeJS.Timeout | undefined

  constructor({ shared, log }: ClusterDeps, host: string, throttle: LocalThrottle) {
    this.#shared = shared
    this.#log = log
    this.#key = `host:${host}`
    this.#throttle = throttle
  }

  /** Whether one more request may start now. If not, `onGrant` is called when that may have changed. */
  tryAcquire(): boolean {
    const demand = this.#throttle.demand()
    if (demand.wanted >= (this.#peak?.wanted ?? 0)) this.#peak = demand
    const isShort = demand.active >= this.#granted || Date.now() > this.#expires
    // More slots may be free only if all that was asked for was granted.
    if (!this.#timer || (isShort && demand.wanted > this.#asked && this.#granted >= this.#asked)) this.renew()
    if (isShort) return false
    if (!demand.next?.delayMs) return true
    const mayStart = this.#mayStartDelayed
    this.#mayStartDelayed = false
    return mayStart
  }

  renew(): void {
    if (this.#isRenewing) return
    this.#isRenewing = true
    clearTimeout(this.#timer)
    this.#update().then(
      (table) => this.#accept(table),
      // While the shared state is unreachable, the lease runs out and requests wait.
      (error) => {
        if (!this.#isUnreachable) {
          this.#log.warn(
            { err: error, key: this.#key },
            "requests wait, as the cluster's shared rate limits are unreachable",
          )
        }
        this.#isUnreachable = true
        this.#asked = Number.POSITIVE_INFINITY
        this.#renewIn(RENEW_MS)
      },
    )
  }

  #update(): Promise<LeaseTable> {
    return this.#shared.update<LeaseTable>(this.#key, (before = EMPTY_LEASE_TABLE) => {
      const demand = this.#throttle.demand()
      const now = Date.now()
      this.#asked = Math.max(demand.wanted, this.#peak?.wanted ?? 0)
      const claimed = { ...demand, wanted: this.#asked, next: demand.next ?? this.#peak?.next }
      const table = renewLease(before, this.#id, claimed, now)
      this.#peak = undefined
      const granted = this.#grantIn(table)
      // A smaller grant holds at once, since the others may use what it frees.
      this.#granted = Math.min(this.#granted, granted)
      const delayMs = demand.next?.delayMs ?? 0
      const isDue = now >= Math.max(table.lastStart.at + delayMs, table.pausedUntil)
      const starts = delayMs > 0 && isDue && demand.active < granted
      return starts ? { ...table, lastStart: { at: now, by: this.#id } } : table
    })
  }

  #accept(table: LeaseTable): void {
    const now = Date.now()
    this.#isUnreachable = false
    const { wanted, next } = this.#throttle.demand()
    const isClaiming = wanted > 0 || table.claims.some(({ id }) => id === this.#id)
    this.#granted = this.#grantIn(table)
    this.#expires = now + LEASE_MS / 2
    this.#mayStartDelayed = table.lastStart.by === this.#id && table.lastStart.at > this.#lastOwnStart
    if (this.#mayStartDelayed) this.#lastOwnStart = table.lastStart.at
    const untilDue = table.lastStart.at + (next?.delayMs ?? 0) - now
    this.#renewIn(isClaiming ? Math.min(untilDue > 0 ? untilDue + 1 : RENEW_MS, RENEW_MS) : undefined)
    this.#throttle.onGrant(table.pausedUntil)
  }

  #renewIn(delayMs: number | undefined): void {
    this.#isRenewing = false
    this.#timer = delayMs === undefined ? undefined : setTimeout(() => this.#renewIfNeeded(), delayMs)
  }

  #renewIfNeeded(): void {
    this.#timer = undefined
    if (this.#throttle.demand().wanted > 0 || Date.now() < this.#expires) this.renew()
  }

  #grantIn(table: LeaseTable): number {
    return table.claims.find(({ id }) => id === this.#id)?.granted ?? 0
  }
}
