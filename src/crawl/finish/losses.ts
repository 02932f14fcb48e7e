// Judges every record that a crawl did not find, and sums up each collection's losses for the health check.

import { sumBy } from 'es-toolkit'
import type { MissingRecord } from '../../store/crawl/records.ts'
import { loadRecordFields } from '../../store/crawl/records.ts'
import type { GroupPlan } from '../group-plan.ts'
import { type Absence, decideRemoval, type RemovalVerdict } from '../policy/removal.ts'
import { isNarrowed } from '../scope/scope.ts'
import { addSample, type CollectionStats, countStillExpected, countTrusted, findStats } from '../stats.ts'
import type { CrawlGaps, FinishContext, MissingEvidence } from './missing.ts'
import { hashNonKeyValues, type StagedChanges } from './staged.ts'

/** Smaller losses are normal on a small site. */
export const MIN_LOST_RECORDS = 5
const MAX_SHRINKAGE = 10
const MAX_SAMPLED_RECORDS = 200

export interface RemovalDecision {
  record: MissingRecord
  pageKey: string
  /** Key of the first page of that page's chain. */
  head: string
  absence: Absence
  verdict: RemovalVerdict
  /** The numbers of the records that it stands for. */
  nums: number[]
}

/** What a collection has lost. */
export interface CollectionLoss {
  collection: string
  decisions: RemovalDecision[]
  /** Missing records that no `empty` notice, retired request or failed page explains. */
  unexplained: number
  /** Those of them that are on or behind pages which are not trusted. */
  hidden: number
  /** Those that the pages still show. */
  leftovers: number
  leftoverPages: string[]
  /** Most of them have come back under other keys. */
  wereRekeyed: boolean
  samplePages: string[]
}

function isUnexplained(
  { absence: { page, list }, record }: MissingEvidence,
  { coverage, crawl }: FinishContext,
): boolean {
  // A narrowed crawl of a page that is gone needs no confirmation by an admin.
  if (page === 'retired' || page === 'declaredEmpty' || (page === 'gone' && coverage.isNarrowed)) return false
  if (page === 'unreached')
    return (
      coverage.readNoPages &&
      crawl.progress.pages.failed === 0 &&
      coverage.irregular.every(({ state }) => state !== 'skipped')
    )
  return page !== 'unread' && list !== 'broken' && !coverage.unreadable.has(record.id)
}

function isBehindSuspectPage(
  { page, absence, mayMove }: MissingEvidence,
  { coverage, plan }: FinishContext,
  linksAreLost: boolean,
): boolean {
  const { state, doubt, first_state } = page.outcome ?? {}
  // Pages that say that they are gone, and a numbered list's last pages, are what a real decline looks like.
  const isDecline =
    doubt === 'soft404' ||
    first_state === 'unlinked' ||
    (doubt === 'emptied' && mayMove && plan.template.discover.type === 'sequence')
  if (state === 'suspect') return !isDecline || coverage.readNoPages
  if (absence.page === 'unlinkedButGives')
    return linksAreLost || (page.head !== page.key && coverage.cutOffPages.length > 0)
  return absence.page === 'unreached' && (linksAreLost || page.headOutcome?.state === 'suspect')
}

/** The number of records that a collection would have if nothing were amiss. */
export function countExpected(
  { crawl }: Pick<FinishContext, 'crawl'>,
  stats: CollectionStats,
  lost: number,
): number {
  const before = findStats(crawl.progress.baseline, stats.collection)
  // A whole crawl is compared with the last one, so that records replaced by new ones are no loss.
  return (!isNarrowed(crawl) && before && countStillExpected(before, stats)) || countTrusted(stats) + lost
}

async function wereRekeyed(
  { reader, plan }: FinishContext,
  loss: CollectionLoss,
  { freshRows }: StagedChanges,
): Promise<boolean> {
  if (loss.unexplained < MIN_LOST_RECORDS || freshRows.size < MIN_LOST_RECORDS) return false
  const group = plan.groups.find(({ collection }) => collection === loss.collection) as GroupPlan
  const sample = await loadRecordFields(
    reader,
    loss.decisions.flatMap(({ nums }) => nums).slice(0, MAX_SAMPLED_RECORDS),
  )
  const contents = new Set([...sample.values()].map((fields) => hashNonKeyValues(group, JSON.parse(fields))))
  return [...contents].filter((content) => freshRows.has(content as string)).length * 2 > sample.size
}

/** Accepting a crawl removes what was in doubt, but not the records of pages that were not read. */
function decideAfterAccept(absence: Absence, wasSkipped: boolean): RemovalVerdict {
  const page = wasSkipped ? 'gone' : absence.page
  const list = page.startsWith('unlinked') ? 'whole' : absence.list
  return decideRemoval({ ...absence, page, list, isStillShown: false, misses: Number.MAX_SAFE_INTEGER })
}

export async function findLosses(
  context: FinishContext,
  missingRecords: CrawlGaps['missing'],
  changes: StagedChanges,
): Promise<CollectionLoss[]> {
  const { plan, crawl, coverage } = context
  const linksAreLost = coverage.irregular.some(
    ({ state, role }) => state === 'suspect' && role !== 'list' && (role === 'links' || coverage.readNoPages),
  )
  const parents = new Map<string, RemovalVerdict>()
  const losses: CollectionLoss[] = []
  for (const [collection, all] of missingRecords) {
    const loss: CollectionLoss = {
      collection,
      decisions: [],
      unexplained: 0,
      hidden: 0,
      leftovers: 0,
      leftoverPages: [],
      wereRekeyed: false,
      samplePages: [],
    }
    for (const missing of all) {
      const isHidden = isBehindSuspectPage(missing, context, linksAreLost)
      if (!isHidden && !isUnexplained(missing, context)) continue
      const isLeftover = missing.isLeftover && missing.page.outcome?.state !== 'suspect'
      loss.unexplained += missing.nums.length
      if (isHidden) loss.hidden += missing.nums.length
      if (isLeftover) loss.leftovers++
      if (isLeftover) addSample(loss.leftoverPages, missing.record.url)
      addSample(loss.samplePages, missing.record.url)
    }

    const stats = findStats(crawl.progress.tallies, collection) as CollectionStats
    const isHalved =
      loss.unexplained >= MIN_LOST_RECORDS &&
      countTrusted(stats) * 2 < countExpected(context, stats, loss.unexplained)
    // If almost nothing is still linked, the linking pages are more likely broken than the records gone.
    if (countTrusted(stats) * MAX_SHRINKAGE < countExpected(context, stats, loss.unexplained))
      loss.hidden = Math.max(
        loss.hidden,
        sumBy(all, ({ absence, nums }) => (absence.page === 'unlinkedButGives' ? nums.length : 0)),
      )
    const isParent = plan.groups.some((group) => group.parent === collection)
    for (const { record, page, absence, nums } of all) {
      absence.isSuddenLoss ||= isHalved && !(absence.page === 'gone' && coverage.isNarrowed)
      // Children go with their parent, and stay with it.
      const verdict =
        parents.get(record.parent_id as string) ??
        (crawl.progress.accepted
          ? decideAfterAccept(absence, page.outcome?.state === 'skipped')
          : decideRemoval(absence))
      if (isParent) parents.set(record.id, verdict)
      loss.decisions.push({ record, pageKey: page.key, head: page.head, absence, verdict, nums })
    }
    loss.wereRekeyed = await wereRekeyed(context, loss, changes)
    losses.push(loss)
  }
  return losses
}
