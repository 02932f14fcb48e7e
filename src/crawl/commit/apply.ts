import { getValue } from '../../extract/record-values.ts'
import type { ExistingRecord } from '../../store/crawl/records.ts'
import { findChangedInCrawl, removeDescendants } from '../../store/crawl/records.ts'
import { type RecordWrite, removeRecords, touchRecords, writeRecords } from '../../store/records.ts'
import type { DbContext, WriteContext } from '../../store/store.ts'
import type { GroupPlan } from '../group-plan.ts'
import { loadOfflineTimes } from '../kept/offline.ts'
import type { CrawlPlan } from '../plan.ts'
import type { CrawlProgress } from '../progress.ts'
import { diffRecord, type RecordDiff } from './diff.ts'
import type { ScrapedRecord } from './scraped-record.ts'

/** A scraped record beside what the store has of its record. */
export interface RecordUpdate {
  scraped: ScrapedRecord
  group: GroupPlan
  stored: ExistingRecord | undefined
  isLive: boolean
  isExpired: boolean
  json: string
  diff: RecordDiff | undefined
  /** The record's number, which a new one gets when it is written. */
  num: number | undefined
}

/** A record whose detail page has failed keeps its stored values from there, which may hold its expiry. */
function hasExpired(
  { isPast }: CrawlPlan,
  { expires }: GroupPlan,
  { values, expiries }: ScrapedRecord,
  stored: ExistingRecord | undefined,
): boolean {
  if (expiries?.some((value) => isPast(value))) return true
  if (expires === undefined) return false
  return isPast(
    getValue(stored && !Object.hasOwn(values, expires) ? JSON.parse(stored.fields) : values, expires),
  )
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
  const isExpired = hasExpired(plan, group, scraped, stored)
  return {
    scraped,
    group,
    stored,
    isLive: stored?.removed_at === null,
    isExpired,
    json,
    diff,
    num: stored?.num,
  }
}

/** Removes the stored records whose `expires` field the site has moved into the past. */
async function removeExpired(
  writer: WriteContext,
  plan: CrawlPlan,
  progress: CrawlProgress,
  updates: RecordUpdate[],
): Promise<void> {
  const expired = updates.filter(({ isExpired, isLive }) => isExpired && isLive)
  const nums = expired.map(({ stored }) => (stored as ExistingRecord).num)
  await removeRecords(writer, nums, plan.id)
  const collections = plan.groups.map(({ collection }) => collection)
  progress.records.removed += nums.length + (await removeDescendants(writer, nums, collections, plan.id))
}

/** A record counted as unchanged has changed after all once a later page adds to its lists, or a lost value is accepted. */
async function recountRewritten(
  reader: DbContext,
  plan: CrawlPlan,
  progress: CrawlProgress,
  updates: RecordUpdate[],
): Promise<void> {
  const rewritten = updates.filter(
    ({ scraped, stored, diff }) =>
      (scraped.storedLists ?? scraped.leftovers) && stored?.crawl === plan.id && diff?.previous,
  )
  const nums = rewritten.map(({ stored }) => (stored as ExistingRecord).num)
  const count = nums.length - (await findChangedInCrawl(reader, plan.id, nums)).size
  progress.records.unchanged -= count
  progress.records.changed += count
}

/** Writes records into the store. */
export async function applyUpdates(
  writer: WriteContext,
  plan: CrawlPlan,
  progress: CrawlProgress,
  updates: RecordUpdate[],
): Promise<void> {
  const now = Date.now()
  const getLastSeen = plan.scope?.offline ? await loadOfflineTimes(writer, plan, updates) : undefined
  const writes: RecordWrite[] = []
  const written: RecordUpdate[] = []
  const touched: number[] = []

  await recountRewritten(writer, plan, progress, updates)
  for (const update of updates) {
    const { scraped, group, stored, isLive, isExpired, json, diff } = update
    if (isExpired) continue
    const kind = !isLive ? 'added' : diff?.previous ? 'changed' : 'unchanged'
    // A page that is no longer linked keeps its record current, but the crawl has not reached the record.
    const crawl = scraped.unlinked && stored ? stored.crawl : plan.id
    if (stored?.crawl !== plan.id && (crawl === plan.id || kind === 'changed')) progress.records[kind]++
    const same = stored && isLive && !diff
    if (same && crawl === plan.id && stored.page_key === scraped.pageKey && stored.url === scraped.url) {
      touched.push(stored.num)
      continue
    }
    written.push(update)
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
      last_seen: getLastSeen?.(update) ?? now,
      removed_at: null,
      change:
        stored && kind !== 'unchanged' ? { kind, previous: isLive ? diff?.previous : undefined } : undefined,
    })
  }

  const nums = await writeRecords(writer, writes, plan.id)
  written.forEach((update, index) => {
    update.num = nums[index]
  })
  await touchRecords(writer, touched, plan.id, getLastSeen ? undefined : now)
  await removeExpired(writer, plan, progress, updates)
}
