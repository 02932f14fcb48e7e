import type { ExistingRecord } from '../../store/crawl/records.ts'
import { type RecordWrite, touchRecords, writeRecords } from '../../store/records.ts'
import type { WriteContext } from '../../store/store.ts'
import type { GroupPlan } from '../group-plan.ts'
import type { CrawlPlan } from '../plan.ts'
import type { CrawlProgress } from '../progress.ts'
import { diffRecord, type RecordDiff } from './diff.ts'
import type { ScrapedRecord } from './scraped-record.ts'

/** A sighting beside what the store has of its record. */
export interface RecordUpdate {
  scraped: ScrapedRecord
  group: GroupPlan
  stored: ExistingRecord | undefined
  isLive: boolean
  json: string
  diff: RecordDiff | undefined
}

export function compareWithStore(
  plan: CrawlPlan,
  scraped: ScrapedRecord,
  storedById: Map<string, ExistingRecord>,
): RecordUpdate {
  const group = plan.groups[scraped.group] as GroupPlan
  const stored = storedById.get(scraped.id)
  const json = JSON.stringify(scraped.values)
  const diff = stored && diffRecord(group, stored, scraped.values, json)
  return { scraped, group, stored, isLive: stored?.removed_at === null, json, diff }
}

/** Writes sightings into the store. */
export async function applyUpdates(
  writer: WriteContext,
  plan: CrawlPlan,
  progress: CrawlProgress,
  updates: RecordUpdate[],
): Promise<void> {
  const now = Date.now()
  const writes: RecordWrite[] = []
  const touched: number[] = []

  for (const { scraped, group, stored, isLive, json, diff } of updates) {
    const kind = !isLive ? 'added' : diff?.previous ? 'changed' : 'unchanged'
    // A page that is no longer linked keeps its record current, but the crawl has not reached the record.
    const crawl = scraped.unlinked && stored ? stored.crawl : plan.id
    if (stored?.crawl !== plan.id && (crawl === plan.id || kind === 'changed')) progress.records[kind]++
    const same = stored && isLive && !diff
    if (same && crawl === plan.id && stored.page_key === scraped.pageKey && stored.url === scraped.url) {
      touched.push(stored.num)
      continue
    }
    writes.push({
      num: stored?.num,
      seq: same ? stored.seq : undefined,
      id: scraped.id,
      collection: group.collection,
      template: plan.template.name,
      parent_id: scraped.parentId ?? null,
      fields: diff ? JSON.stringify(diff.merged) : (stored?.fields ?? json),
      url: scraped.url,
      page_key: scraped.pageKey,
      crawl,
      first_seen: now,
      last_seen: now,
      removed_at: null,
      change:
        stored && kind !== 'unchanged' ? { kind, previous: isLive ? diff?.previous : undefined } : undefined,
    })
  }

  await writeRecords(writer, writes, plan.id)
  await touchRecords(writer, touched, plan.id, now)
}
