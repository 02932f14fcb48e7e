import { randomUUID } from 'node:crypto'
import { chunk } from 'es-toolkit'
import type { Logger } from 'pino'
import { errorMessage } from '../../errors.ts'
import type { FrontierEntry, FrontierRange } from '../../store/crawl/frontier.ts'
import { addBatches, closeQueue, countBatches, openQueue } from '../../store/postgres/queue.ts'
import type { Store } from '../../store/store.ts'
import type { WorkQueue } from '../dispatch.ts'
import type { CrawlPlan } from '../plan.ts'

const MAX_BATCHES_IN_FLIGHT = 64
const NO_WORKER_WARNING_MS = 30_000

/** The stretches of the frontier that hold these entries, `size` in each. */
function splitIntoRanges(entries: FrontierEntry[], size: number): FrontierRange[] {
  return chunk(entries, size).map((part) => {
    const positions = part.map(({ position }) => position)
    const maxDepth = Math.max(...part.map(({ depth }) => depth))
    return { after: Math.min(...positions) - 1, upTo: Math.max(...positions), maxDepth }
  })
}

/** Hands a crawl's pages to the cluster's workers. Each call opens a new queue, so a slow site holds up no other. */
export function openClusterQueue(store: Store, plan: CrawlPlan, log: Logger): WorkQueue {
  const queue = { id: randomUUID(), crawl: plan.id }
  const batch = Math.min(128, Math.max(16, 2 * plan.concurrency))
  let sending: Promise<void> | undefined
  let warnAt = performance.now() + NO_WORKER_WARNING_MS

  return {
    minBatchSize: batch,
    maxInFlight: batch * MAX_BATCHES_IN_FLIGHT,
    send(entries) {
      const pages = splitIntoRanges(entries, batch).map((range) => JSON.stringify(range))
      // As a write, it fails for a leader that has been replaced.
      sending ??= store.write((writer) => openQueue(writer, queue))
      sending = sending.then(() => addBatches(store, queue.id, pages))
      return sending
    },
    async hasLostWork() {
      await sending
      const { all, leased } = await countBatches(store, queue.id)
      if (leased > 0 || all === 0) warnAt = performance.now() + NO_WORKER_WARNING_MS
      else if (performance.now() > warnAt) {
        log.warn({ crawl: plan.id }, 'no worker takes the pages of this crawl. Start `gleanery worker`.')
        warnAt = Number.POSITIVE_INFINITY
      }
      return all === 0
    },
    async close() {
      // An error in sending has gone to the sender.
      await Promise.allSettled([sending])
      await closeQueue(store, queue.id).catch((error) =>
        log.warn({ crawl: plan.id }, `the crawl's queue is left to be cleared later: ${errorMessage(error)}`),
      )
    },
  }
}
