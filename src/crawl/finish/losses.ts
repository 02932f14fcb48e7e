// Judges every record that a crawl did not find, and sums up each collection's losses for the health check.
import { loadFields, type MissingRecord } from '../../store/crawl/absences.ts'
import type { GroupPlan } from '../group-plan.ts'
import { addSample, believedRecords, findTally, type Tally } from '../tally.ts'
import { findMissing, listRemovableCollections, type Missing, type Search } from './missing.ts'
import { type Absence, judgeAbsence, type Verdict } from './removal.ts'
import { describeContent, type StagedChanges } from './staged.ts'

/** Fewer lost than this is ordinary life on a small site. */
export const MIN_LOST_RECORDS = 5
const MAX_SHRINKAGE = 10
const MAX_SAMPLED_RECORDS = 200

export interface Judged {
  record: MissingRecord
  pageKey: string
  /** Key of the first page of that page's chain. */
  head: string
  absence: Absence
  verdict: Verdict
}

/** What a collection has lost. */
export interface Loss {
  collection: string
  judged: Judged[]
  /** Records that went with no word from the site or the template that they had. */
  unexplained: number
  /** Those of them that are on or behind pages which are not believed. */
  outOfSight: number
  /** Those that the pages still show. */
  leftovers: number
  leftoverPages: string[]
  /** Most of them have come back under other keys. */
  wereRekeyed: boolean
  samplePages: string[]
}

function isUnexplained({ absence: { page, list }, record }: Missing, { coverage, crawl }: Search): boolean {
  // Whoever narrows a crawl to a page that is gone has no use for being asked about it.
  if (page === 'retired' || page === 'declaredEmpty' || (page === 'gone' && coverage.isNarrowed)) return false
  if (page === 'unreached')
    return (
      coverage.isBlind &&
      crawl.progress.pages.failed === 0 &&
      coverage.irregular.every(({ state }) => state !== 'skipped')
    )
  return page !== 'unread' && list !== 'broken' && !coverage.unreadable.has(record.id)
}

function isOutOfSight(
  { page, absence, mayMove }: Missing,
  { coverage, plan }: Search,
  linksAreLost: boolean,
): boolean {
  const { state, doubt, first_state } = page.outcome ?? {}
  // Pages that say that they are gone, and a numbered list's last pages, are what a real decline looks like.
  const isDecline =
    doubt === 'soft404' ||
    first_state === 'unlinked' ||
    (doubt === 'emptied' && mayMove && plan.template.discover.type === 'sequence')
  if (state === 'suspect') return !isDecline || coverage.isBlind
  if (absence.page === 'unlinkedButGives')
    return linksAreLost || (page.head !== page.key && coverage.cutOffPages.length > 0)
  return absence.page === 'unreached' && (linksAreLost || page.headOutcome?.state === 'suspect')
}

/** The number of records that a collection would have if nothing were amiss. */
export function countExpected({ crawl }: Pick<Search, 'crawl'>, tally: Tally, lost: number): number {
  const before = findTally(crawl.progress.baseline, tally.collection)
  // Records that merely make way for others are no loss, so a whole crawl is measured against the last.
  return (crawl.params === null && before && believedRecords(before)) || believedRecords(tally) + lost
}

async function wereRekeyed(
  { reader, plan }: Search,
  loss: Loss,
  { freshRows }: StagedChanges,
): Promise<boolean> {
  if (loss.unexplained < MIN_LOST_RECORDS || freshRows.size < MIN_LOST_RECORDS) return false
  const group = plan.groups.find(({ collection }) => collection === loss.collection) as GroupPlan
  const sample = await loadFields(
    reader,
    loss.judged.slice(0, MAX_SAMPLED_RECORDS).map(({ record }) => record.num),
  )
  const contents = new Set([...sample.values()].map((fields) => describeContent(group, JSON.parse(fields))))
  return [...contents].filter((content) => freshRows.has(content as string)).length * 2 > sample.size
}

/** An admin's word settles every doubt, but says nothing of pages that were not read. */
function judgeAccepted(absence: Absence, wasSkipped: boolean): Verdict {
  const page = wasSkipped ? 'gone' : absence.page
  const list = page.startsWith('unlinked') ? 'whole' : absence.list
  return judgeAbsence({ ...absence, page, list, isStillShown: false, misses: Number.MAX_SAFE_INTEGER })
}

export async function findLosses(search: Search, changes: StagedChanges): Promise<Loss[]> {
  const { plan, crawl, coverage } = search
  const linksAreLost = coverage.irregular.some(
    ({ state, role }) => state === 'suspect' && role !== 'list' && (role === 'links' || coverage.isBlind),
  )
  const parents = new Map<string, Verdict>()
  const losses: Loss[] = []
  for (const collection of listRemovableCollections(plan)) {
    const loss: Loss = {
      collection,
      judged: [],
      unexplained: 0,
      outOfSight: 0,
      leftovers: 0,
      leftoverPages: [],
      wereRekeyed: false,
      samplePages: [],
    }
    const all: Missing[] = []
    for await (const missing of findMissing(search, collection)) {
      all.push(missing)
      const isHidden = isOutOfSight(missing, search, linksAreLost)
      if (!isHidden && !isUnexplained(missing, search)) continue
      const isLeftover =
        missing.page.leftovers.has(missing.record.id) && missing.page.outcome?.state !== 'suspect'
      loss.unexplained++
      if (isHidden) loss.outOfSight++
      if (isLeftover) loss.leftovers++
      if (isLeftover) addSample(loss.leftoverPages, missing.record.url)
      addSample(loss.samplePages, missing.record.url)
    }

    const tally = findTally(crawl.progress.tallies, collection) as Tally
    const isHalved =
      loss.unexplained >= MIN_LOST_RECORDS &&
      believedRecords(tally) * 2 < countExpected(search, tally, loss.unexplained)
    // So little is still linked that the pages which linked to the rest must have lost their links.
    if (believedRecords(tally) * MAX_SHRINKAGE < countExpected(search, tally, loss.unexplained))
      loss.outOfSight = Math.max(
        loss.outOfSight,
        all.filter(({ absence }) => absence.page === 'unlinkedButGives').length,
      )
    const isParent = plan.template.extract.some((group) => group.parent === collection)
    for (const { record, page, absence } of all) {
      absence.isSuddenLoss ||= isHalved && !(absence.page === 'gone' && coverage.isNarrowed)
      // Children go with their parent, and stay with it.
      const verdict =
        parents.get(record.parent_id as string) ??
        (crawl.progress.accepted
          ? judgeAccepted(absence, page.outcome?.state === 'skipped')
          : judgeAbsence(absence))
      if (isParent) parents.set(record.id, verdict)
      loss.judged.push({ record, pageKey: page.key, head: page.head, absence, verdict })
    }
    loss.wereRekeyed = await wereRekeyed(search, loss, changes)
    losses.push(loss)
  }
  return losses
}
