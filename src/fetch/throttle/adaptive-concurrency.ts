const SLOW_FACTOR = 3
const SLOW_MARGIN_MS = 200
const BASELINE_SAMPLES = 200
const RECENT_SAMPLES = 4
// The limit rises by one a round at first, and doubles each round once the site has been healthy for this long.
const RECOVERY_MS = 10_000

/** When a request began, by the clock and by the time that this thread has spent idle. */
export interface Timestamp {
  clock: number
  idle: number
}

export function takeTimestamp(): Timestamp {
  return { clock: performance.now(), idle: performance.nodeTiming.idleTime }
}

/** A host's concurrency limit (AIMD): halved on errors or slow responses, and raised as it recovers. */
export class AdaptiveConcurrency {
  limit = Number.POSITIVE_INFINITY
  #halvedAt = 0
  #samples = 0
  #baselineMs = 0
  #recentMs = 0

  /** `active` is how many requests are in flight, this one included. */
  recordFailure(start: Timestamp, active: number): void {
    // Requests that were already in flight tell nothing about the new limit.
    if (start.clock < this.#halvedAt) return
    this.#halvedAt = performance.now()
    this.limit = Math.max(1, Math.min(this.limit, active) / 2)
  }

  recordSuccess(start: Timestamp, active: number): void {
    const now = takeTimestamp()
    // Only time spent idle is surely the site's, so a busy thread never makes a site look slow.
    this.#recentMs += (now.idle - start.idle - this.#recentMs) / RECENT_SAMPLES
    this.#samples = Math.min(this.#samples + 1, BASELINE_SAMPLES)
    const isSlow = this.#samples > 1 && this.#recentMs > this.#baselineMs * SLOW_FACTOR + SLOW_MARGIN_MS
    this.#baselineMs +=
      (now.clock - start.clock - this.#baselineMs) / (isSlow ? BASELINE_SAMPLES : this.#samples)
    if (isSlow) this.recordFailure(start, active)
    else this.limit += now.clock - this.#halvedAt > RECOVERY_MS ? 1 : 1 / this.limit
  }
}
