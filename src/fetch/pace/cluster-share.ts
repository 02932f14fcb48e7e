import { randomUUID } from 'node:crypto'
import type { Logger } from 'pino'
import type { SharedState } from '../types.ts'
import { type Demand, emptyLedger, LEASE_MS, type Ledger, renewClaim } from './ledger.ts'

const RENEW_MS = 200

export interface Cluster {
  shared: SharedState
  log: Logger
}

interface LocalPace {
  demand(): Demand
  onGrant(pausedUntil: number): void
}

/**
 * This process's part of a host's limit. Slots are leased, so a request costs no round trip of its own,
 * unless it keeps a delay.
 */
export class ClusterShare {
  readonly #id = randomUUID()
  readonly #shared: SharedState
  readonly #log: Logger
  readonly #key: string
  readonly #pace: LocalPace
  #granted = 0
  #asked = 0
  /** The greatest demand since the last renewal, so that a lull at that instant gives no slots away. */
  #peak: Demand | undefined
  #expires = 0
  #lastOwnStart = 0
  #mayStartDelayed = false
  #isRenewing = false
  #isOutOfReach = false
  #timer: NodeJS.Timeout | undefined

  constructor({ shared, log }: Cluster, host: string, pace: LocalPace) {
    this.#shared = shared
    this.#log = log
    this.#key = `host:${host}`
    this.#pace = pace
  }

  /** Whether one more request may start now. If not, `onGrant` is called when that may have changed. */
  take(): boolean {
    const demand = this.#pace.demand()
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
      (ledger) => this.#accept(ledger),
      // While the shared state is out of reach, the lease runs out and requests wait.
      (error) => {
        if (!this.#isOutOfReach) {
          this.#log.warn(
            { err: error, key: this.#key },
            "requests wait, as the cluster's pace is out of reach",
          )
        }
        this.#isOutOfReach = true
        this.#asked = Number.POSITIVE_INFINITY
        this.#renewIn(RENEW_MS)
      },
    )
  }

  #update(): Promise<Ledger> {
    return this.#shared.update<Ledger>(this.#key, (before = emptyLedger) => {
      const demand = this.#pace.demand()
      const now = Date.now()
      this.#asked = Math.max(demand.wanted, this.#peak?.wanted ?? 0)
      const claimed = { ...demand, wanted: this.#asked, next: demand.next ?? this.#peak?.next }
      const ledger = renewClaim(before, this.#id, claimed, now)
      this.#peak = undefined
      const granted = this.#grantIn(ledger)
      // A smaller grant holds at once, since the others may use what it frees.
      this.#granted = Math.min(this.#granted, granted)
      const delayMs = demand.next?.delayMs ?? 0
      const isDue = now >= Math.max(ledger.lastStart.at + delayMs, ledger.pausedUntil)
      const starts = delayMs > 0 && isDue && demand.active < granted
      return starts ? { ...ledger, lastStart: { at: now, by: this.#id } } : ledger
    })
  }

  #accept(ledger: Ledger): void {
    const now = Date.now()
    this.#isOutOfReach = false
    const { wanted, next } = this.#pace.demand()
    const isClaiming = wanted > 0 || ledger.claims.some(({ id }) => id === this.#id)
    this.#granted = this.#grantIn(ledger)
    this.#expires = now + LEASE_MS / 2
    this.#mayStartDelayed = ledger.lastStart.by === this.#id && ledger.lastStart.at > this.#lastOwnStart
    if (this.#mayStartDelayed) this.#lastOwnStart = ledger.lastStart.at
    const untilDue = ledger.lastStart.at + (next?.delayMs ?? 0) - now
    this.#renewIn(isClaiming ? Math.min(untilDue > 0 ? untilDue + 1 : RENEW_MS, RENEW_MS) : undefined)
    this.#pace.onGrant(ledger.pausedUntil)
  }

  #renewIn(delayMs: number | undefined): void {
    this.#isRenewing = false
    this.#timer = delayMs === undefined ? undefined : setTimeout(() => this.#renewIfNeeded(), delayMs)
  }

  #renewIfNeeded(): void {
    this.#timer = undefined
    if (this.#pace.demand().wanted > 0 || Date.now() < this.#expires) this.renew()
  }

  #grantIn(ledger: Ledger): number {
    return ledger.claims.find(({ id }) => id === this.#id)?.granted ?? 0
  }
}
