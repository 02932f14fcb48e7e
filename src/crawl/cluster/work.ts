import type { Logger } from 'pino'
import { reportFailures } from '../../log.ts'
import {
  type Batch,
  deleteBatch,
  LEASE_MS,
  leaseBatches,
  listQueues,
  type Queue,
  setLeases,
} from '../../store/postgres/queue.ts'
import { watch } from '../../store/watch.ts'
import { AsyncEvent } from '../../threads/async-event.ts'
import { pause } from '../../threads/pause.ts'
import { waitingEntries } from '../frontier.ts'
import { interruptCrawl } from '../interrupt.ts'
import { PageWorker, type Tools } from '../page-worker.ts'
import { loadPlan, type Models } from '../plan.ts'
import { loadCrawl } from '../state.ts'

/** One is fetched while the one before is committed, and a third waits. */
const BATCHES_IN_HAND = 3

/** This process's part in one queue. */
interface Share {
  crawl: number
  worker: PageWorker
  /** The batches that it has leased. */
  held: Set<number>
}

/** Works on the batches of every crawl that is being handed out, until stopped. */
export async function workOnCrawls(
  tools: Tools,
  models: Models,
  log: Logger,
  stop: AbortSignal,
): Promise<void> {
  const { store } = tools
  const shares = new Map<string, Share>()
  const bell = new AsyncEvent()
  const failures = reportFailures(log, 'batches of pages cannot be taken')
  const listHeld = (): number[] => [...shares.values()].flatMap(({ held }) => [...held])

  async function join({ id, crawl }: Queue): Promise<void> {
    try {
      const plan = await loadPlan(store, models, await loadCrawl(store, crawl))
      shares.set(id, { crawl, worker: new PageWorker(tools, plan), held: new Set() })
    } catch (error) {
      await interruptCrawl(store, log, crawl, error)
    }
  }

  async function leave(queue: string, { worker }: Share): Promise<void> {
    shares.delete(queue)
    await worker.close().catch(failures.report)
  }

  /** A batch that fails is left to its lease, after which any worker tries it again. */
  async function work({ id, queue, pages }: Batch): Promise<void> {
    const { crawl, worker, held } = shares.get(queue) as Share
    held.add(id)
    try {
      await worker.work(await waitingEntries(store, crawl, JSON.parse(pages)))
      if (!stop.aborted) await deleteBatch(store, id)
    } catch (error) {
      await interruptCrawl(store, log, crawl, error)
    }
    held.delete(id)
    bell.notify()
  }

  async function look(): Promise<void> {
    const queues = await listQueues(store)
    for (const [queue, share] of shares) if (!queues.some(({ id }) => id === queue)) await leave(queue, share)
    for (const queue of queues) if (!shares.has(queue.id)) await join(queue)
    const wanted = new Map<string, number>()
    for (const [queue, { held }] of shares)
      if (held.size < BATCHES_IN_HAND) wanted.set(queue, BATCHES_IN_HAND - held.size)
    if (wanted.size > 0) for (const batch of await leaseBatches(store, wanted, listHeld())) void work(batch)
  }

  async function renewLeases(): Promise<void> {
    for (; !stop.aborted; await pause(LEASE_MS / 4, stop)) {
      const held = listHeld()
      if (held.length > 0) await setLeases(store, held, 'renewed').catch(failures.report)
    }
  }

  const renewing = renewLeases()
  for await (const _ of watch(store, ['batches', 'crawls'], stop, bell)) {
    await look().then(failures.clear, failures.report)
  }
  const unfinished = listHeld()
  await Promise.all([renewing, ...[...shares].map(([queue, share]) => leave(queue, share))])
  if (unfinished.length > 0) await setLeases(store, unfinished, 'ended').catch(failures.report)
}
