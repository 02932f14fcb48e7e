import { overwriting, type Store, type Writer } from '../../store/store.ts'
import { detailKeyOf, settlePages, stillWaiting } from '../frontier.ts'
import type { GroupPlan, Plan } from '../plan.ts'
import { noteProblem, type Progress, type Tally, tallyRecord } from '../progress.ts'
import { whileRunning } from '../state.ts'
import type { Visit } from '../visit/visit.ts'
import { applySightings } from './apply.ts'
import { claim } from './claim.ts'
import { completeFromDetails } from './details.ts'
import { type JudgedLinks, Leads } from './leads.ts'
import { loadStaged, loadStored, type Sighting, type Stored, stage, unstage } from './sightings.ts'

const PAGE_COLUMNS = ['version', 'request', 'chain', 'etag', 'last_modified', 'digest', 'reading'] as const

function tallyOf(plan: Plan, progress: Progress, group: number): Tally {
  return progress.tallies.find(({ collection }) => collection === plan.groups[group]?.collection) as Tally
}

function sightingsOf(plan: Plan, { entry, state, reading }: Visit): Sighting[] {
  const doubted = state === 'suspect'
  return (reading?.records ?? []).map(({ id, parentId, group, values, detailUrl }) => {
    const { url } = reading as NonNullable<typeof reading>
    const sighting: Sighting = {
      id,
      parentId,
      group,
      values,
      url,
      pageKey: entry.key,
      position: entry.position,
      doubted,
    }
    if (detailUrl === undefined)
      for (const name of (plan.groups[group] as GroupPlan).detailFields) values[name] = null
    else if (!doubted) sighting.waitsFor = detailKeyOf(group, detailUrl)
    return sighting
  })
}

/** The sightings of these visits that count, each of which takes the place of any staged before. */
async function claimRecords(
  writer: Writer,
  plan: Plan,
  progress: Progress,
  visits: Visit[],
): Promise<{ winners: Sighting[]; stored: Map<string, Stored> }> {
  const sightings = visits.flatMap((visit) => sightingsOf(plan, visit))
  const ids = sightings.map(({ id }) => id)
  const stored = await loadStored(writer, plan.id, ids)
  const stagedRivals = progress.hasStaged ? await loadStaged(writer, plan.id, 'id', ids) : []
  const staged = new Map(stagedRivals.map((sighting) => [sighting.id, sighting]))
  const winners = claim(plan, progress, sightings, { stored, staged })
  if (staged.size > 0)
    await unstage(
      writer,
      plan.id,
      winners.filter(({ id }) => staged.has(id)),
    )

  const harvests = new Map<number, number>()
  for (const { position } of winners) harvests.set(position, (harvests.get(position) ?? 0) + 1)
  for (const visit of visits) visit.harvest = harvests.get(visit.entry.position)
  return { winners, stored }
}

async function commitPages(
  writer: Writer,
  plan: Plan,
  progress: Progress,
  visits: Visit[],
  leads: Leads,
): Promise<void> {
  for (const visit of visits) {
    const { reading } = visit
    if (!reading || visit.state === 'suspect') continue
    visit.emptyGroups = reading.emptyGroups
    for (const group of reading.emptyGroups) tallyOf(plan, progress, group).declaredEmpty = true
    progress.records.rejected += reading.rejections?.length ?? 0
    for (const problem of reading.problems) noteProblem(progress, problem, reading.url)
    leads.follow(visit, reading)
  }
  await leads.addToFrontier(writer)
  await settlePages(writer, plan.id, progress, visits)
  await writer.insertRows(
    'pages',
    ['template', 'key', ...PAGE_COLUMNS],
    visits.flatMap(({ remember: page }) =>
      page ? [[plan.template.name, page.key, ...PAGE_COLUMNS.map((column) => page[column])]] : [],
    ),
    overwriting('template, key', PAGE_COLUMNS),
  )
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
  const completed = await completeFromDetails(writer, plan, [
    ...waiting.map(({ waitsFor }) => waitsFor as string),
    ...visits.filter(({ entry }) => entry.task.via === 'detail').map(({ entry }) => entry.key),
  ])
  const completedIds = completed.map(({ sighting }) => sighting.id)
  for (const [id, record] of await loadStored(writer, plan.id, completedIds)) stored.set(id, record)

  const count = (sighting: Sighting, unread = false): Sighting => {
    if (sighting.tallied) return sighting
    const tally = tallyOf(plan, progress, sighting.group)
    const values = unread
      ? { ...JSON.parse(stored.get(sighting.id)?.fields ?? '{}'), ...sighting.values }
      : sighting.values
    tallyRecord(tally, values, sighting.url)
    if (sighting.doubted) tally.doubted++
    sighting.tallied = true
    return sighting
  }
  const ready = [
    ...winners.filter(({ waitsFor }) => waitsFor === undefined).map((sighting) => count(sighting)),
    ...completed.map(({ sighting, unread }) => count(sighting, unread)),
  ]
  await stage(
    writer,
    plan.id,
    progress,
    await applySightings(writer, plan, progress, ready, stored, 'during the crawl'),
  )
}

/**
 * Commits pages' records, history, leads and "done" marks together. A page that is already done is passed
 * over, so it is safe to visit one twice.
 */
export async function commitVisits(
  store: Store,
  plan: Plan,
  batch: Visit[],
  judged: JudgedLinks,
): Promise<void> {
  const leads = await whileRunning(store, plan.id, async (writer, { progress }) => {
    const waiting = await stillWaiting(
      writer,
      plan.id,
      batch.map(({ entry }) => entry.position),
    )
    const visits = batch
      .filter(({ entry }) => waiting.delete(entry.position))
      .sort((a, b) => a.entry.position - b.entry.position)
    const leads = new Leads(plan, progress, judged)
    const claimed = await claimRecords(writer, plan, progress, visits)
    await commitPages(writer, plan, progress, visits, leads)
    await commitRecords(writer, plan, progress, visits, claimed)
    return leads
  })
  judged.add(leads?.judged ?? [])
}
