import { createPostgresBackend, Queue, Worker } from 'bullmq'
import type { Outlet } from '../dispatch.ts'
import type { Range } from '../frontier.ts'
import type { Plan } from '../plan.ts'

/** A job names a stretch of the frontier and nothing more, so a lost one can be made again. */
export type Batch = Range

const BATCHES_OUT = 64
/** One is fetched while the one before is committed, and a third waits. */
const BATCHES_IN_HAND = 3
// How soon a killed worker's batches go to another.
const LOCK_MS = 10_000
const STALL_CHECK_MS = 2500

/** Each crawl has a queue of its own, so that a slow site never holds up another. */
function nameOf(plan: Plan): string {
  return `crawl-${plan.id}`
}

function connectionTo(url: string): { connectionString: string; migrate: true; max: number } {
  return { connectionString: url, migrate: true, max: 2 }
}

export function queueOutlet(url: string, plan: Plan): Outlet {
  const options = {
    connection: connectionTo(url),
    defaultJobOptions: { removeOnComplete: true, removeOnFail: true, attempts: 5, backoff: 1000 },
  }
  const queue = new Queue(nameOf(plan), options, createPostgresBackend)
  // The calls below fail with the same errors.
  queue.on('error', () => {})
  const batch = Math.min(128, Math.max(16, 2 * plan.concurrency))
  // An earlier leader may have left jobs for pages that are about to be sent again.
  let sending: Promise<unknown> = queue.drain(true)
  sending.catch(() => {})

  return {
    batch,
    window: batch * BATCHES_OUT,
    async send(entries) {
      const jobs = Array.from({ length: Math.ceil(entries.length / batch) }, (_, index) => {
        const part = entries.slice(index * batch, (index + 1) * batch)
        const positions = part.map(({ position }) => position)
        const maxDepth = Math.max(...part.map(({ depth }) => depth))
        return {
          name: 'pages',
          data: { after: Math.min(...positions) - 1, upTo: Math.max(...positions), maxDepth } satisfies Batch,
        }
      })
      sending = sending.then(() => queue.addBulk(jobs))
      await sending
    },
    async hasLostWork() {
      await sending
      return (await queue.getJobCountByTypes('waiting', 'active', 'delayed')) === 0
    },
    async close() {
      await sending.then(() => queue.obliterate({ force: true })).catch(() => {})
      await queue.close()
    },
  }
}

/** Takes a crawl's batches from its queue. Returns the way to stop, which leaves those in hand to others. */
export function takeBatches(
  url: string,
  plan: Plan,
  work: (batch: Batch) => Promise<void>,
): () => Promise<void> {
  const options = {
    connection: connectionTo(url),
    concurrency: BATCHES_IN_HAND,
    lockDuration: LOCK_MS,
    stalledInterval: STALL_CHECK_MS,
    maxStalledCount: 10,
    runRetryDelay: 1000,
  }
  const worker = new Worker(nameOf(plan), (job) => work(job.data), options, createPostgresBackend)
  // BullMQ reconnects by itself, and the leader sends again whatever is lost.
  worker.on('error', () => {})
  return () => worker.close(true)
}
