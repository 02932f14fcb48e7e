import { chunk, partition } from 'es-toolkit'
import { GleaneryError } from '../../errors.ts'
import type { NewPage } from '../../store/crawl/frontier.ts'
import { loadPagesInStates } from '../../store/crawl/scope.ts'
import { BATCH_ROWS } from '../../store/scan.ts'
import type { DbContext, Store } from '../../store/store.ts'
import { stage } from '../commit/scraped-record.ts'
import { addPages, DISCOVERY_KEY_PREFIX } from '../frontier.ts'
import { listOfflinePages } from '../kept/offline.ts'
import type { CrawlPlan } from '../plan.ts'
import { addFault, FAILED_STATES } from '../progress.ts'
import { loadCrawl, whileRunning } from '../state.ts'
import { findDetailLinks, loadStandIns } from './detail-owners.ts'
import { findPagesByUrl } from './given-urls.ts'
import type { CrawlScope } from './scope.ts'

async function loadFailedPages(reader: DbContext, crawl: number): Promise<NewPage[]> {
  if ((await loadCrawl(reader, crawl)).progress.pruned)
    throw new GleaneryError('crawl_refused', `The page list of crawl ${crawl} has been pruned`)
  return loadPagesInStates(reader, crawl, FAILED_STATES)
}

function listPages(
  reader: DbContext,
  plan: CrawlPlan,
  { retry, offline, urls = [] }: CrawlScope,
): Promise<NewPage[]> {
  if (offline) return listOfflinePages(reader, plan)
  return retry ? loadFailedPages(reader, Number(retry)) : findPagesByUrl(reader, plan, urls)
}

/** Fills the frontier with the pages of a scope, in one transaction, so that a restart finds all or none. */
export async function seedScope(store: Store, plan: CrawlPlan, scope: CrawlScope): Promise<void> {
  const [ofDiscovery, pages] = partition(await listPages(store, plan, scope), ({ key }) =>
    key.startsWith(DISCOVERY_KEY_PREFIX),
  )
  const keys = new Set(pages.map(({ key }) => key))
  const hasDetails = pages.some(({ task }) => task.via === 'detail')
  const links = hasDetails ? await findDetailLinks(store, plan, ({ key }) => keys.has(key)) : []
  const standIns = await loadStandIns(
    store,
    plan,
    links.filter(({ ownerPageKey }) => !keys.has(ownerPageKey)),
  )
  await whileRunning(store, plan.id, async (writer, { progress }) => {
    for (const batch of chunk(pages, BATCH_ROWS)) await addPages(writer, plan, progress, batch)
    await stage(writer, plan.id, progress, standIns)
    for (const { task } of ofDiscovery)
      addFault(progress, `${task.request.url} only leads to other pages. Crawl the whole template to read it`)
    progress.followedPager = pages.some(({ chain }) => chain !== null)
    progress.seeded = true
  })
}
