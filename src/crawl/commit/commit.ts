import { getValue } from '../../extract/record-values.ts'
import { overwriting, type Store, type Writer } from '../../store/store.ts'
import { detailKeyOf, isFirstOutcome, settlePages, stillWaiting } from '../frontier.ts'
import { type GroupPlan, isText } from '../group-plan.ts'
import { resolveVisitedIds } from '../keyless/resolve-ids.ts'
import type { Plan } from '../plan.ts'
import { isRead, type Progress } from '../progress.ts'
import { whileRunning } from '../state.ts'
import type { KnownPage, Visit } from '../visit/visit.ts'
import { accountForPage, accountForSuspect, countDropped } from './account.ts'
import { applySightings, compareWithStore } from './apply.ts'
import { claim } from './claim.ts'
import { completeFromDetails } from './details.ts'
import { markDubious, type SeenTexts } from './dubious.ts'
import { type JudgedLinks, Leads } from './leads.ts'
import { screenSightings } from './screen.ts'
import { loadStaged, loadStored, type Sighting, type Stored, stage, unstage } from './sightings.ts'

const PAGE_COLUMNS = ['version', 'request', 'chain', 'etag', 'last_modified', 'digest', 'reading'] as const

/** What a worker keeps from one commit to the next. */
export interface CommitMemory {
  links: JudgedLinks
  texts: SeenTexts
}

/** Compares a second look with the first. What it gives counts only if it was read well. */
function judgeSecondLook(visit: Visit): void {
  const { firstState } = visit.entry
  if (!firstState || firstState === 'unlinked') return
  const isGood = isRead(visit.state) && (visit.doubt !== 'repeat' || visit.role !== 'list')
  if (firstState === 'gone')
    visit.secondLook = visit.state === 'gone' ? 'same' : isGood ? 'differs' : 'failed'
  else
    visit.secondLook = !isGood
      ? 'failed'
      : visit.isSameAsBefore || visit.doubt === 'repeat'
        ? 'same'
        : 'differs'
  if (!isGood) visit.reading = visit.remember = undefined
}

function listSightings(plan: Plan, visit: Visit): Sighting[] {
  const { entry, state, reading } = visit
  if (!reading || visit.doubt === 'repeat') return []
  const lostFields = new Map(reading.leftovers?.map(({ id, fields }) => [id, fields]))
  const marks: Partial<Sighting> = {}
  if (state === 'suspect') marks.doubted = true
  if (reading.isRefusal) marks.isRefusal = true
  if (visit.doubt === 'dubious') marks.dubious = true
  if (marks.dubious && (visit.target !== undefined || reading.signature?.former)) marks.isNewcomer = true
  if (entry.firstState === 'unlinked') marks.unlinked = true
  if (!isFirstOutcome(visit)) marks.isSecondLook = true
  if (lostFields.size > 0) marks.isBesideLeftovers = true
  return reading.records.map(({ id, parentId, group, values, detailUrl, answered }) => {
    const { url } = reading
    const sighting: Sighting = {
      id,
      parentId,
      group,
      values,
      url,
      pageKey: entry.key,
      position: entry.position,
      answered,
      leftovers: lostFields.get(id),
      ...marks,
    }
    if (detailUrl === undefined) {
      for (const { name, onDetailPage } of (plan.groups[group] as GroupPlan).fields.values())
        if (onDetailPage) values[name] = null
    } else if (!marks.doubted && !marks.unlinked) sighting.waitsFor = detailKeyOf(group, detailUrl)
    return sighting
  })
}

/** A look that is only taken for the sake of stored records adds none that may be a changed copy of another. */
function mayCount(plan: Plan, sighting: Sighting, stored: Stored | undefined): boolean {
  const { unlinked, isSecondLook, group } = sighting
  return stored?.removed_at === null || !(unlinked || (isSecondLook && !plan.groups[group]?.hasKey))
}

function markFamiliar(plan: Plan, visit: Visit, stored: Map<string, Stored>): void {
  const [record] = visit.reading?.records ?? []
  const old = record && stored.get(record.id)
  if (!record || !old || old.removed_at !== null || old.crawl === plan.id || old.page_key !== visit.entry.key)
    return
  const before = JSON.parse(old.fields)
  const texts = (plan.groups[record.group] as GroupPlan).content.filter(isText)
  if (texts.every(({ name }) => getValue(before, name) === getValue(record.values, name)))
    visit.evidence = { ...visit.evidence, isFamiliar: true }
}

