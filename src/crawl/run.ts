import type { Indexer } from '../search/indexer.ts'
import { updateCrawl } from '../store/crawl/crawls.ts'
import { untilAborted } from '../threads/until-aborted.ts'
import { dispatch, type WorkQueue } from './dispatch.ts'
import { concludeAcceptedCrawl, concludeCrawl } from './finish/conclude.ts'
import { applyRepair, mayAutoRepair, proposeRepair } from './finish/repair.ts'
import { addCopies } from './keyless/add-copies.ts'
import type { Matcher } from './matching/matcher.ts'
import type { CrawlDeps } from './page-worker.ts'
import { type CrawlPlan, type DiscoveryModels, loadPlan } from './plan.ts'
import type { CrawlProgress } from './progress.ts'
import { seedScope } from './scope/seed.ts'
import { seedFrontier } from './seeding.ts'
import { type CrawlState, endCrawl, whileRunning } from './state.ts'

export interface LeaderDeps extends CrawlDeps {
  models: DiscoveryModels
  indexer: Indexer
  matcher: Matcher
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

/** Fetches every page, and then those that need a recheck, until the crawl has a verdict or is stopped. */
async function reachVerdict(
  deps: LeaderDeps,
  plan: CrawlPlan,
  crawl: CrawlState,
  stop: AbortSignal,
): Promise<CrawlProgress | undefined> {
  const { verdict, accepted, seeded } = crawl.progress
  if (verdict) return crawl.progress
  if (plan.scope && !seeded) await seedScope(deps.store, plan, plan.scope)
  if (!accepted)
    await (seeded || plan.scope
      ? readWaitingPages(deps, plan, Promise.resolve(), stop)
      : discoverAndRead(deps, plan, crawl, stop))
  while (!stop.aborted) {
    if (!accepted) await addCopies(deps, plan, stop)
    if (stop.aborted) break
    const progress = await whileRunning(deps.store, plan.id, async (writer, current) => {
      current.progress.verdict ??= await (accepted ? concludeAcceptedCrawl : concludeCrawl)(
        writer,
        plan,
        current,
      )
      current.progress.copiesCounted = true
      return current.progress
    })
    if (!progress || progress.verdict) return progress
    await readWaitingPages(deps, plan, Promise.resolve(), stop)
  }
  return undefined
}

/**
 * Takes a running crawl to its end, from wherever it stands. When `stop` is aborted it returns early, and
 * the crawl can be taken up again.
 */
export async function runCrawl(deps: LeaderDeps, crawl: CrawlState, stop: AbortSignal): Promise<void> {
  const { store } = deps
  const plan = await loadPlan(store, deps.models, crawl)
  const { verdict, isTruncated } = (await reachVerdict(deps, plan, crawl, stop)) ?? {}
  if (!verdict) return
  // A repair requests pages of its own choice.
  const wantsRepair = verdict === 'held' && !isTruncated && !plan.scope && plan.template.repair !== 'off'
  const repair = wantsRepair ? await proposeRepair(deps, plan, stop) : undefined
  await untilAborted(deps.matcher.caughtUp(plan.template.name), stop)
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
