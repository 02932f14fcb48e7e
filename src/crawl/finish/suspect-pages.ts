// Settles, at a crawl's end, which of its pages are trusted.

import { groupBy } from 'es-toolkit'
import type { IrregularPage } from '../../store/crawl/frontier-outcomes.ts'
import { loadPagesWithAnomaly, reclassifyPages } from '../../store/crawl/frontier-outcomes.ts'
import { saveCachedPages } from '../../store/crawl/page-cache.ts'
import { loadRecordsFromPages, removeDescendants } from '../../store/crawl/records.ts'
import { scanStaged } from '../../store/crawl/staged.ts'
import { removeRecords } from '../../store/records.ts'
import type { WriteContext } from '../../store/store.ts'
import type { FrontierRow, PageState } from '../../store/tables.ts'
import { commitDetails } from '../commit/commit.ts'
import { type ScrapedRecord, stage } from '../commit/scraped-record.ts'
import { parseEvidence } from '../evidence.ts'
import { listOwnedCollections } from '../group-plan.ts'
import type { CrawlPlan } from '../plan.ts'
import { type CrawlProgress, isRead, recountPages } from '../progress.ts'
import { type CollectionStats, findStats } from '../stats.ts'
import type { PageResult } from '../visit/page-result.ts'
import { ACCEPTED_DIGEST } from '../visit/visit.ts'
import { parseTask } from './coverage.ts'
import { acceptedNoteKey, findSoft404Pages, type Soft404Page } from './similar-pages.ts'

const listKeys = (pages: FrontierRow[]): string[] => pages.map(({ key }) => key)

async function changeState(
  writer: WriteContext,
  plan: CrawlPlan,
  progress: CrawlProgress,
  pages: FrontierRow[],
  change: { state: PageState } & Partial<FrontierRow>,
): Promise<void> {
  await reclassifyPages(writer, plan.id, listKeys(pages), change)
  for (const { state, first_state } of pages)
    if (first_state !== 'unlinked') recountPages(progress, 1, state, change.state)
}

/** Removes the records that were written before their pages were found to be soft 404s. */
async function retractRecords(
  writer: WriteContext,
  plan: CrawlPlan,
  progress: CrawlProgress,
  soft404s: Soft404Page[],
  startedAt: number,
): Promise<void> {
  const collections = plan.groups.map(({ collection }) => collection)
  const pages = new Map(soft404s.map(({ page }) => [page.key, page]))
  const records = await loadRecordsFromPages(writer, plan.id, collections, [...pages.keys()])
  const nums = records.map(({ num }) => num)
  await removeRecords(writer, nums, plan.id)
  progress.records.removed += await removeDescendants(
    writer,
    nums,
    listOwnedCollections(plan.groups),
    plan.id,
  )
  const scrapedRecords = records.map(
    ({ id, parent_id, collection, fields, url, page_key, first_seen }): ScrapedRecord => {
      if (first_seen >= startedAt) progress.records.added--
      else {
        progress.records.unchanged = Math.max(0, progress.records.unchanged - 1)
        progress.records.removed++
      }
      ;(findStats(progress.tallies, collection) as CollectionStats).doubted++
      const { position } = pages.get(page_key) as FrontierRow
      const group = collections.indexOf(collection)
      return {
        id,
        parentId: parent_id ?? undefined,
        group,
        values: JSON.parse(fields),
        url,
        pageKey: page_key,
        position,
        doubted: true,
        tallied: true,
      }
    },
  )
  await stage(writer, plan.id, progress, scrapedRecords)
}

/**
 * Marks the soft 404s as suspect, and trusts the other dubious pages. Returns whether there were any of either.
 */
