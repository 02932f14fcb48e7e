import type { Logger } from 'pino'
import { loadModels } from '../discover/models.ts'
import { createFetcher } from '../fetch/fetcher.ts'
import { startIndexer } from '../search/indexer.ts'
import type { QueriesOptions } from '../search/queries.ts'
import type { Settings } from '../settings.ts'
import { openStore } from '../store/store.ts'
import { letHeapsGrow, yieldToApi } from '../threads/entry.ts'
import { sharedStateIn } from './cluster/shared-state.ts'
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
  yieldToApi('engine')
  const [models, store] = await Promise.all([
    loadModels(settings.plugins),
    openStore(settings, 1),
    readers.started(),
  ])
  letHeapsGrow()
  const fetcher = createFetcher({
    allowHosts: settings.allowHosts,
    shared: url ? sharedStateIn(store) : undefined,
  })
  const tools: Tools = {
    store,
    fetcher,
    readers,
    settings,
  }

  async function lead(
    until: AbortSignal,
    openOutlet: (plan: Plan) => Outlet,
    leadOptions: LeadOptions = {},
  ): Promise<void> {
    const indexer = startIndexer({ store, address: options.meili, log })
    await Promise.all([
      leadCrawls({ ...tools, models, indexer, openOutlet }, log, until, leadOptions),
      deliverWebhooks(store, fetcher, log, until),
    ])
    await indexer.stop()
  }

  try {
    // BullMQ is loaded only where it is used.
    const cluster = url ? await import('./cluster/join.ts') : undefined
    ready()
    if (url) await cluster?.joinCluster({ url, tools, models, log, works: options.works, lead }, stop)
    else await lead(stop, (plan) => localOutlet(tools, plan), options)
  } finally {
    await Promise.allSettled([fetcher.close(), readers.close()])
    await store.close()
  }
}
