import { runInNewContext } from 'node:vm'

/** Runs synchronous work on this thread, and throws if it takes too long, as a runaway regex does. */
export function runWithTimeout<Result>(work: () => Result, timeoutMs: number): Result {
  return runInNewContext('work()', { work }, { timeout: timeoutMs })
}
