import type { FrontierEntry } from '../store/crawl/frontier.ts'
import { countWaiting, loadWaitingEntries } from '../store/crawl/frontier.ts'
import type { Store } from '../store/store.ts'
import { watch } from '../store/watch.ts'
import { AsyncEvent } from '../threads/async-event.ts'
import { type CrawlDeps, PageWorker } from './page-worker.ts'
import type { CrawlPlan } from './plan.ts'

/** Takes a crawl's pages to whatever works on them. The frontier alone says when they are done. */
export interface WorkQueue {
  /** How many pages may be out at once. */
  maxInFlight: number
  /** Sending fewer at a time than this is not worth its cost. */
  minBatchSize: number
  /** Rejects when the pages will not be done. */
  send(entries: FrontierEntry[]): Promise<void>
  /** Whether pages that were sent have been lost on the way. */
  hasLostWork?(): Promise<boolean>
  close(): Promise<void>
}

export function openLocalQueue(tools: CrawlDeps, plan: CrawlPlan): WorkQueue {
  const worker = new PageWorker(tools, plan)
  return {
    maxInFlight: 1500,
    minBatchSize: 100,
    send: (entries) => worker.work(entries),
    close: () => worker.close(),
  }
}

/** Hands out the frontier's waiting pages until none are left and seeding is over, or `stop` is aborted. */
export async function dispatch(
  store: Store,
  plan: CrawlPlan,
  queue: WorkQueue,
  seeding: Promise<void>,
  stop: AbortSignal,
): Promise<void> {
  const bell = new AsyncEvent()
  let seeded = false
  let failure: { error: unknown } | undefined
  const fail = (error: unknown): void => {
    failure ??= { error }
    bell.notify()
  }
  seeding.then(() => {
    seeded = true
    bell.notify()
  }, fail)

  let maxDepth = plan.isBreadthFirst ? 0 : undefined
  /** Every page up to `done` is done, and every one up to `sent` has been sent, as far as the depth allows. */
  let done = 0
  let sent = 0

  for await (const _ of watch(store, [`crawl ${plan.id}`], stop, bell)) {
    if (failure) throw failure.error
    const wasSeeded = seeded
    const inFlight = await countWaiting(store, plan.id, { after: done, upTo: sent, maxDepth })
    done = inFlight.first === null ? sent : inFlight.first - 1

    const room = queue.maxInFlight - inFlight.count
    const entries =
      room >= queue.minBatchSize
        ? await loadWaitingEntries(store, plan.id, { after: sent, maxDepth, limit: room })
        : []
    if (entries.length > 0) {
      sent = (entries.at(-1) as FrontierEntry).position
      queue.send(entries).catch(fail)
    } else if (inFlight.count > 0) {
      if (await queue.hasLostWork?.()) sent = done
    } else if (wasSeeded) {
      const [deeper] =
        maxDepth === undefined ? [] : await loadWaitingEntries(store, plan.id, { after: 0, limit: 1 })
      if (!deeper) return
      maxDepth = (maxDepth as number) + 1
      done = sent = deeper.position - 1
      bell.notify()
    }
  }
}
