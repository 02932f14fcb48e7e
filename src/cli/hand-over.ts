import type { DiscoveryModels } from '../crawl/plan.ts'
import { GleaneryError } from '../errors.ts'
import { createCrawlService } from '../service/crawls.ts'
import type { Services } from '../service/services.ts'
import { createTemplateService } from '../service/templates.ts'
import { openCatalog } from '../store/catalog.ts'
import { isLocked } from '../store/folder-lock.ts'
import { withStore } from './store.ts'

const POLL_MS = 500

export type CrawlServices = Pick<Services, 'crawls' | 'templates'>

/**
 * Works beside the process that has the data folder, whose engine runs any crawl that is queued in the store. So no URL
 * or key is needed. `left` is aborted if that process ends.
 */
export async function besideServer<Result>(
  dataFolder: string,
  models: DiscoveryModels,
  work: (services: CrawlServices, left: AbortSignal) => Promise<Result>,
): Promise<Result> {
  if (isLocked(dataFolder, 'migration'))
    throw new GleaneryError('data_folder_in_use', `The data folder ${dataFolder} is being migrated`)
  return withStore({ dataFolder }, async (store) => {
    const catalog = await openCatalog(store)
    await catalog.close()
    const left = new AbortController()
    const poll = setInterval(() => isLocked(dataFolder) || left.abort(), POLL_MS)
    const crawls = createCrawlService(store, catalog, models)
    const templates = createTemplateService(store, catalog, models)
    return work({ crawls, templates }, left.signal).finally(() => clearInterval(poll))
  })
}
