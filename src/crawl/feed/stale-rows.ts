// A feed may have changed by the time an interrupted crawl fetches it again.
import { groupBy } from 'es-toolkit'
import { scanSeenRecords } from '../../store/crawl/feeds.ts'
import type { FrontierEntry } from '../../store/crawl/frontier.ts'
import { scanStaged, unstage } from '../../store/crawl/staged.ts'
import { touchRecords } from '../../store/records.ts'
import type { WriteContext } from '../../store/store.ts'
import type { ScrapedRecord } from '../commit/scraped-record.ts'
import type { CrawlPlan } from '../plan.ts'
import type { CrawlProgress } from '../progress.ts'
import { type CollectionStats, findStats, subtractRecords } from '../stats.ts'
import { describeFeedRecords } from './unchanged.ts'

/** Makes the crawl miss the rows that only the earlier download had, so that they are judged as any missing record is. */
export async function forgetStaleRows(
  writer: WriteContext,
  plan: CrawlPlan,
  progress: CrawlProgress,
  entry: FrontierEntry,
  hasRow: (id: string) => boolean,
): Promise<void> {
  for await (const rows of scanSeenRecords(writer, describeFeedRecords(plan, entry), plan.id)) {
    const stale = rows.filter(({ id }) => !hasRow(id))
    for (const [collection, records] of Object.entries(groupBy(stale, (row) => row.collection))) {
      const stats = findStats(progress.tallies, collection) as CollectionStats
      Object.assign(stats, subtractRecords(stats, records))
      const nums = records.map(({ num }) => num)
      await touchRecords(writer, nums, findStats(progress.baseline, collection)?.crawl ?? 0, undefined)
    }
  }
  for await (const staged of scanStaged<ScrapedRecord>(writer, plan.id)) {
    const stale = staged.filter(({ id, pageKey }) => pageKey === entry.key && !hasRow(id))
    await unstage(writer, plan.id, stale)
  }
}
