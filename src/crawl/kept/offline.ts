// An offline crawl takes kept pages for responses. A page's copy is never older than what was stored from that page,
// since a crawl that reads it anew replaces or deletes the copy.

import { uniq, uniqBy } from 'es-toolkit'
import { errorMessage } from '../../errors.ts'
import { findInParams, findInTemplate } from '../../fetch/auth/template-credentials.ts'
import type { FetchResult } from '../../fetch/types.ts'
import type { FrontierEntry, NewPage } from '../../store/crawl/frontier.ts'
import { listKeptPages, loadKeptPage, loadLastSeen } from '../../store/crawl/kept-pages.ts'
import type { ExistingRecord } from '../../store/crawl/records.ts'
import type { DbContext } from '../../store/store.ts'
import type { KeptPageKind } from '../../store/tables.ts'
import type { RecordUpdate } from '../commit/apply.ts'
import type { ScrapedRecord } from '../commit/scraped-record.ts'
import type { CrawlPlan } from '../plan.ts'
import { unpackBody } from './copy.ts'

/** The body of an HTTP error is only for looking at. */
export const READABLE_KINDS: KeptPageKind[] = ['read', 'untrusted']

/** Newest first, since of two pages with one record the first counts. */
export async function listOfflinePages(reader: DbContext, { template }: CrawlPlan): Promise<NewPage[]> {
  const kept = await listKeptPages(reader, { template: template.name, kinds: READABLE_KINDS })
  return uniqBy(kept, ({ key }) => key)
    .map(({ key, chain, task }): NewPage => ({ key, chain, depth: 0, task: JSON.parse(task) }))
    .filter(({ task }) => task.group === undefined || template.extract[task.group]?.detail)
}

/** Like a session's `fetch`, it never rejects. */
export function loadKeptResponse(
  reader: DbContext,
  plan: CrawlPlan,
  entry: FrontierEntry,
): Promise<FetchResult> {
  return readCopy(reader, plan, entry).catch((error) => ({
    outcome: 'failed',
    cause: `Its kept page cannot be loaded: ${errorMessage(error)}`,
  }))
}

async function readCopy(
  reader: DbContext,
  { template }: CrawlPlan,
  { key, task }: FrontierEntry,
): Promise<FetchResult> {
  const page = await loadKeptPage(reader, { template: template.name, keys: [key], kinds: READABLE_KINDS })
  if (!page) return { outcome: 'skipped', cause: 'It is not among the kept pages' }
  return {
    outcome: 'page',
    url: page.url,
    contentType: page.content_type ?? undefined,
    siteEncoding: page.site_encoding ?? undefined,
    body: await unpackBody(page),
    digest: page.digest,
    crawledAt: page.crawled_at,
    credentials: [...findInTemplate(template), ...findInParams(task.request.params ?? {})],
  }
}

/** By key, when the pages of these records were fetched. */
async function loadFetchTimes(
  reader: DbContext,
  { template }: CrawlPlan,
  records: ScrapedRecord[],
): Promise<Map<string, number>> {
  const keys = uniq(records.map(({ pageKey }) => pageKey))
  const pages = await listKeptPages(reader, { template: template.name, keys, kinds: READABLE_KINDS })
  return new Map(pages.reverse().map(({ key, fetched_at }) => [key, fetched_at]))
}

/** Gives the `lastSeen` of each record: the stored one or, if it is new, the time when its page was fetched. */
export async function loadOfflineTimes(
  reader: DbContext,
  plan: CrawlPlan,
  updates: RecordUpdate[],
): Promise<(update: RecordUpdate) => number | undefined> {
  const fetchTimes = await loadFetchTimes(
    reader,
    plan,
    updates.map(({ scraped }) => scraped),
  )
  const lastSeen = await loadLastSeen(
    reader,
    updates.flatMap(({ stored }) => stored?.num ?? []),
  )
  return ({ stored, scraped }) => (stored ? lastSeen.get(stored.num) : fetchTimes.get(scraped.pageKey))
}

/** Leaves out the records that have been seen on another page, or removed, since their page was kept; and their children. */
export async function dropOutdated(
  reader: DbContext,
  plan: CrawlPlan,
  records: ScrapedRecord[],
  stored: Map<string, ExistingRecord>,
): Promise<ScrapedRecord[]> {
  const fetchTimes = await loadFetchTimes(reader, plan, records)
  const lastSeen = await loadLastSeen(
    reader,
    [...stored.values()].map(({ num }) => num),
  )
  const dropped = new Set<string>()
  return records.filter((scraped) => {
    const { id, parentId, pageKey, group } = scraped
    const record = stored.get(id)
    const isOutdated =
      record !== undefined &&
      (record.removed_at !== null || record.page_key !== pageKey) &&
      (lastSeen.get(record.num) as number) >= (fetchTimes.get(pageKey) ?? 0)
    // Its lists hold the items of all its pages, so this one still adds to what its own page gives.
    const addsItems = record?.removed_at === null && record.state && plan.groups[group]?.mergedFields.length
    if (isOutdated && addsItems) scraped.isNewcomer = true
    else if (isOutdated || dropped.has(`${parentId} ${pageKey}`)) dropped.add(`${id} ${pageKey}`)
    return !dropped.has(`${id} ${pageKey}`)
  })
}
