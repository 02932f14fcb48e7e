import type { Logger } from 'pino'
import { messageOf } from '../../errors.ts'
import { watch } from '../../store/watch.ts'
import { waitingEntries } from '../frontier.ts'
import { interruptCrawl } from '../interrupt.ts'
import { PageWorker, type Tools } from '../page-worker.ts'
import { loadPlan, type Models } from '../plan.ts'
import { loadCrawl } from '../state.ts'
import { takeBatches } from './queue.ts'

type Leave = () => Promise<void>

async function join(
  tools: Tools,
  models: Models,
  url: string,
  id: number,
  fail: (error: unknown) => Promise<void>,
): Promise<Leave> {
  const { store } = tools
  const plan = await loadPlan(store, models, await loadCrawl(store, id))
  const worker = new PageWorker(tools, plan)
  const stopTaking = takeBatches(url, plan, async (batch) => {
    try {
      await worker.work(await waitingEntries(store, id, batch))
    } catch (error) {
      await fail(error)
      throw error
    }
  })
  return async () => {
    await Promise.allSettled([stopTaking(), worker.close()])
  }
}

/** Works on every running crawl's batches, until stopped. */
export async function workOnCrawls(
  tools: Tools,
  models: Models,
  url: string,
  log: Logger,
  stop: AbortSignal,
): Promise<void> {
  const { store } = tools
  const joined = new Map<number, Leave>()

  async function look(): Promise<void> {
    const rows = await store.db.selectFrom('crawls').select('id').where('status', '=', 'running').execute()
    const running = rows.map(({ id }) => id)
    for (const [id, leave] of joined) {
      if (running.includes(id)) continue
      joined.delete(id)
      await leave()
    }
    for (const id of running.filter((id) => !joined.has(id))) {
      const fail = (error: unknown): Promise<void> => interruptCrawl(store, log, id, error)
      await join(tools, models, url, id, fail).then((leave) => joined.set(id, leave), fail)
    }
  }

  for await (const _ of watch(store, ['crawls'], stop)) {
    await look().catch((error) => log.error(`crawls cannot be joined: ${messageOf(error)}`))
  }
  await Promise.all([...joined.values()].map((leave) => leave()))
}