export async function resolveDubiousPages(
  writer: WriteContext,
  plan: CrawlPlan,
  progress: CrawlProgress,
  startedAt: number,
): Promise<boolean> {
  const soft404s = (await findSoft404Pages(writer, plan, progress)).filter(
    ({ page }) => page.doubt !== 'broken',
  )
  const dubious = await loadPagesWithAnomaly(writer, plan.id, 'dubious')
  const hasLeftovers = (page: FrontierRow): boolean => parseEvidence(page).leftovers !== undefined
  await reclassifyPages(writer, plan.id, listKeys(dubious), { doubt: null })
  await reclassifyPages(writer, plan.id, listKeys(dubious.filter(hasLeftovers)), { doubt: 'leftovers' })
  for (const alike of Object.values(groupBy(soft404s, ({ doubt, cause }) => doubt + cause))) {
    const [{ doubt, cause }] = alike as [Soft404Page]
    await changeState(
      writer,
      plan,
      progress,
      alike.map(({ page }) => page),
      { state: 'suspect', doubt, cause },
    )
  }
  for (const { page } of soft404s) progress.dropped -= parseEvidence(page).dropped ?? 0
  await commitDetails(
    writer,
    plan,
    progress,
    listKeys(dubious.filter((page) => parseTask(page).via === 'detail')),
  )
  if (soft404s.length === 0) return dubious.length > 0

  const keys = new Set(soft404s.map(({ page }) => page.key))
  for await (const staged of scanStaged<ScrapedRecord>(writer, plan.id)) {
    const doubted = staged.filter(
      ({ pageKey, owner, doubted }) => (keys.has(pageKey) || keys.has(owner?.pageKey ?? '')) && !doubted,
    )
    for (const { group, tallied, expired } of doubted)
      if (tallied && !expired)
        (findStats(progress.tallies, plan.groups[group]?.collection as string) as CollectionStats).doubted++
    await stage(
      writer,
      plan.id,
      progress,
      doubted.map((scraped) => ({ ...scraped, doubted: true })),
    )
  }
  await retractRecords(writer, plan, progress, soft404s, startedAt)
  return true
}

/** The next crawl compares these pages with nothing, and so takes them as they are. */
function resetCachedPages(
  writer: WriteContext,
  plan: CrawlPlan,
  pages: FrontierRow[],
  digest: string,
): Promise<void> {
  const cachedPages = pages.map((page) => {
    const { request } = parseTask(page)
    const reading: PageResult = { url: '', records: [], problems: [], emptyGroups: [], links: [] }
    const { key, chain } = page
    return {
      key,
      chain,
      version: plan.version,
      request: JSON.stringify(request),
      etag: null,
      last_modified: null,
      digest,
      reading: JSON.stringify(reading),
      receipt: null,
    }
  })
  return saveCachedPages(writer, plan.template.name, cachedPages)
}

/** An admin has said that what the pages show is real. A "not found" notice is then real too, and gives no record. */
export async function acceptPages(
  writer: WriteContext,
  plan: CrawlPlan,
  progress: CrawlProgress,
  irregular: FrontierRow[],
): Promise<void> {
  const suspects = irregular.filter(({ state, doubt }) => state === 'suspect' && doubt !== 'soft404')
  for (const { fingerprint, target } of suspects)
    for (const likeness of [fingerprint, target]) if (likeness) progress.notes[acceptedNoteKey(likeness)] = 1
  await changeState(writer, plan, progress, suspects, { state: 'fetched', doubt: null, cause: null })
  await resetCachedPages(
    writer,
    plan,
    [...suspects, ...irregular.filter(({ doubt }) => doubt === 'leftovers')],
    ACCEPTED_DIGEST,
  )
}

/** A page that has lost its content is trusted once no stored record waits for it to come back. */
export async function confirmEmptyPages(
  writer: WriteContext,
  plan: CrawlPlan,
  progress: CrawlProgress,
  irregular: IrregularPage[],
  awaited: { pages: Set<string>; links: boolean },
): Promise<void> {
  const settled = irregular.filter(
    (page) =>
      !awaited.pages.has(page.key) &&
      !(page.role === 'links' && awaited.links) &&
      (parseTask(page).via !== 'detail' || page.doubt === 'emptied'),
  )
  // Accumulating records are never missing, so their page must be suspect in two crawls in a row instead.
  const accumulates = plan.groups.some((group) => group.accumulates)
  const suspects = settled.filter(
    ({ state, previous_state }) => state === 'suspect' && (!accumulates || !isRead(previous_state)),
  )
  const emptied = suspects.filter(({ doubt }) => doubt === 'emptied')
  await changeState(writer, plan, progress, emptied, { state: 'fetched', cause: null })
  await changeState(
    writer,
    plan,
    progress,
    suspects.filter(({ doubt }) => doubt === 'soft404' || doubt === 'replaced'),
    { state: 'gone' },
  )
  const endedLists = settled.filter(
    ({ role, state, doubt }) =>
      role === 'list' && (state === 'gone' || (isRead(state) && doubt === 'repeat')),
  )
  await resetCachedPages(writer, plan, [...emptied, ...endedLists], '')
}
