import type { NewPage } from '../../store/crawl/frontier.ts'
import { requeuePages } from '../../store/crawl/frontier-outcomes.ts'
import { loadCachedRequests } from '../../store/crawl/page-cache.ts'
import { findLossyPages } from '../../store/crawl/staged.ts'
import type { WriteContext } from '../../store/store.ts'
import { addPages } from '../frontier.ts'
import type { CrawlPlan } from '../plan.ts'
import type { CrawlProgress } from '../progress.ts'
import { assignOwners } from './detail-children.ts'
import { findPagesLosingItems } from './merged-lists.ts'
import type { CrawlGaps } from './missing.ts'

/** If no page could be read, a crawl with more pages than this is not rechecked. */
const MAX_RECHECKS_AFTER_TOTAL_FAILURE = 100

/**
 * Puts back into the frontier the pages that must be requested again before anything is removed: the page where a
 * missing record was last seen, the whole list that an entry is missing from, and pages that would empty a value.
 * Once those have been read, pages that are no longer linked are requested directly. False if there are none left.
 */
export async function queueRechecks(
  writer: WriteContext,
  plan: CrawlPlan,
  progress: CrawlProgress,
  { coverage, missing }: CrawlGaps,
): Promise<boolean> {
  if (plan.scope?.offline) return false
  if (coverage.readNoPages && progress.size > MAX_RECHECKS_AFTER_TOTAL_FAILURE) return false
  const keys = new Set(progress.hasStaged ? await findLossyPages(writer, plan.id) : [])
  const chains = new Set<string>()
  /** Entries may be on the pages that these once led to. */
  const unendedChains = new Set<string>()
  const unlinked = new Set<string>()
  let lists = false
  for (const { key, head, record } of await findPagesLosingItems(writer, plan, progress, coverage)) {
    keys.add(key)
    chains.add(head)
    lists ||= plan.groups[record.group]?.mayMove === true
  }
  const records = [...missing.values()].flat()
  for (const { page, absence, mayMove, owner } of records) {
    if (absence.isStillShown || absence.page === 'retired' || absence.page === 'unread') continue
    if (absence.list === 'broken' && absence.page !== 'declaredEmpty') continue
    keys.add(page.key)
    if (owner) continue
    if (
      page.headOutcome &&
      (plan.template.discover.next || progress.followedPager || page.head !== page.key)
    ) {
      chains.add(page.head)
      if (absence.page !== 'declaredEmpty') unendedChains.add(page.head)
    }
    lists ||= mayMove && absence.page !== 'declaredEmpty'
    if (absence.page === 'unreached' && !coverage.isTruncated && !coverage.readNoPages) unlinked.add(page.key)
  }
  if ((await requeuePages(writer, plan.id, { keys: [...keys], chains: [...chains], lists })) > 0) {
    await assignOwners(writer, plan, records)
    return true
  }
  if (unlinked.size + unendedChains.size === 0 || coverage.isTruncated || coverage.readNoPages) return false

  const cached = await loadCachedRequests(writer, plan.template.name, [...unlinked], [...unendedChains])
  const found = cached.map(
    ({ key, request, chain }): NewPage => ({
      key,
      task: { request: JSON.parse(request), via: chain ? 'next' : 'link' },
      depth: 0,
      chain,
    }),
  )
  return (await addPages(writer, plan, progress, found, 'unlinked')).length > 0
}
