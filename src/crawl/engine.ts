import { addAbortListener } from 'node:events'
import type { Logger } from 'pino'
import { loadModels } from '../discover/models.ts'
import { errorMessage } from '../errors.ts'
import { createFetcher } from '../fetch/fetcher.ts'
import { startIndexer } from '../search/indexer.ts'
import type { MeiliEndpoint } from '../search/meili/client.ts'
import type { Settings } from '../settings.ts'
import { createSharedState } from '../store/postgres/shared-state.ts'
import { openStore, type Store } from '../store/store.ts'
import { lowerThreadPriority, relaxHeapGrowth } from '../threads/entry.ts'
import { type CoordinatorOptions, coordinateCrawls } from './coordinator.ts'
import { openLocalQueue, type WorkQueue } from './dispatch.ts'
import { startMatcher } from './matching/matcher.ts'
import type { CrawlDeps } from './page-worker.ts'
import type { CrawlPlan } from './plan.ts'
import { keepPruning } from './prune-history.ts'
import { ExtractorPool } from './visit/extractor-pool.ts'
import { deliverWebhooks } from './webhooks/deliver.ts'

export interface EngineOptions extends CoordinatorOptions {
  settings: Settings
  meili: MeiliEndpoint | undefined
  /** In a cluster, whether this process fetches pages too. */
  works: boolean
}

/**
 * All background work, until `stop` is aborted: crawls, schedules, matching, indexing, webhooks and pruning. It hears
 * from the API only through the store.
 */
export async function runEngine(
  options: EngineOptions,
  log: Logger,
  stop: AbortSignal,
  ready: () => void,
): Promise<void> {
  const { settings } = options
  const { databaseUrl: url } = settings
  const extractors = new ExtractorPool()
  // The first reader has its thread by now, and so does not inherit this.
  lowerThreadPriority('engine')
  const [models, store] = await Promise.all([
    loadModels(settings.plugins),
    openStore(settings, 1, log),
    extractors.started(),
  ])
  relaxHeapGrowth()
  const fetcher = createFetcher({
    allowHosts: settings.allowHosts,
    log,
    shared: url ? createSharedState(store) : undefined,
  })
  const deps: CrawlDeps = {
    store,
    fetcher,
    extractors,
    settings,
  }

  async function lead(
    store: Store,
    until: AbortSignal,
    openQueue: (plan: CrawlPlan) => WorkQueue,
    leadOptions: CoordinatorOptions = {},
  ): Promise<void> {
    const indexer = startIndexer({ store, endpoint: options.meili, log })
    const matcher = startMatcher(store, log, until)
    await Promise.all([
      matcher.stopped,
      coordinateCrawls({ ...deps, store, models, indexer, matcher, openQueue }, log, until, leadOptions),
      deliverWebhooks(store, fetcher, log, until),
      settings.historyMaxAgeMs && keepPruning(store, settings.historyMaxAgeMs, log, until),
      // The next leader's indexer may start before the crawls here have wound down.
      new Promise((resolve) => addAbortListener(until, resolve)).then(indexer.stop),
    ])
  }

  try {
    if (url) {
      // The PostgreSQL driver is loaded only where it is used.
      const { joinCluster } = await import('./cluster/join.ts')
      await joinCluster({ url, tools: deps, models, log, works: options.works, lead, ready }, stop)
    } else {
      ready()
      await lead(store, stop, (plan) => openLocalQueue(deps, plan), options)
    }
  } finally {
    const report = (error: unknown): void =>
      log.error(`the engine did not stop cleanly: ${errorMessage(error)}`)
    await Promise.all([fetcher.close().catch(report), extractors.close().catch(report)])
    await store.close()
  }
}
