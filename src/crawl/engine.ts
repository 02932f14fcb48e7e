import { addAbortListener } from 'node:events'
import type { Logger } from 'pino'
import { loadModels } from '../discover/models.ts'
import { errorMessage } from '../errors.ts'
import { createFetcher } from '../fetch/fetcher.ts'
import { startIndexer } from '../search/indexer.ts'
import type { QueriesOptions } from '../search/queries.ts'
import type { Settings } from '../settings.ts'
import { sharedStateIn } from '../store/postgres/shared-state.ts'
import { openStore, type Store } from '../store/store.ts'
import { lowerThreadPriority, relaxHeapGrowth } from '../threads/entry.ts'
import { localOutlet, type Outlet } from './dispatch.ts'
import { type LeadOptions, leadCrawls } from './lead-crawls.ts'
import type { Tools } from './page-worker.ts'
import type { Plan } from './plan.ts'
import { ReaderPool } from './visit/reader-pool.ts'
import { deliverWebhooks } from './webhooks/deliver.ts'

export interface EngineOptions extends LeadOptions {
  settings: Settings
  meili: QueriesOptions['meili']
  /** In a cluster, whether this process fetches pages too. */
  works: boolean
}

/**
 * All background work, until `stop` is aborted: crawls, schedules, indexing and webhooks. It hears from the
 * API only through the store.
 */
export async function runEngine(
  options: EngineOptions,
  log: Logger,
  stop: AbortSignal,
  ready: () => void,
): Promise<void> {
  const { settings } = options
  const { databaseUrl: url } = settings
  const readers = new ReaderPool()
  // The first reader has its thread by now, and so does not inherit this.
  lowerThreadPriority('engine')
  const [models, store] = await Promise.all([
    loadModels(settings.plugins),
    openStore(settings, 1, log),
    readers.started(),
  ])
  relaxHeapGrowth()
  const fetcher = createFetcher({
    allowHosts: settings.allowHosts,
    log,
    shared: url ? sharedStateIn(store) : undefined,
  })
  const tools: Tools = {
    store,
    fetcher,
    readers,
    settings,
  }

  async function lead(
    store: Store,
    until: AbortSignal,
    openOutlet: (plan: Plan) => Outlet,
    leadOptions: LeadOptions = {},
  ): Promise<void> {
    const indexer = startIndexer({ store, address: options.meili, log })
    await Promise.all([
      leadCrawls({ ...tools, store, models, indexer, openOutlet }, log, until, leadOptions),
      deliverWebhooks(store, fetcher, log, until),
      // The next leader's indexer may start before the crawls here have wound down.
      new Promise((resolve) => addAbortListener(until, resolve)).then(indexer.stop),
    ])
  }

  try {
    if (url) {
      // The PostgreSQL driver is loaded only where it is used.
      const { joinCluster } = await import('./cluster/join.ts')
      await joinCluster({ url, tools, models, log, works: options.works, lead, ready }, stop)
    } else {
      ready()
      await lead(store, stop, (plan) => localOutlet(tools, plan), options)
    }
  } finally {
    const report = (error: unknown): void =>
      log.error(`the engine did not stop cleanly: ${errorMessage(error)}`)
    await Promise.all([fetcher.close().catch(report), readers.close().catch(report)])
    await store.close()
  }
}
