import { setTimeout as sleep } from 'node:timers/promises'
import type { Meilisearch, Task } from 'meilisearch'

const POLL_MS = 20
const SLOW_POLL_MS = 250
const BLOCKED_AFTER_MS = 2000
/** No round's own work takes so long. */
const HUNG_AFTER_MS = 10 * 60_000

/** Meilisearch has one queue for all its indexes, so a task may wait long behind those of another application. */
export class TaskWaiter {
  readonly #client: Meilisearch
  readonly #prefix: string
  readonly #onBlocked: () => Promise<void>

  /** `onBlocked` is called again and again while Meilisearch works on no index whose uid has the prefix. */
  constructor(client: Meilisearch, prefix: string, onBlocked: () => Promise<void>) {
    this.#client = client
    this.#prefix = prefix
    this.#onBlocked = onBlocked
  }

  /**
   * Waits for tasks, and gives the cause of the first that failed. The client's own wait takes a failure for an
   * end like any other, and leaves its timer running after an error.
   */
  async findFailure(uids: number[]): Promise<string | undefined> {
    let failure: string | undefined
    for (const uid of uids) {
      const { status, error } = await this.#wait(uid)
      if (status !== 'succeeded') failure ??= error?.message ?? `The task was ${status}`
    }
    return failure
  }

  async #wait(uid: number): Promise<Task> {
    const startedAt = Date.now()
    let wasServed = true
    for (;;) {
      const task = await this.#client.tasks.getTask(uid)
      if (task.finishedAt !== null) return task
      const isSlow = Date.now() - startedAt > BLOCKED_AFTER_MS
      if (isSlow) {
        const { results } = await this.#client.tasks.getTasks({ statuses: ['processing'], limit: 1 })
        const isServed = results.some(({ indexUid }) => indexUid?.startsWith(this.#prefix))
        // One look may fall between two tasks.
        if ((!isServed && !wasServed) || Date.now() - startedAt > HUNG_AFTER_MS) await this.#onBlocked()
        wasServed = isServed
      }
      await sleep(isSlow ? SLOW_POLL_MS : POLL_MS)
    }
  }
}
