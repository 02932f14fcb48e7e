import { availableParallelism } from 'node:os'
import { LRUCache } from 'lru-cache'
import { GleaneryError } from '../errors.ts'
import type { Job } from '../threads/job.ts'
import type { Maintenance } from './backend.ts'

const TICK_MS = 10
const CLOSED = new GleaneryError('unavailable', 'The server is stopping')

/**
 * A job starts in the first lane, and moves on when it has spent `untilMs` in the store. In each lane a reader may
 * run `share` statements at once, and all readers together one more. The admin's come on top of those.
 */
const LANES = [
  { untilMs: 60, share: 2, adminShare: 2 },
  { untilMs: 1000, share: availableParallelism() < 4 ? 1 : 2, adminShare: 1 },
  { untilMs: Infinity, share: 1, adminShare: 1 },
]

/** The most statements that run at once, and so the most connections that they need. */
export const MAX_RUNNING = LANES.reduce((sum, { share, adminShare }) => sum + share + 1 + adminShare, 0)

/** It calls `started` once it has a connection, and fails soon after `signal` is aborted. It may be run again, and must stop listening when it ends. */
export type Statement<Result> = (signal: AbortSignal, started: () => void) => Promise<Result>

interface QueuedStatement {
  job: Job
  statement: Statement<unknown>
  resolve(result: unknown): void
  reject(error: unknown): void
}

interface RunningStatement {
  task: QueuedStatement
  /** Whose share it uses. */
  owner: Job
  lane: Lane
  abort: AbortController
  hasStarted: boolean
  ended: Promise<void> | undefined
}

interface Lane {
  untilMs: number
  share: number
  adminShare: number
  /** By caller's id, when a statement of theirs last began. */
  lastTurns: LRUCache<string, number>
}

/** Shared work is as urgent as the most urgent request that waits for it. */
function findOwner({ job }: QueuedStatement): Job {
  return job
    .waitingJobs()
    .reduce((best, other) =>
      (Number(best.caller.isAdmin) - Number(other.caller.isAdmin) || other.spentMs - best.spentMs) < 0
        ? other
        : best,
    )
}

/**
 * Decides whose statement runs next, as a multilevel feedback queue. The cost of a query cannot be told beforehand,
 * so each gets a short try. One that needs longer moves to a slower lane or, if that is full, is stopped and
 * run again there later. So however many heavy queries there are, a light one waits only for their short tries.
 */
export class QueryScheduler {
  readonly #lanes: Lane[] = LANES.map((lane) => ({ ...lane, lastTurns: new LRUCache({ max: 1000 }) }))
  // Arrays, because the tables that a busy Set leaves behind keep finished tasks and their rows from being collected.
  #waiting: QueuedStatement[] = []
  #running: RunningStatement[] = []
  /** Making a signal costs more than a short statement does, so one that was not aborted serves again. */
  readonly #spareAborts: AbortController[] = []
  readonly #maintenance: Maintenance | undefined
  #ticker: NodeJS.Timeout | undefined
  #maintaining: Promise<void> | undefined
  #isClosed = false

  constructor(maintenance?: Maintenance) {
    this.#maintenance = maintenance
  }

