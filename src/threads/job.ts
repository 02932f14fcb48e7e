import { GleaneryError } from '../errors.ts'

/** Who a job is done for. Callers with different ids take turns. */
export interface Caller {
  id: string
  isAdmin: boolean
}

const SERVER: Caller = { id: 'server', isAdmin: true }

// One object for all jobs, since most end this way and a stack trace would cost more than the job.
const ABANDONED = new GleaneryError('unavailable', 'The query was stopped, as nobody waits for its answer')

/** The work done for one request. It stops at its deadline, or when its caller leaves. */
export class Job {
  readonly caller: Caller
  readonly timeoutMs: number
  /** How long its statements have run in the store. */
  spentMs = 0
  /** Its place among its caller's jobs that wait for the store. */
  queuedAt = performance.now()
  /** Set once it has been stopped. */
  reason: Error | undefined
  #listeners: Set<(reason: Error) => void> | undefined
  #controller: AbortController | undefined
  #deadline: NodeJS.Timeout | undefined

  /** By default a job is the server's own, and has no deadline. */
  constructor(caller = SERVER, timeoutMs = Infinity) {
    this.caller = caller
    this.timeoutMs = timeoutMs
  }

  /** Made on demand, since an answer from the cache needs none. */
  get signal(): AbortSignal {
    if (!this.#controller) {
      const controller = new AbortController()
      this.#controller = controller
      this.onStop((reason) => controller.abort(reason))
    }
    return this.#controller.signal
  }

  /** The jobs of the requests that wait for this one. */
  waitingJobs(): Job[] {
    return [this]
  }

  /** Calls the listener at once if the job has stopped already. Returns the way to stop listening. */
  onStop(listener: (reason: Error) => void): () => void {
    this.#listeners ??= new Set()
    if (this.reason) listener(this.reason)
    else this.#listeners.add(listener)
    return () => this.#listeners?.delete(listener)
  }

  stop(reason: Error = ABANDONED): void {
    if (this.reason) return
    this.reason = reason
    clearTimeout(this.#deadline)
    for (const listener of this.#listeners ?? []) listener(reason)
    this.#listeners = undefined
  }

  /** Fails as soon as the job is stopped. The first call starts the time to the deadline. */
  run<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.reason) return Promise.reject(this.reason)
    if (this.timeoutMs < Infinity) this.#deadline ??= setTimeout(() => this.#expire(), this.timeoutMs)
    return new Promise((resolve, reject) => {
      this.onStop(reject)
      work().then(resolve, reject)
    })
  }

  /** Runs one step of long work as a job of its own, with its own deadline. It stops when this one does. */
  async runStep<Result>(timeoutMs: number, work: (step: Job) => Promise<Result>): Promise<Result> {
    const step = new Job(this.caller, timeoutMs)
    const stopListening = this.onStop((reason) => step.stop(reason))
    try {
      return await step.run(() => work(step))
    } finally {
      stopListening()
      step.stop()
    }
  }

  #expire(): void {
    const advice = 'Narrow it, try again when the server is less busy, or raise GLEANERY_QUERY_TIMEOUT_MS'
    this.stop(
      new GleaneryError('query_timeout', `The query was stopped after ${this.timeoutMs / 1000} s. ${advice}`),
    )
  }
}

/** Work whose result several jobs want. It goes on for as long as one of them does. */
export class SharedJob extends Job {
  readonly #members = new Set<Job>()

  join(member: Job): void {
    if (this.#members.has(member)) return
    this.#members.add(member)
    const stopListening = member.onStop(() => {
      // The last one stays, so that a statement that is still ending has somebody to be charged to.
      if (this.#members.size > 1) this.#members.delete(member)
      else this.stop()
    })
    this.onStop(stopListening)
  }

  override waitingJobs(): Job[] {
    return [...this.#members].flatMap((member) => member.waitingJobs())
  }
}
