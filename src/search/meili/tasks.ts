import { setTimeout as sleep } from 'node:timers/promises'
import type { Meilisearch, Task } from 'meilisearch'

const POLL_MS = 20
const SUSPECT_AFTER_MS = 5000

/** A long wait is in order while Meilisearch works, on whatever task. A corrupt index can halt its whole queue. */
async function finished(client: Meilisearch, uid: number): Promise<Task> {
  let checkAt = Date.now() + SUSPECT_AFTER_MS
  let wasIdle = false
  for (; ; await sleep(POLL_MS)) {
    const task = await client.tasks.getTask(uid)
    if (task.finishedAt !== null) return task
    if (Date.now() < checkAt) continue
    const isIdle = (await client.tasks.getTasks({ statuses: ['processing'], limit: 1 })).results.length === 0
    if (isIdle && wasIdle) throw new Error("Meilisearch's queue of tasks stands still; see its log")
    wasIdle = isIdle
    checkAt = Date.now() + SUSPECT_AFTER_MS
  }
}

/**
 * Waits for tasks, and gives the cause of the first that failed. The client's own wait takes a failure for an
 * end like any other, and leaves its timer running after an error.
 */
export async function failureOf(client: Meilisearch, uids: number[]): Promise<string | undefined> {
  let failure: string | undefined
  for (const uid of uids) {
    const { status, error } = await finished(client, uid)
    if (status !== 'succeeded') failure ??= error?.message ?? `The task was ${status}`
  }
  return failure
}
