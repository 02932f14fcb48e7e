import type { Logger } from 'pino'
import { reportFailures } from '../../log.ts'
import { loadWaitingEntries } from '../../store/crawl/frontier.ts'
import {
  deleteBatch,
  LEASE_MS,
  type LeasedBatch,
  leaseBatches,
  listQueues,
  type QueueRow,
  setLeases,
} from '../../store/postgres/queue.ts'
import { watch } from '../../store/watch.ts'
import { AsyncEvent } from '../../threads/async-event.ts'
import { pause } from '../../threads/pause.ts'
import { interruptCrawl } from '../interrupt.ts'
import { type CrawlDeps, PageWorker } from '../page-worker.ts'
import { type DiscoveryModels, loadPlan } from '../plan.ts'
import { loadCrawl } from '../state.ts'

/** One is fetched while the one before is committed, and a third waits. */
const MAX_LEASED_BATCHES = 3

/** This process's part in one queue. */
interface QueueConsumer {
  crawl: number
  worker: PageWorker
  /** The batches that it has leased. */
  held: Set<number>
}

/** Works on the batches of every crawl that is being handed out, until stopped. */
export async function workOnCrawls(
  tools: CrawlDeps,
  models: DiscoveryModels,
  log: Logger,
  stop: AbortSignal,
): Promise<void> {
  const { store } = tools
  const consumers = new Map<string, QueueConsumer>()
  const bell = new AsyncEvent()
  const failures = reportFailures(log, 'batches of pages cannot be taken')
  const listHeld = (): number[] => [...consumers.values()].flatMap(({ held }) => [...held])

  async function join({ id, crawl }: QueueRow): Promise<void> {
    try {
      const plan = await loadPlan(store, models, await loadCrawl(store, crawl))
      consumers.set(id, { crawl, worker: new PageWorker(tools, plan), held: new Set() })
    } catch (error) {
      await interruptCrawl(store, log, crawl, error)
    }
  }

  async function leave(queue: string, { worker }: QueueConsumer): Promise<void> {
    consumers.delete(queue)
    await worker.close().catch(failures.report)
  }

  /** A batch that fails is left to its lease, after which any worker tries it again. */
  async function work({ id, queue, pages }: LeasedBatch): Promise<void> {
    const { crawl, worker, held } = consumers.get(queue) as QueueConsumer
    held.add(id)
    try {
      await worker.work(await loadWaitingEntries(store, crawl, JSON.parse(pages)))
      if (!stop.aborted) await deleteBatch(store, id)
    } catch (error) {
      await interruptCrawl(store, log, crawl, error)
    }
    held.delete(id)
    bell.notify()
  }

  async function poll(): Promise<void> {
    const queues = await listQueues(store)
    for (const [queue, consumer] of consumers)
      if (!queues.some(({ id }) => id === queue)) await leave(queue, consumer)
    for (const queue of queues) if (!consumers.has(queue.id)) await join(queue)
    const wanted = new Map<string, number>()
    for (const [queue, { held }] of consumers)
      if (held.size < MAX_LEASED_BATCHES) wanted.set(queue, MAX_LEASED_BATCHES - held.size)
    const batches = wanted.size > 0 ? await leaseBatches(store, wanted, listHeld()) : []
    const abandoned = batches.filter(({ wasAbandoned }) => wasAbandoned).length
    if (abandoned > 0)
      log.warn({ batches: abandoned }, 'a worker has stopped or hangs, so this one takes over its pages')
    for (const batch of batches) void work(batch)
  }

  async function renewLeases(): Promise<void> {
    for (; !stop.aborted; await pause(LEASE_MS / 4, stop)) {
      const held = listHeld()
      if (held.length > 0) await setLeases(store, held, 'renewed').catch(failures.report)
    }
  }

  const renewing = renewLeases()
  for await (const _ of watch(store, ['batches', 'crawls'], stop, bell)) {
    await poll().then(failures.clear, failures.report)
  }
  const unfinished = listHeld()
  await Promise.all([renewing, ...[...consumers].map(([queue, consumer]) => leave(queue, consumer))])
  if (unfinished.length > 0) await setLeases(store, unfinished, 'ended').catch(failures.report)
}
