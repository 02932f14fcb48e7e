import { MAX_WAIT_MS } from '../../template/format/fetch.ts'
import { PermanentError } from '../errors.ts'
import { AdaptiveConcurrency, type Timestamp, takeTimestamp } from './adaptive-concurrency.ts'
import { type ClusterDeps, ClusterLease } from './cluster-lease.ts'

/** A request's conditions for getting a slot at a host. */
export interface SlotRequest {
  /** Sessions are served round-robin. */
  session: object
  concurrency: number
  delayMs: number
  /** It skips the queue, because a page in the browser waits for it. */
  isUrgent: boolean
  /** An aborted request gets no slot. */
  signal: AbortSignal
}

interface Waiter extends SlotRequest {
  resolve(start: Timestamp): void
  reject(error: unknown): void
}

interface Candidate {
  waiter: Waiter
  waitMs: number
  /** When its session was last served, as a sequence number. */
  turn: number
}

/** All requests to a host. Each session has a queue, and the one that was served longest ago goes next. */
export class HostThrottle {
  readonly #host: string
  readonly #concurrency = new AdaptiveConcurrency()
  readonly #lease: ClusterLease | undefined
  readonly #queues = new Map<object, Waiter[]>()
  readonly #lastTurns = new WeakMap<object, { turn: number; at: number }>()
  /** For each delay, when a request that keeps it last started. */
  readonly #delayedStarts = new Map<number, number>()
  #turns = 0
  #waiting = 0
  #active = 0
  #lastStart = 0
  #pausedUntil = 0
  #timer: NodeJS.Timeout | undefined

  constructor(host: string, cluster?: ClusterDeps) {
    this.#host = host
    this.#lease =
      cluster &&
      new ClusterLease(cluster, host, {
        demand: () => ({
          active: this.#active,
          wanted: Math.min(this.#active + this.#waiting, Math.floor(this.#concurrency.limit)),
          next: this.#findNext(Date.now())?.waiter,
          pausedUntil: this.#pausedUntil,
        }),
        onGrant: (pausedUntil) => {
          this.#pausedUntil = Math.max(this.#pausedUntil, pausedUntil)
          this.#advance()
        },
      })
  }

  /** Whether the host has no requests, pause or delay left, so that its throttle can be dropped. */
  get isIdle(): boolean {
    const quietSince = Math.max(this.#lastStart + MAX_WAIT_MS, this.#pausedUntil)
    return this.#active + this.#waiting === 0 && Date.now() > quietSince
  }

  /** Waits for a slot, which must be given back with `release`. */
  acquire({ session, concurrency, delayMs, isUrgent, signal }: SlotRequest): Promise<Timestamp> {
    return new Promise((resolve, reject) => {
      const waiter = { session, concurrency, delayMs, isUrgent, signal, resolve, reject }
      const queue = this.#queues.get(session) ?? []
      this.#queues.set(session, queue)
      this.#waiting++
      if (isUrgent) queue.unshift(waiter)
      else queue.push(waiter)
      if (queue[0] === waiter) this.#advance()
    })
  }

  release(start: Timestamp, outcome: 'success' | 'fault' | 'none'): void {
    if (outcome === 'success') this.#concurrency.recordSuccess(start, this.#active)
    else if (outcome === 'fault') this.#concurrency.recordFailure(start, this.#active)
    this.#active--
    this.#advance()
  }

  pause(durationMs: number): void {
    this.#pausedUntil = Math.max(this.#pausedUntil, Date.now() + durationMs)
    this.#lease?.renew()
  }

  /** Ends the waits of a session that was closed, wherever in the queue they are. */
  dropAborted(): void {
    for (const waiter of [...this.#queues.values()].flat()) {
      if (!waiter.signal.aborted) continue
      this.#remove(waiter)
      waiter.reject(waiter.signal.reason)
    }
    this.#advance()
  }

  #advance(): void {
    clearTimeout(this.#timer)
    while (this.#waiting > 0) {
      const now = Date.now()
      const { waiter, waitMs } = this.#findNext(now) as Candidate
      if (waiter.signal.aborted) waiter.reject(waiter.signal.reason)
      else if (waitMs > MAX_WAIT_MS) waiter.reject(this.#tooLong(waitMs))
      else if (waitMs > 0) {
        this.#timer = setTimeout(() => this.#advance(), waitMs)
        return
      } else if (this.#active + 1 > Math.min(waiter.concurrency, this.#concurrency.limit)) return
      else if (this.#lease?.tryAcquire() === false) return
      else this.#start(waiter, now)
      this.#remove(waiter)
    }
  }

  /** A request that must be refused comes first, then one that is due, then the one that is due soonest. */
  #findNext(now: number): Candidate | undefined {
    let next: Candidate | undefined
    for (const queue of this.#queues.values()) {
      const waiter = queue[0] as Waiter
      const { turn = 0, at = 0 } = this.#lastTurns.get(waiter.session) ?? {}
      const waitMs = Math.max(0, this.#pausedUntil - now, this.#delayLeft(waiter.delayMs, at, now))
      if (waiter.signal.aborted || waitMs > MAX_WAIT_MS) return { waiter, waitMs, turn }
      if (!next || (waitMs - next.waitMs || turn - next.turn) < 0) next = { waiter, waitMs, turn }
    }
    return next
  }

  /** Requests of two sessions lie apart by the shorter of their delays, so a slow crawl holds up no fast one. */
  #delayLeft(delayMs: number, ownStart: number, now: number): number {
    let left = delayMs - Math.max(0, now - ownStart)
    for (const [otherMs, start] of this.#delayedStarts) {
      if (now - start > otherMs) this.#delayedStarts.delete(otherMs)
      else left = Math.max(left, Math.min(delayMs, otherMs) - Math.max(0, now - start))
    }
    return left
  }

  #start({ session, delayMs, resolve }: Waiter, now: number): void {
    this.#active++
    this.#lastStart = now
    this.#lastTurns.set(session, { turn: ++this.#turns, at: now })
    if (delayMs > 0) this.#delayedStarts.set(delayMs, now)
    resolve(takeTimestamp())
  }

  #remove(waiter: Waiter): void {
    const queue = this.#queues.get(waiter.session) as Waiter[]
    if (queue[0] === waiter) queue.shift()
    else queue.splice(queue.indexOf(waiter), 1)
    if (queue.length === 0) this.#queues.delete(waiter.session)
    this.#waiting--
  }

  #tooLong(waitMs: number): PermanentError {
    const asked = `${this.#host} asks for a pause of ${Math.round(waitMs / 1000)} s`
    return new PermanentError(`${asked}, and a crawl waits at most ${MAX_WAIT_MS / 1000} s`)
  }
}