/** The sightings of these visits that count, each of which takes the place of any staged before. */
async function claimRecords(
  writer: Writer,
  plan: Plan,
  progress: Progress,
  visits: Visit[],
): Promise<{ winners: Sighting[]; stored: Map<string, Stored> }> {
  const all = visits.flatMap((visit) => listSightings(plan, visit))
  const ids = all.map(({ id }) => id)
  const stored = await loadStored(writer, plan.id, ids)
  const sightings = all.filter((sighting) => mayCount(plan, sighting, stored.get(sighting.id)))
  const stagedRivals = progress.hasStaged ? await loadStaged(writer, plan.id, 'id', ids) : []
  const staged = new Map(stagedRivals.map((sighting) => [sighting.id, sighting]))
  const { winners, collisions } = claim(plan, progress, sightings, { stored, staged })
  if (staged.size > 0)
    await unstage(
      writer,
      plan.id,
      winners.filter(({ id }) => staged.has(id)),
    )

  const byPosition = new Map(visits.map((visit) => [visit.entry.position, visit]))
  for (const { position } of winners) {
    const visit = byPosition.get(position) as Visit
    visit.harvest = (visit.harvest ?? 0) + 1
  }
  for (const position of collisions) countDropped(progress, byPosition.get(position) as Visit, 1)
  progress.records.rejected += collisions.length
  if (collisions.length > 0) progress.hasCollisions = true
  for (const visit of visits) if (visit.doubt === 'dubious') markFamiliar(plan, visit, stored)
  return { winners, stored }
}

export function rememberPages(writer: Writer, template: string, pages: KnownPage[]): Promise<void> {
  return writer.insertRows(
    'pages',
    ['template', 'key', ...PAGE_COLUMNS],
    pages.map((page) => [template, page.key, ...PAGE_COLUMNS.map((column) => page[column])]),
    overwriting('template, key', PAGE_COLUMNS),
  )
}

async function commitPages(
  writer: Writer,
  plan: Plan,
  progress: Progress,
  visits: Visit[],
  leads: Leads,
): Promise<void> {
  for (const visit of visits) {
    const { reading, state, doubt, entry } = visit
    if (!reading || entry.firstState === 'unlinked') continue
    if (state === 'suspect') accountForSuspect(plan, progress, reading)
    else if (doubt === 'repeat') progress.duplicates += isFirstOutcome(visit) ? reading.records.length : 0
    else if (isFirstOutcome(visit)) accountForPage(plan, progress, visit, reading)
    // A page that is not believed may still lead to the rest of its list.
    if (!reading.looksBlocked || state !== 'suspect') leads.follow(visit, reading)
  }
  await leads.addToFrontier(writer)
  await settlePages(writer, plan.id, progress, visits)
  await rememberPages(
    writer,
    plan.template.name,
    visits.flatMap(({ remember }) => remember ?? []),
  )
}

/** Writes the sightings that are safe, and stages the others. */
async function writeOrStage(
  writer: Writer,
  plan: Plan,
  progress: Progress,
  sightings: Sighting[],
  stored: Map<string, Stored>,
): Promise<void> {
  const { ready, deferred } = screenSightings(
    progress,
    sightings.map((sighting) => compareWithStore(plan, sighting, stored)),
  )
  await applySightings(writer, plan, progress, ready)
  await stage(writer, plan.id, progress, deferred)
}

/** Commits the records that have waited for these detail pages. */
export async function commitDetails(
  writer: Writer,
  plan: Plan,
  progress: Progress,
  keys: string[],
): Promise<void> {
  const completed = await completeFromDetails(writer, plan, keys)
  const stored = await loadStored(
    writer,
    plan.id,
    completed.map(({ id }) => id),
  )
  await writeOrStage(writer, plan, progress, completed, stored)
}

async function commitRecords(
  writer: Writer,
  plan: Plan,
  progress: Progress,
  visits: Visit[],
  { winners, stored }: Awaited<ReturnType<typeof claimRecords>>,
): Promise<void> {
  const waiting = winners.filter(({ waitsFor }) => waitsFor !== undefined)
  await stage(writer, plan.id, progress, waiting)
  await writeOrStage(
    writer,
    plan,
    progress,
    winners.filter(({ waitsFor }) => waitsFor === undefined),
    stored,
  )
  await commitDetails(writer, plan, progress, [
    ...waiting.map(({ waitsFor }) => waitsFor as string),
    ...visits.filter(({ entry }) => entry.task.via === 'detail').map(({ entry }) => entry.key),
  ])
}

/**
 * Commits pages' records, history, leads and "done" marks together. A page that is already done is passed
 * over, so it is safe to visit one twice.
 */
export async function commitVisits(
  store: Store,
  plan: Plan,
  batch: Visit[],
  memory: CommitMemory,
): Promise<void> {
  const leads = await whileRunning(store, plan.id, async (writer, { progress }) => {
    const waiting = await stillWaiting(
      writer,
      plan.id,
      batch.map(({ entry }) => entry),
    )
    const visits = batch
      .filter(({ entry }) => waiting.delete(entry.position))
      .sort((a, b) => a.entry.position - b.entry.position)
    visits.forEach(judgeSecondLook)
    markDubious(plan, visits, memory.texts)
    await resolveVisitedIds(writer, plan, visits)
    const leads = new Leads(plan, progress, memory.links)
    const claimed = await claimRecords(writer, plan, progress, visits)
    await commitPages(writer, plan, progress, visits, leads)
    await commitRecords(writer, plan, progress, visits, claimed)
    return leads
  })
  memory.links.add(leads?.judged ?? [])
}
