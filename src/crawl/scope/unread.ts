import { loadChainsByKey, type NewPage } from '../../store/crawl/frontier.ts'
import { loadCachedRequests } from '../../store/crawl/page-cache.ts'
import type { DbContext } from '../../store/store.ts'
import type { CrawlPlan } from '../plan.ts'
import { addFault, type CrawlProgress } from '../progress.ts'

/** A retry is not `done` if its pages lead to others that their failure has kept every crawl from reaching. */
export async function reportUnreadPages(
  reader: DbContext,
  { id, scope, template }: CrawlPlan,
  progress: CrawlProgress,
  found: NewPage[],
): Promise<void> {
  if (!scope?.retry || found.length === 0) return
  const keys = found.map(({ key }) => key)
  const reached = new Set([
    ...(await loadChainsByKey(reader, id, keys)).keys(),
    ...(await loadChainsByKey(reader, Number(scope.retry), keys)).keys(),
    ...(await loadCachedRequests(reader, template.name, keys)).map(({ key }) => key),
  ])
  const unread = found.find(({ key }) => !reached.has(key))
  if (unread)
    addFault(
      progress,
      `Its pages lead to others that no crawl has read, such as ${unread.task.request.url}. Crawl the whole template`,
    )
}
