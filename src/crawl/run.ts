import type { Indexer } from '../search/indexer.ts'
import { updateCrawl } from '../store/crawl/crawls.ts'
import { untilAborted } from '../threads/until-aborted.ts'
import { dispatch, type WorkQueue } from './dispatch.ts'
import { concludeCrawl } from './finish/conclude.ts'
import { queueRechecks } from './finish/recheck.ts'
import { applyRepair, mayAutoRepair, proposeRepair } from './finish/repair.ts'
import { addCopies } from './keyless/add-copies.ts'
import type { CrawlDeps } from './page-worker.ts'
import { type CrawlPlan, type DiscoveryModels, loadPlan } from './plan.ts'
import { seedFrontier } from './seeding.ts'
import { type CrawlState, endCrawl, whileRunning } from './state.ts'

export interface LeaderDeps extends CrawlDeps {
  models: DiscoveryModels
  indexer: Indexer
  openQueue(plan: CrawlPlan): WorkQueue
}

/** Works through the frontier's waiting pages, while `seeding` may still add more. */
async function readWaitingPages(
  deps: LeaderDeps,
  plan: CrawlPlan,
  seeding: Promise<void>,
  stop: AbortSignal,
): Promise<void> {
  const queue = deps.openQueue(plan)
  try {
    await dispatch(deps.store, plan, queue, seeding, stop)
  } finally {
    await queue.close()
  }
}

async function discoverAndRead(
  deps: LeaderDeps,
  plan: CrawlPlan,
  crawl: CrawlState,
  stop: AbortSignal,
): Promise<void> {
  const over = new AbortController()
  const session = deps.fetcher.openSession(plan.template, { crawlId: String(plan.id) })
  const seeding = seedFrontier(deps.store, plan, crawl, session, AbortSignal.any([stop, over.signal]))
  try {
    await readWaitingPages(deps, plan, seeding, stop)
  } finally {
    over.abort()
    await session.close()
    // An error in seeding has been thrown by `dispatch`, or is that of being stopped.
    await Promise.allSettled([seeding])
  }
}

async function readAllPages(
  deps: LeaderDeps,
  plan: CrawlPlan,
  crawl: CrawlState,
  stop: AbortSignal,
): Promise<void> {
  if (crawl.progress.seeded) await readWaitingPages(deps, plan, Promise.resolve(), stop)
  else await discoverAndRead(deps, plan, crawl, stop)
  while (!stop.aborted) {
    await addCopies(deps, plan, stop)
    const hasMore = await whileRunning(deps.store, plan.id, (writer, current) =>
      queueRechecks(writer, plan, current),
    )
    if (!hasMore) return
    await readWaitingPages(deps, plan, Promise.resolve(), stop)
  }
}

/**
 * Takes a running crawl to its end, from wherever it stands. When `stop` is aborted it returns early, and
 * the crawl can be taken up again.
 */
export async function runCrawl(deps: LeaderDeps, crawl: CrawlState, stop: AbortSignal): Promise<void> {
  const { store } = deps
  const plan = await loadPlan(store, deps.models, crawl)
  if (!crawl.progress.verdict && !crawl.progress.accepted) await readAllPages(deps, plan, crawl, stop)
  if (stop.aborted) return

  const concluded = await whileRunning(store, plan.id, async (writer, current) => {
    current.progress.verdict ??= await concludeCrawl(writer, plan, current)
    return current
  })
  const verdict = concluded?.progress.verdict
  if (!verdict) return
  const wantsRepair = verdict === 'held' && plan.template.repair !== 'off'
  const repair = wantsRepair ? await proposeRepair(deps, plan, stop) : undefined
  await untilAborted(deps.indexer.caughtUp(), stop)
  if (stop.aborted) return

  await whileRunning(store, plan.id, async (writer, current) => {
    if (repair) {
      await updateCrawl(writer, plan.id, { repair: JSON.stringify(repair) })
      current.progress.repair = 'reason' in repair ? 'none' : 'offered'
      if ('template' in repair && (await mayAutoRepair(writer, current, repair)))
        await applyRepair(writer, current, repair)
    }
    await endCrawl(writer, current, verdict)
  })
}
