import { partition } from 'es-toolkit'
import { getValue } from '../../extract/record-values.ts'
import { findStillWaiting } from '../../store/crawl/frontier.ts'
import { saveCachedPages } from '../../store/crawl/page-cache.ts'
import type { ExistingRecord } from '../../store/crawl/records.ts'
import { loadExistingRecords } from '../../store/crawl/records.ts'
import { loadStaged, unstage } from '../../store/crawl/staged.ts'
import type { Store, WriteContext } from '../../store/store.ts'
import { admitVisit } from '../feed/resume.ts'
import { forgetStaleRows } from '../feed/stale-rows.ts'
import { isFirstOutcome, saveOutcomes } from '../frontier.ts'
import { type GroupPlan, isText } from '../group-plan.ts'
import type { PageKeeper } from '../kept/keeper.ts'
import { dropOutdated } from '../kept/offline.ts'
import { resolveVisitedIds } from '../keyless/resolve-ids.ts'
import type { CrawlPlan } from '../plan.ts'
import { type CrawlProgress, isRead } from '../progress.ts'
import { whileRunning } from '../state.ts'
import type { Visit } from '../visit/visit.ts'
import { applyUpdates, compareWithStore, type RecordUpdate } from './apply.ts'
import { countPage, countSuspectPage } from './count-page.ts'
import { deduplicate } from './deduplicate.ts'
import { completeFromDetails, markWithheld } from './details.ts'
import { markDubious, type SeenTexts } from './dubious.ts'
import { Outlinks, type SeenUrls } from './outlinks.ts'
import { issueReceipts, redeemReceipts } from './receipts.ts'
import { listScrapedRecords, type ScrapedRecord, stage } from './scraped-record.ts'
import { triageUpdates } from './triage.ts'

/** What a worker keeps from one commit to the next. */
export interface CommitCaches {
  links: SeenUrls
  texts: SeenTexts
  keeper: PageKeeper
}

/** Compares a recheck with the first. What it gives counts only if it was read well. */
function classifyRecheck(visit: Visit): void {
  const { firstState } = visit.entry
  if (!firstState || firstState === 'unlinked') return
  const isGood = isRead(visit.state) && (visit.doubt !== 'repeat' || visit.role !== 'list')
  if (firstState === 'gone') visit.recheck = visit.state === 'gone' ? 'same' : isGood ? 'differs' : 'failed'
  else
    visit.recheck = !isGood ? 'failed' : visit.isSameAsBefore || visit.doubt === 'repeat' ? 'same' : 'differs'
  if (!isGood) visit.result = visit.cacheUpdate = undefined
}

/** A visit that only checks on stored records adds no new one that may be a changed copy of another. */
function mayCount(plan: CrawlPlan, scraped: ScrapedRecord, stored: ExistingRecord | undefined): boolean {
  const { unlinked, isSecondLook, group } = scraped
  return stored?.removed_at === null || !(unlinked || (isSecondLook && !plan.groups[group]?.hasKey))
}

function markFamiliar(plan: CrawlPlan, visit: Visit, stored: Map<string, ExistingRecord>): void {
  const [record] = visit.result?.records ?? []
  const old = record && stored.get(record.id)
  if (!record || !old || old.removed_at !== null || old.crawl === plan.id || old.page_key !== visit.entry.key)
    return
  const before = JSON.parse(old.fields)
  const texts = (plan.groups[record.group] as GroupPlan).content.filter(isText)
  if (texts.every(({ name }) => getValue(before, name) === getValue(record.values, name)))
    visit.evidence = { ...visit.evidence, isFamiliar: true }
}

/** Returns the records that count, each of which replaces any staged before, and what the store has of them. */
async function deduplicateRecords(
  writer: WriteContext,
  plan: CrawlPlan,
  progress: CrawlProgress,
  all: ScrapedRecord[],
  visits: Visit[],
): Promise<{ winners: ScrapedRecord[]; stored: Map<string, ExistingRecord> }> {
  const stored = await loadExistingRecords(writer, plan.id, all)
  const current = plan.scope?.offline ? await dropOutdated(writer, plan, all, stored) : all
  const records = current.filter((scraped) => mayCount(plan, scraped, stored.get(scraped.id)))
  const ids = progress.hasStaged ? all.map(({ id }) => id) : []
  const staged = new Map(
    (await loadStaged<ScrapedRecord>(writer, plan.id, 'id', ids)).map((scraped) => [scraped.id, scraped]),
  )
  const byPosition = new Map(visits.map((visit) => [visit.entry.position, visit]))
  const { winners, extended } = deduplicate(plan, progress, records, { stored, staged, visits: byPosition })
  if (staged.size > 0)
    await unstage(
      writer,
      plan.id,
      winners.filter(({ id }) => staged.has(id)),
    )
  await stage(writer, plan.id, progress, extended)
  for (const { position } of winners) {
    const visit = byPosition.get(position)
    if (visit) visit.newRecordCount = (visit.newRecordCount ?? 0) + 1
  }
  return { winners, stored }
}

