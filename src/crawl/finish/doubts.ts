// Settles, at a crawl's end, which of its pages are believed.
import { loadRecordsFromPages } from '../../store/crawl/absences.ts'
import { type IrregularPage, loadPagesInDoubt, reclassifyPages } from '../../store/crawl/outcomes.ts'
import { removeRecords } from '../../store/records.ts'
import type { Writer } from '../../store/store.ts'
import type { FrontierRow, PageState } from '../../store/tables.ts'
import { commitDetails, rememberPages } from '../commit/commit.ts'
import { allStaged, type Sighting, stage } from '../commit/sightings.ts'
import { readEvidence } from '../evidence.ts'
import type { Plan } from '../plan.ts'
import { isRead, type Progress, recountPages } from '../progress.ts'
import { findTally, type Tally } from '../tally.ts'
import type { Reading } from '../visit/reading.ts'
import { ACCEPTED } from '../visit/visit.ts'
import { describeAccepted, type FalsePage, findFalsePages } from './alike-pages.ts'
import { readTask } from './coverage.ts'

const listKeys = (pages: FrontierRow[]): string[] => pages.map(({ key }) => key)

async function changeState(
  writer: Writer,
  plan: Plan,
  progress: Progress,
  pages: FrontierRow[],
  change: { state: PageState } & Partial<FrontierRow>,
): Promise<void> {
  await reclassifyPages(writer, plan.id, listKeys(pages), change)
  for (const { state, first_state } of pages)
    if (first_state !== 'unlinked') recountPages(progress, 1, state, change.state)
}

/** Takes back the records that were written before their pages were seen to be false. */
async function retractRecords(
  writer: Writer,
  plan: Plan,
  progress: Progress,
  falsePages: FalsePage[],
  startedAt: number,
): Promise<void> {
  const collections = plan.groups.map(({ collection }) => collection)
  const pages = new Map(falsePages.map(({ page }) => [page.key, page]))
  const records = await loadRecordsFromPages(writer, plan.id, collections, [...pages.keys()])
  await removeRecords(
    writer,
    records.map(({ num }) => num),
    plan.id,
  )
  const sightings = records.map(
    ({ id, parent_id, collection, fields, url, page_key, first_seen }): Sighting => {
      if (first_seen >= startedAt) progress.records.added--
      else {
        progress.records.unchanged = Math.max(0, progress.records.unchanged - 1)
        progress.records.removed++
      }
      ;(findTally(progress.tallies, collection) as Tally).doubted++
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
  await stage(writer, plan.id, progress, sightings)
}

/** Makes suspects of the pages that are really one page, and believes the others that looked as if they might be. */
export async function screenPages(
  writer: Writer,
  plan: Plan,
  progress: Progress,
  startedAt: number,
): Promise<void> {
  const falsePages = (await findFalsePages(writer, plan, progress)).filter(
    ({ page }) => page.doubt !== 'broken',
  )
  const dubious = await loadPagesInDoubt(writer, plan.id, 'dubious')
  const hasLeftovers = (page: FrontierRow): boolean => readEvidence(page).leftovers !== undefined
  await reclassifyPages(writer, plan.id, listKeys(dubious), { doubt: null })
  await reclassifyPages(writer, plan.id, listKeys(dubious.filter(hasLeftovers)), { doubt: 'leftovers' })
  const byCause = new Map<string, FalsePage[]>()
  for (const found of falsePages)
    byCause.get(found.doubt + found.cause)?.push(found) ?? byCause.set(found.doubt + found.cause, [found])
  for (const alike of byCause.values()) {
    const [{ doubt, cause }] = alike as [FalsePage]
    await changeState(
      writer,
      plan,
      progress,
      alike.map(({ page }) => page),
      { state: 'suspect', doubt, cause },
    )
  }
  for (const { page } of falsePages) progress.dropped -= readEvidence(page).dropped ?? 0
  await commitDetails(
    writer,
    plan,
    progress,
    listKeys(dubious.filter((page) => readTask(page).via === 'detail')),
  )
  if (falsePages.length === 0) return

  const keys = new Set(falsePages.map(({ page }) => page.key))
  for await (const staged of allStaged(writer, plan.id)) {
    const doubted = staged.filter(({ pageKey, doubted }) => keys.has(pageKey) && !doubted)
    for (const { group, tallied } of doubted)
      if (tallied) (findTally(progress.tallies, plan.groups[group]?.collection as string) as Tally).doubted++
    await stage(
      writer,
      plan.id,
      progress,
      doubted.map((sighting) => ({ ...sighting, doubted: true })),
    )
  }
  await retractRecords(writer, plan, progress, falsePages, startedAt)
}

/** The next crawl compares these pages with nothing, and so takes them as they are. */
function forgetContent(writer: Writer, plan: Plan, pages: FrontierRow[], digest: string): Promise<void> {
  const remembered = pages.map((page) => {
    const { request } = readTask(page)
    const reading: Reading = { url: '', records: [], problems: [], emptyGroups: [], links: [] }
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
    }
  })
  return rememberPages(writer, plan.template.name, remembered)
}

/** An admin has said that what the pages show is real. A "not found" notice is then real too, and gives no record. */
export async function acceptPages(
  writer: Writer,
  plan: Plan,
  progress: Progress,
  irregular: FrontierRow[],
): Promise<void> {
  const suspects = irregular.filter(({ state, doubt }) => state === 'suspect' && doubt !== 'soft404')
  for (const { fingerprint, target } of suspects)
    for (const likeness of [fingerprint, target]) if (likeness) progress.notes[describeAccepted(likeness)] = 1
  await changeState(writer, plan, progress, suspects, { state: 'fetched', doubt: null, cause: null })
  await forgetContent(
    writer,
    plan,
    [...suspects, ...irregular.filter(({ doubt }) => doubt === 'leftovers')],
    ACCEPTED,
  )
}

/** A page that has lost its content is believed once no stored record waits for it to come back. */
export async function believeEmptyPages(
  writer: Writer,
  plan: Plan,
  progress: Progress,
  irregular: IrregularPage[],
  awaited: { pages: Set<string>; links: boolean },
): Promise<void> {
  const settled = irregular.filter(
    (page) =>
      !awaited.pages.has(page.key) &&
      !(page.role === 'links' && awaited.links) &&
      readTask(page).via !== 'detail',
  )
  // No record waits where they accumulate, so there a page has to be found so twice.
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
  await forgetContent(writer, plan, [...emptied, ...endedLists], '')
}
