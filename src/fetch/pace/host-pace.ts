import { LONGEST_WAIT_MS } from '../../template/format/fetch.ts'
import { Refusal } from '../failure.ts'
import type { SharedState } from '../types.ts'
import { ClusterShare } from './cluster-share.ts'
import { type Start, Strain, startNow } from './strain.ts'

/** The terms on which one request waits. */
export interface Terms {
  concurrency: number
  delayMs: number
  /** It goes to the front, because a page in the browser waits for it. */
  isUrgent: boolean
  /** An aborted request gets no turn. */
  signal: AbortSignal
}

interface Waiter extends Terms {
  resolve(start: Start): void
  reject(error: unknown): void
}

/** The one queue of all requests to a host, whichever crawl they belong to. */
export class HostPace {
  readonly #host: string
  readonly #strain = new Strain()
  readonly #share: ClusterShare | undefined
  readonly #waiting: Waiter[] = []
  #active = 0
  #lastStart = 0
  #pausedUntil = 0
  #timer: NodeJS.Timeout | undefined

  constructor(host: string, shared?: SharedState) {
    this.#host = host
    this.#share =
      shared &&
      new ClusterShare(shared, host, {
        demand: () => ({
          active: this.#active,
          wanted: Math.min(this.#active + this.#waiting.length, Math.floor(this.#strain.limit)),
          next: this.#waiting[0],
          pausedUntil: this.#pausedUntil,
        }),
        onGrant: (pausedUntil) => {
          this.#pausedUntil = Math.max(this.#pausedUntil, pausedUntil)
          this.#advance()
        },
      })
  }

  /** Whether forgetting this host would lose nothing that matters. */
  get isIdle(): boolean {
    const quietSince = Math.max(this.#lastStart + LONGEST_WAIT_MS, this.#pausedUntil)
    return this.#active + this.#waiting.length === 0 && Date.now() > quietSince
  }

  /** Waits for a turn, which must be ended by `leave`. */
  enter({ concurrency, delayMs, isUrgent, signal }: Terms): Promise<Start> {
    return new Promise((resolve, reject) => {
      const waiter = { concurrency, delayMs, isUrgent, signal, resolve, reject }
      if (isUrgent) this.#waiting.unshift(waiter)
      else this.#waiting.push(waiter)
      if (this.#waiting[0] === waiter) this.#advance()
    })
  }

  leave(start: Start, sign: 'success' | 'fault' | 'none'): void {
    if (sign === 'success') this.#strain.noteSuccess(start, this.#active)
    else if (sign === 'fault') this.#strain.noteFault(start, this.#active)
    this.#active--
    this.#advance()
  }

  pause(durationMs: number): void {
    this.#pausedUntil = Math.max(this.#pausedUntil, Date.now() + durationMs)
    this.#share?.renew()
  }

  /** Ends the waits of a session that was closed, wherever in the queue they are. */
  dropAborted(): void {
    for (const waiter of this.#waiting.splice(0)) {
      if (waiter.signal.aborted) waiter.reject(waiter.signal.reason)
      else this.#waiting.push(waiter)
    }
    this.#advance()
  }

  #advance(): void {
    clearTimeout(this.#timer)
    for (let next = this.#waiting[0]; next; next = this.#waiting[0]) {
      const now = Date.now()
      const waitMs = Math.max(this.#pausedUntil - now, next.delayMs - Math.max(0, now - this.#lastStart))
      if (next.signal.aborted) next.reject(next.signal.reason)
      else if (waitMs > LONGEST_WAIT_MS) next.reject(this.#tooLong(waitMs))
      else if (waitMs > 0) {
        this.#timer = setTimeout(() => this.#advance(), waitMs)
        return
      } else if (this.#active + 1 > Math.min(next.concurrency, this.#strain.limit)) return
      else if (this.#share?.take() === false) return
      else {
        this.#active++
        this.#lastStart = now
        next.resolve(startNow())
      }
      this.#waiting.shift()
    }
  }

  #tooLong(waitMs: number): Refusal {
    const asked = `${this.#host} asks for a pause of ${Math.round(waitMs / 1000)} s`
    return new Refusal(`${asked}, and a crawl waits at most ${LONGEST_WAIT_MS / 1000} s`)
  }
}