  /** Fails as soon as the job is stopped. */
  run<Result>(job: Job, statement: Statement<Result>): Promise<Result> {
    if (this.#isClosed) job.stop(CLOSED)
    if (job.reason) return Promise.reject(job.reason)
    let stopListening: (() => void) | undefined
    return new Promise<Result>((resolve, reject) => {
      const task: QueuedStatement = { job, statement, resolve, reject }
      stopListening = job.onStop((reason) => {
        this.#waiting = this.#waiting.filter((other) => other !== task)
        for (const run of this.#running) if (run.task === task) run.abort.abort(reason)
        reject(reason)
      })
      this.#waiting.push(task)
      this.#ticker ??= setInterval(() => this.#tick(), TICK_MS)
      this.#dispatch()
    }).finally(stopListening)
  }

  /** Stops the jobs that have statements here, and any that come later. */
  close(): void {
    this.#isClosed = true
    for (const { job } of this.#waiting) job.stop(CLOSED)
    for (const { task } of this.#running) task.job.stop(CLOSED)
  }

  /** Shared work that has proved slow stays slow, whoever joins it. */
  #findLane({ job }: QueuedStatement, owner: Job): Lane {
    const spentMs = Math.max(job.spentMs, owner.spentMs)
    return this.#lanes.find(({ untilMs }) => spentMs < untilMs) as Lane
  }

  #hasRoom(lane: Lane, { caller }: Job): boolean {
    let own = 0
    let peers = 0
    for (const { lane: used, owner } of this.#running) {
      if (used !== lane || owner.caller.isAdmin !== caller.isAdmin) continue
      peers++
      if (owner.caller.id === caller.id) own++
    }
    return caller.isAdmin ? peers < lane.adminShare : own < lane.share && peers <= lane.share
  }

  /** The caller that has waited longest goes first, with its oldest job. */
  #dispatch(): void {
    for (;;) {
      let next: (Pick<RunningStatement, 'task' | 'owner' | 'lane'> & { lastTurn: number }) | undefined
      for (const task of this.#waiting) {
        const owner = findOwner(task)
        const lane = this.#findLane(task, owner)
        if (!this.#hasRoom(lane, owner)) continue
        const lastTurn = lane.lastTurns.peek(owner.caller.id) ?? 0
        if (!next || (lastTurn - next.lastTurn || owner.queuedAt - next.owner.queuedAt) < 0)
          next = { task, owner, lane, lastTurn }
      }
      if (!next) return
      const { task, owner, lane } = next
      this.#waiting = this.#waiting.filter((other) => other !== task)
      const run: RunningStatement = {
        task,
        owner,
        lane,
        abort: this.#spareAborts.pop() ?? new AbortController(),
        hasStarted: false,
        ended: undefined,
      }
      run.ended = this.#execute(run)
    }
  }

  #enter(run: RunningStatement, lane: Lane): void {
    run.lane = lane
    lane.lastTurns.set(run.owner.caller.id, performance.now())
    // No job leaves the last lane, so there a caller's jobs take turns too.
    if (lane.untilMs === Infinity) run.owner.queuedAt = performance.now()
  }

  async #execute(run: RunningStatement): Promise<void> {
    const { task, abort } = run
    this.#running.push(run)
    this.#enter(run, run.lane)
    try {
      const started = (): void => {
        run.hasStarted = true
      }
      if (run.lane !== this.#lanes[0]) await this.#runMaintenance()
      abort.signal.throwIfAborted()
      task.resolve(await task.statement(abort.signal, started))
    } catch (error) {
      if (abort.signal.aborted && !task.job.reason) this.#waiting.push(task)
      else task.reject(error)
    }
    this.#running = this.#running.filter((other) => other !== run)
    if (!abort.signal.aborted) this.#spareAborts.push(abort)
    this.#dispatch()
  }

  /** When maintenance is due, no slow statement starts until the running ones have ended and it has been done. */
  async #runMaintenance(): Promise<void> {
    const maintenance = this.#maintenance
    if (!this.#maintaining && maintenance?.isDue()) {
      const ends = this.#running.filter((other) => other.hasStarted).map(({ ended }) => ended)
      this.#maintaining = Promise.all(ends)
        .then(maintenance.run)
        .finally(() => {
          this.#maintaining = undefined
        })
    }
    await this.#maintaining
  }

  /** Time is counted in ticks, not by the clock, so that a stall of this thread is charged to nobody. */
  #tick(): void {
    this.#dispatch()
    for (const run of this.#running) {
      if (!run.hasStarted || run.abort.signal.aborted) continue
      for (const job of new Set([run.task.job, ...run.task.job.waitingJobs()])) job.spentMs += TICK_MS
      const owner = findOwner(run.task)
      const lane = this.#findLane(run.task, owner)
      if (lane.untilMs <= run.lane.untilMs) continue
      run.owner = owner
      if (!this.#maintaining && this.#hasRoom(lane, owner)) this.#enter(run, lane)
      else run.abort.abort()
    }
    if (this.#running.length + this.#waiting.length > 0) return
    clearInterval(this.#ticker)
    this.#ticker = undefined
  }
}
