import type { FastifyInstance } from 'fastify'
import type { Logger } from 'pino'
import type { EngineOptions } from './crawl/engine.ts'
import { startEngine } from './crawl/start-engine.ts'
import { loadModels } from './discover/models.ts'
import { createFetcher } from './fetch/fetcher.ts'
import { createLog } from './log.ts'
import { startMeili } from './search/meili/start.ts'
import { createKeyService } from './service/access/scoped-keys.ts'
import { createAuthoring } from './service/authoring/authoring.ts'
import { createCollectionService } from './service/collections.ts'
import { createCrawlService } from './service/crawls.ts'
import { createExport } from './service/export.ts'
import { createKeptPageService } from './service/kept-pages.ts'
import { loadKeys } from './service/keys.ts'
import { createMetrics } from './service/metrics.ts'
import { createQueries } from './service/queries/queries.ts'
import { createReadinessCheck } from './service/readiness.ts'
import type { Services } from './service/services.ts'
import { createTemplateService, getTemplate } from './service/templates.ts'
import { createWebhookService } from './service/webhooks.ts'
import { readSettings, type Settings } from './settings.ts'
import { openCatalog } from './store/catalog.ts'
import { lockDataFolder, makeDataFolder } from './store/folder-lock.ts'
import { openStore } from './store/store.ts'

export interface App {
  services: Services
  log: Logger
  /** Commits what has been read and stops. Running crawls resume at the next start. */
  close(): Promise<void>
}

export type AppOptions = Partial<Pick<EngineOptions, 'works' | 'onlyTemplate'>>

/** Everything but HTTP: the store, the search engine, the background work and the services over them. */
export async function openApp(
  settings: Settings,
  { works = true, onlyTemplate }: AppOptions = {},
): Promise<App> {
  const log = createLog(settings.logLevel)
  const closers: (() => unknown)[] = []
  let closing: Promise<void> | undefined
  const close = (): Promise<void> => {
    closing ??= (async () => {
      // One part that fails to close must not keep the others open.
      for (const closer of closers.reverse()) {
        try {
          await closer()
        } catch (error) {
          log.error({ err: error }, 'a part of the server could not be closed')
        }
      }
    })()
    return closing
  }

  try {
    const models = await loadModels(settings.plugins)
    makeDataFolder(settings.dataFolder)
    if (!settings.databaseUrl) closers.push(lockDataFolder(settings.dataFolder))
    // A child of one process would be no index for the others.
    const meiliUrl = settings.meiliUrl ?? (settings.databaseUrl && 'off')
    if (meiliUrl !== settings.meiliUrl)
      log.warn('a cluster needs GLEANERY_MEILI_URL; the store answers searches')
    const meili = await startMeili({ settings: { ...settings, meiliUrl }, log })
    closers.push(meili.stop)
    const store = await openStore(settings, undefined, log)
    closers.push(store.close)
    const engine = startEngine({ settings, meili: meili.endpoint, works, onlyTemplate })
    closers.push(engine.stop)
    const opening = openCatalog(store, log)
    // It is closed also if the engine fails to start first. Its own error is thrown below.
    closers.push(() =>
      opening.then(
        (opened) => opened.close(),
        () => {},
      ),
    )
    const [catalog] = await Promise.all([opening, engine.ready])

    const fetcher = createFetcher({ allowHosts: settings.allowHosts, log })
    const keptPages = createKeptPageService(store)
    const authoring = createAuthoring({
      loadKeptPage: keptPages.load,
      fetcher,
      models,
      findTemplate: async (name) => (await getTemplate(store, name)).template,
    })
    closers.push(fetcher.close, authoring.close)
    const queries = createQueries({ store, catalog, meili: meili.endpoint, log })
    const collections = createCollectionService(store, catalog, queries, models)
    const services: Services = {
      catalog,
      queries,
      collections,
      authoring,
      keptPages,
      templates: createTemplateService(store, catalog, models),
      crawls: createCrawlService(store, catalog, models),
      webhooks: createWebhookService(store, catalog),
      keys: createKeyService(store, catalog),
      export: createExport(catalog, queries),
      checkReadiness: createReadinessCheck(store, engine, log),
      metrics: createMetrics(store, collections, queries),
    }
    return { services, log, close }
  } catch (error) {
    await close()
    throw error
  }
}

export interface Server extends App {
  api: FastifyInstance
  keys: { admin: string; read: string }
  /** Starts to take requests, and gives the URL. */
  listen(): Promise<string>
}

/** The whole server. What `overrides` leaves out comes from the environment. */
export async function buildServer(overrides: Partial<Settings> = {}, options?: AppOptions): Promise<Server> {
  const settings = { ...readSettings(), ...overrides }
  const [app, { buildApi }] = await Promise.all([openApp(settings, options), import('./api/server.ts')])
  try {
    const keys = loadKeys(settings)
    const api = await buildApi({ ...app, settings, keys })
    return {
      ...app,
      api,
      keys,
      listen: () => api.listen({ host: settings.host, port: settings.port }),
      async close() {
        await api.close()
        await app.close()
      },
    }
  } catch (error) {
    await app.close()
    throw error
  }
}
