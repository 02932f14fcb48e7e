import type { Logger } from 'pino'
import { reportFailures } from '../../log.ts'
import { whileElected } from '../../store/postgres/leadership.ts'
import { checkDatabase } from '../../store/postgres/requirements.ts'
import { dropOldSharedState } from '../../store/postgres/shared-state.ts'
import type { Store } from '../../store/store.ts'
import type { WorkQueue } from '../dispatch.ts'
import type { CrawlDeps } from '../page-worker.ts'
import type { CrawlPlan, DiscoveryModels } from '../plan.ts'
import { openClusterQueue } from './queue.ts'
import { workOnCrawls } from './work.ts'

const CLEANUP_INTERVAL_MS = 3600_000

export interface ClusterNode {
  url: string
  tools: CrawlDeps
  models: DiscoveryModels
  log: Logger
  works: boolean
  ready(): void
  lead(store: Store, until: AbortSignal, openOutlet: (plan: CrawlPlan) => WorkQueue): Promise<void>
}

/** Takes part in a cluster until stopped: one process at a time leads, and all may work on the pages. */
export async function joinCluster(
  { url: givenUrl, tools, models, log, works, lead, ready }: ClusterNode,
  stop: AbortSignal,
): Promise<void> {
  const url = await checkDatabase(givenUrl)
  ready()
  const failures = reportFailures(log, 'old login sessions cannot be deleted')
  const cleanupTimer = setInterval(
    () => dropOldSharedState(tools.store).then(failures.clear, failures.report),
    CLEANUP_INTERVAL_MS,
  )
  await Promise.all([
    whileElected(url, tools.store, log, stop, (store, deposed) =>
      lead(store, deposed, (plan) => openClusterQueue(store, plan, log)),
    ),
    works && workOnCrawls(tools, models, log, stop),
  ])
  clearInterval(cleanupTimer)
}
