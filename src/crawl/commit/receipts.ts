// Issuing and redeeming the receipts of pages with many records.

import { loadCachedPages } from '../../store/crawl/page-cache.ts'
import { findStaleRuns, type RecordRun } from '../../store/crawl/receipts.ts'
import { touchRecords } from '../../store/records.ts'
import type { DbContext, WriteContext } from '../../store/store.ts'
import type { CachedPage } from '../../store/tables.ts'
import type { GroupPlan } from '../group-plan.ts'
import type { CrawlPlan } from '../plan.ts'
import { isChained } from '../policy/paging.ts'
import { type CrawlProgress, isRead } from '../progress.ts'
import { addStats, type CollectionStats, createStats, findStats, tallyRecords } from '../stats.ts'
import type { PageResult } from '../visit/page-result.ts'
import { countRecords, type Receipt } from '../visit/receipt.ts'
import type { Visit } from '../visit/visit.ts'
import type { RecordUpdate } from './apply.ts'

/** With fewer, a receipt costs a first crawl more than it saves the next. */
const MIN_RECORDS = 20

/** Whether it is a crawl's first look at a whole page, and raises no doubt. */
function isOrdinary({ entry, state, result, doubt, part, isReread }: Visit): boolean {
  return isRead(state) && !(entry.firstState || doubt || part || isReread || result?.feed)
}

async function loadResults(reader: DbContext, plan: CrawlPlan, visits: Visit[]): Promise<void> {
  if (visits.length === 0) return
  const pages = await loadCachedPages(
    reader,
    plan.template.name,
    visits.map(({ entry }) => entry.key),
  )
  for (const visit of visits) {
    visit.cached = pages.get(visit.entry.key) as CachedPage
    visit.result = JSON.parse(visit.cached.reading)
  }
}

/** Confirms the records of the visits whose receipts still hold. The other visits lose theirs, and get their records back. */
export async function redeemReceipts(
  writer: WriteContext,
  plan: CrawlPlan,
  progress: CrawlProgress,
  visits: Visit[],
): Promise<void> {
  const runs = visits.flatMap(({ entry, result, receipt }) =>
    receipt && result
      ? receipt.runs.map((run): RecordRun => [entry.key, result.url, receipt.seq, ...run])
      : [],
  )
  const stale = await findStaleRuns(writer, plan.id, runs, progress.hasStaged === true)
  const nums: number[] = []
  const unloaded: Visit[] = []
  for (const visit of visits) {
    const { receipt, entry } = visit
    if (!receipt) continue
    if (stale.has(entry.key) || !isOrdinary(visit)) {
      if (!visit.cached) unloaded.push(visit)
      visit.receipt = undefined
      continue
    }
    for (const [first, last] of receipt.runs) for (let num = first; num <= last; num++) nums.push(num)
    for (const stats of receipt.tallies)
      addStats(findStats(progress.tallies, stats.collection) as CollectionStats, stats)
    visit.newRecordCount = countRecords(receipt)
  }
  progress.records.unchanged += nums.length
  progress.confirmed += nums.length
  await touchRecords(writer, nums, plan.id, Date.now())
  await loadResults(writer, plan, unloaded)
}

function toRuns(nums: number[]): Receipt['runs'] {
  const runs: Receipt['runs'] = []
  for (const num of nums) {
    const run = runs.at(-1)
    if (run && run[1] === num - 1) run[1] = num
    else runs.push([num, num])
  }
  return runs
}

/** A record expires with time alone, and one with lists may have been stored with those of another page. */
function mayDifferFromPage({ expires, mergedFields }: GroupPlan, { hasRepeats }: CrawlProgress): boolean {
  return expires !== undefined || (mergedFields.length > 0 && hasRepeats === true)
}

/** Puts a receipt into the cache update of each visit whose records are all among those just `applied`. */
export async function issueReceipts(
  writer: WriteContext,
  plan: CrawlPlan,
  progress: CrawlProgress,
  visits: Visit[],
  applied: RecordUpdate[],
): Promise<void> {
  const candidates = visits.filter(
    (visit) => !visit.receipt && isOrdinary(visit) && (visit.result?.records.length ?? 0) >= MIN_RECORDS,
  )
  if (candidates.length === 0 || plan.groups.some((group) => mayDifferFromPage(group, progress))) return
  const numsByPosition = new Map(candidates.map(({ entry }) => [entry.position, [] as number[]]))
  for (const { scraped, num } of applied) numsByPosition.get(scraped.position)?.push(num as number)
  const seq = await writer.reserve('seq', 0)
  for (const visit of candidates) {
    const { entry, role, listing } = visit
    const [result, page] = [visit.result as PageResult, visit.cacheUpdate ?? visit.cached]
    const nums = numsByPosition.get(entry.position) as number[]
    if (!page || nums.length < result.records.length) continue
    const receipt: Receipt = {
      seq,
      runs: toRuns(nums),
      tallies: tallyRecords(createStats(plan.groups, plan.id), plan.groups, result),
    }
    if (!isChained(plan, entry.task, result) && !result.claims)
      receipt.summary = { result: { ...result, records: [] }, role, listing }
    visit.cacheUpdate = { ...page, receipt: JSON.stringify(receipt) }
  }
}
