import { sumBy } from 'es-toolkit'
import { loadCrawlRows } from '../../store/crawl/crawls.ts'
import { type FeedRecords, touchFeedRecords } from '../../store/crawl/feeds.ts'
import { type FrontierEntry, findStillWaiting } from '../../store/crawl/frontier.ts'
import type { Store } from '../../store/store.ts'
import type { CrawlPlan } from '../plan.ts'
import { addProblem } from '../progress.ts'
import { parseCrawlRow, whileRunning } from '../state.ts'
import { addStats, type CollectionStats, findStats } from '../stats.ts'
import type { FeedProgress } from './resume.ts'
import type { FeedCounts } from './summary.ts'

export function describeFeedRecords({ template, groups }: CrawlPlan, { key }: FrontierEntry): FeedRecords {
  return { template: template.name, collections: groups.map(({ collection }) => collection), pageKey: key }
}

/**
 * Confirms the records that a feed gave before, but for some by their numbers, and notes how it goes on `next`. False if
 * the store no longer holds just what it gave.
 */
export async function confirmUnchanged(
  store: Store,
  plan: CrawlPlan,
  entry: FrontierEntry,
  counts: FeedCounts,
  { next, except = [] }: { next: FeedProgress; except?: number[] },
): Promise<boolean> {
  const [earlier] = await loadCrawlRows(store, { id: counts.crawl })
  // Where rows shared an id, what is stored depends on more than this feed's own counts tell.
  if (!earlier || parseCrawlRow(earlier).progress.hasRepeats) return false
  const count = sumBy(counts.tallies, ({ records }) => records)
  const isConfirmed = await whileRunning(store, plan.id, async (writer, { progress }) => {
    if (progress.feeds?.[entry.position] || (await findStillWaiting(writer, plan.id, [entry])).size === 0)
      return false
    const feed = describeFeedRecords(plan, entry)
    if (!(await touchFeedRecords(writer, feed, { crawl: counts.crawl, count, except }, plan.id))) return false
    progress.feeds = { ...progress.feeds, [entry.position]: next }
    for (const stats of counts.tallies)
      addStats(findStats(progress.tallies, stats.collection) as CollectionStats, stats)
    const problemCount = progress.problemCount + counts.problemCount
    for (const { url, count, ...problem } of counts.problems) addProblem(progress, problem, url, count)
    progress.problemCount = problemCount
    progress.records.unchanged += count
    progress.confirmed += count
    progress.records.rejected += counts.rejected
    progress.dropped += counts.dropped
    progress.duplicates += counts.duplicates
    progress.hasCollisions ||= counts.hasCollisions
    return true
  })
  return isConfirmed === true
}
