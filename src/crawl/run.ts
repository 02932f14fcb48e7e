import type { Indexer } from '../search/indexer.ts'
import { untilAborted } from '../threads/until-aborted.ts'
import { dispatch, type Outlet } from './dispatch.ts'
import { conclude } from './finish/conclude.ts'
import { applyRepair, mayRepairItself, proposeRepair } from './finish/repair.ts'
import { requestSecondLooks } from './finish/second-look.ts'
import { addCopies } from './keyless/add-copies.ts'
import type { Tools } from './page-worker.ts'
import { loadPlan, type Models, type Plan } from './plan.ts'
import { seed } from './seeding.ts'
import { type CrawlState, endCrawl, whileRunning } from './state.ts'

export interface LeaderTools extends Tools {
  models: Models
  indexer: Indexer
  openOutlet(plan: Plan): Outlet
}

/** Works through the frontier's waiting pages, while `seeding` may still add more. */
async function readWaitingPages(
  tools: LeaderTools,
  plan: Plan,
  seeding: Promise<void>,
  stop: AbortSignal,
): Promise<void> {
  const outlet = tools.openOutlet(plan)
  try {
    await dispatch(tools.store, plan, outlet, seeding, stop)
  } finally {
    await outlet.close()
  }
}

async function discoverAndRead(
  tools: LeaderTools,
  plan: Plan,
  crawl: CrawlState,
  stop: AbortSignal,
): Promise<void> {
  const over = new AbortController()
  const session = tools.fetcher.openSession(plan.template, { crawlId: String(plan.id) })
  const seeding = seed(tools.store, plan, crawl, session, AbortSignal.any([stop, over.signal]))
  try {
    await readWaitingPages(tools, plan, seeding, stop)
  } finally {
    over.abort()
    await session.close()
    // An error in seeding has been thrown by `dispatch`, or is that of being stopped.
    await Promise.allSettled([seeding])
  }
}

async function readAllPages(
  tools: LeaderTools,
  plan: Plan,
  crawl: CrawlState,
  stop: AbortSignal,
): Promise<void> {
  if (crawl.progress.seeded) await readWaitingPages(tools, plan, Promise.resolve(), stop)
  else await discoverAndRead(tools, plan, crawl, stop)
  while (!stop.aborted) {
    await addCopies(tools, plan, stop)
    const hasMore = await whileRunning(tools.store, plan.id, (writer, current) =>
      requestSecondLooks(writer, plan, current),
    )
    if (!hasMore) return
    await readWaitingPages(tools, plan, Promise.resolve(), stop)
  }
}

/**
 * Takes a running crawl to its end, from wherever it stands. When `stop` is aborted it returns early, and
 * the crawl can be taken up again.
 */
export async function runCrawl(tools: LeaderTools, crawl: CrawlState, stop: AbortSignal): Promise<void> {
  const { store } = tools
  const plan = await loadPlan(store, tools.models, crawl)
  if (!crawl.progress.verdict && !crawl.progress.accepted) await readAllPages(tools, plan, crawl, stop)
  if (stop.aborted) return

  const concluded = await whileRunning(store, plan.id, async (writer, current) => {
    current.progress.verdict ??= await conclude(writer, plan, current)
    return current
  })
  const verdict = concluded?.progress.verdict
  if (!verdict) return
  const wantsRepair = verdict === 'held' && plan.template.repair !== 'off'
  const repair = wantsRepair ? await proposeRepair(tools, plan, stop) : undefined
  await untilAborted(tools.indexer.caughtUp(), stop)
  if (stop.aborted) return

  await whileRunning(store, plan.id, async (writer, current) => {
    if (repair) {
      await writer.db
        .updateTable('crawls')
        .set({ repair: JSON.stringify(repair) })
        .where('id', '=', plan.id)
        .execute()
      current.progress.repair = 'reason' in repair ? 'none' : 'offered'
      if ('template' in repair && (await mayRepairItself(writer, current, repair)))
        await applyRepair(writer, current, repair)
    }
    await endCrawl(writer, current, verdict)
  })
}
