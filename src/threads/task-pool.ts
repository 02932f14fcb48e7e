import { Piscina } from 'piscina'
import { GleaneryError } from '../errors.ts'
import { HEAP_LIMIT_MB, threadOptions } from './entry.ts'
import type { TaskCall, TaskResult, Tasks } from './tasks.ts'

const WATCHDOG_INTERVAL_MS = 250

/** A task ran out of time or memory, and its thread was replaced. */
export class TaskStopped extends Error {
  /** How many steps it had begun. */
  readonly step: number

  constructor(message: string, step: number) {
    super(message)
    this.step = step
  }
}

/** Threads for work on untrusted pages and regexes, which can be stopped at any point. */
export class TaskPool<Named extends Tasks> {
  readonly #pool: Piscina<TaskCall, TaskResult>
  readonly #spareCounters: Int32Array[] = []

  constructor(module: URL, threads: { min: number; max: number }) {
    this.#pool = new Piscina({
      filename: module.href,
      minThreads: threads.min,
      maxThreads: threads.max,
      idleTimeout: 60_000,
      recordTiming: false,
      ...threadOptions,
    })
    // A thread that fails between tasks is replaced, and no caller hears of it.
    this.#pool.on('error', (error) => process.emitWarning(error))
  }

  /** The limit is on each step, so waiting for a thread does not count. */
  async run<Name extends keyof Named & string>(
    name: Name,
    input: Parameters<Named[Name]>[0],
    stepLimitMs: number,
  ): Promise<Awaited<ReturnType<Named[Name]>>> {
    const steps = this.#spareCounters.pop() ?? new Int32Array(new SharedArrayBuffer(4))
    const abort = new AbortController()
    let step = 0
    let stepBegan = 0
    const watchdog = setInterval(() => {
      if (step !== Atomics.load(steps, 0)) {
        step = Atomics.load(steps, 0)
        stepBegan = performance.now()
      } else if (step > 0 && performance.now() - stepBegan > stepLimitMs) abort.abort()
    }, WATCHDOG_INTERVAL_MS)

    let result: TaskResult
    try {
      result = await this.#pool.run({ name, input, steps }, { signal: abort.signal })
    } catch (error) {
      if (abort.signal.aborted) throw new TaskStopped(`took longer than ${stepLimitMs / 1000} s`, step)
      if ((error as { code?: string }).code !== 'ERR_WORKER_OUT_OF_MEMORY') throw error
      throw new TaskStopped(`needed more than ${HEAP_LIMIT_MB} MB of memory`, Atomics.load(steps, 0))
    } finally {
      clearInterval(watchdog)
    }
    this.#spareCounters.push(steps.fill(0))
    if ('error' in result)
      throw new GleaneryError(result.error.code, result.error.message, result.error.issues)
    return result.value as Awaited<ReturnType<Named[Name]>>
  }

  close(): Promise<void> {
    return this.#pool.destroy()
  }
}
