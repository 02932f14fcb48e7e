import { setTimeout as sleep } from 'node:timers/promises'
import type { Meilisearch } from 'meilisearch'

const POLL_MS = 20
const TIMEOUT_MS = 10 * 60_000

/**
 * Waits for tasks, and gives the cause of the first that failed. The client's own wait takes a failure for an
 * end like any other, and leaves its timer running after an error.
 */
export async function failureOf(client: Meilisearch, uids: number[]): Promise<string | undefined> {
  let failure: string | undefined
  for (const uid of uids) {
    const deadline = Date.now() + TIMEOUT_MS
    let task = await client.tasks.getTask(uid)
    while (task.finishedAt === null) {
      if (Date.now() > deadline) throw new Error(`Meilisearch has not finished task ${uid} in ten minutes`)
      await sleep(POLL_MS)
      task = await client.tasks.getTask(uid)
    }
    if (task.status !== 'succeeded') failure ??= task.error?.message ?? `The task was ${task.status}`
  }
  return failure
}