async function commitPages(
  writer: WriteContext,
  plan: CrawlPlan,
  progress: CrawlProgress,
  visits: Visit[],
  outlinks: Outlinks,
): Promise<void> {
  for (const visit of visits) {
    const { result, state, doubt, entry } = visit
    if (!result || entry.firstState === 'unlinked') continue
    if (state === 'suspect') countSuspectPage(plan, progress, result)
    else if (doubt === 'repeat') progress.duplicates += isFirstOutcome(visit) ? result.records.length : 0
    else if (isFirstOutcome(visit)) countPage(plan, progress, visit, result)
    // A page that is not trusted may still lead to the rest of its list.
    if (!result.looksBlocked || state !== 'suspect') outlinks.follow(visit, result)
  }
  await outlinks.addToFrontier(writer)
  await saveOutcomes(
    writer,
    plan.id,
    progress,
    visits.filter(({ part }) => !part),
  )
}

/** Writes the records that are safe, and stages the others. Returns the former. */
async function writeOrStage(
  writer: WriteContext,
  plan: CrawlPlan,
  progress: CrawlProgress,
  records: ScrapedRecord[],
  stored: Map<string, ExistingRecord>,
): Promise<RecordUpdate[]> {
  const { ready, deferred } = triageUpdates(
    progress,
    records.map((scraped) => compareWithStore(plan, scraped, stored)),
  )
  await applyUpdates(writer, plan, progress, ready)
  await stage(writer, plan.id, progress, deferred)
  return ready
}

/** Commits the records that have waited for these detail pages, and their children. `visits` may hold rechecks. */
export async function commitDetails(
  writer: WriteContext,
  plan: CrawlPlan,
  progress: CrawlProgress,
  keys: string[],
  visits: Visit[] = [],
): Promise<void> {
  if (keys.length === 0) return
  const { completed, children } = await completeFromDetails(writer, plan, keys, visits)
  const { winners, stored } = await deduplicateRecords(writer, plan, progress, children, [])
  for (const [id, record] of await loadExistingRecords(writer, plan.id, completed)) stored.set(id, record)
  await writeOrStage(writer, plan, progress, completed.concat(winners), stored)
}

async function commitRecords(
  writer: WriteContext,
  plan: CrawlPlan,
  progress: CrawlProgress,
  visits: Visit[],
  { winners, stored }: Awaited<ReturnType<typeof deduplicateRecords>>,
): Promise<void> {
  const [waiting, complete] = partition(winners, ({ waitsFor }) => waitsFor !== undefined)
  await stage(writer, plan.id, progress, waiting)
  const applied = await writeOrStage(writer, plan, progress, complete, stored)
  await issueReceipts(writer, plan, progress, visits, applied)
  await saveCachedPages(
    writer,
    plan.template.name,
    visits.flatMap(({ cacheUpdate }) => cacheUpdate ?? []),
  )
  await commitDetails(
    writer,
    plan,
    progress,
    [
      ...waiting.map(({ waitsFor }) => waitsFor as string),
      ...visits.filter(({ entry }) => entry.task.via === 'detail').map(({ entry }) => entry.key),
    ],
    visits,
  )
}

/**
 * Commits pages' records, history, outlinks and "done" marks together. A page that is already done is passed
 * over, so it is safe to visit one twice.
 */
export async function commitVisits(
  store: Store,
  plan: CrawlPlan,
  batch: Visit[],
  caches: CommitCaches,
): Promise<void> {
  const outlinks = await whileRunning(store, plan.id, async (writer, { progress }) => {
    const waiting = await findStillWaiting(
      writer,
      plan.id,
      batch.map(({ entry }) => entry),
    )
    const visits = batch
      .filter((visit) => waiting.delete(visit.entry.position) && admitVisit(progress, visit))
      .sort((a, b) => a.entry.position - b.entry.position)
    visits.forEach(classifyRecheck)
    markDubious(plan, visits, caches.texts)
    await redeemReceipts(writer, plan, progress, visits)
    await resolveVisitedIds(writer, plan, visits)
    const outlinks = new Outlinks(plan, progress, caches.links)
    const scraped = visits.flatMap((visit) => listScrapedRecords(plan, visit))
    const deduplicated = await deduplicateRecords(writer, plan, progress, scraped, visits)
    for (const visit of visits) {
      if (visit.doubt === 'dubious') markFamiliar(plan, visit, deduplicated.stored)
      markWithheld(visit)
    }
    await commitPages(writer, plan, progress, visits, outlinks)
    await commitRecords(writer, plan, progress, visits, deduplicated)
    for (const { entry, hasRow } of visits)
      if (hasRow) await forgetStaleRows(writer, plan, progress, entry, hasRow)
    await caches.keeper.commit(writer, visits)
    return outlinks
  })
  caches.links.add(outlinks?.seen ?? [])
}
