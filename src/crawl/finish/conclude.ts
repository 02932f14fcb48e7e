import { removeRecords } from '../../store/records.ts'
import type { Writer } from '../../store/store.ts'
import type { CrawlStatus } from '../../store/tables.ts'
import { applySightings } from '../commit/apply.ts'
import { allStaged, loadStored, unstage } from '../commit/sightings.ts'
import type { Plan } from '../plan.ts'
import type { Progress } from '../progress.ts'
import type { CrawlState } from '../state.ts'
import { coverageOf } from './coverage.ts'
import { findCollapses } from './health.ts'
import { findSameness } from './sameness.ts'
import { findLosses } from './vanished.ts'

/** What came from suspect pages stays staged, in case an admin accepts it. */
async function applyStaged(writer: Writer, plan: Plan, progress: Progress): Promise<void> {
  for await (const staged of allStaged(writer, plan.id)) {
    const sightings = staged.filter(({ doubted }) => !doubted || progress.accepted)
    const stored = await loadStored(
      writer,
      plan.id,
      sightings.map(({ id }) => id),
    )
    await applySightings(writer, plan, progress, sightings, stored, 'at its end')
    await unstage(writer, plan.id, sightings)
  }
}

/** Suspect pages count as read, and are forgotten so that the next crawl takes them as they are. */
async function believeSuspects({ db }: Writer, plan: Plan, progress: Progress): Promise<void> {
  const suspects = db
    .selectFrom('frontier')
    .select('key')
    .where('crawl', '=', plan.id)
    .where('state', '=', 'suspect')
  await db
    .deleteFrom('pages')
    .where('template', '=', plan.template.name)
    .where('key', 'in', suspects)
    .execute()
  const { numUpdatedRows } = await db
    .updateTable('frontier')
    .set({ state: 'fetched', cause: null })
    .where('crawl', '=', plan.id)
    .where('state', '=', 'suspect')
    .executeTakeFirstOrThrow()
  progress.pages.failed -= Number(numUpdatedRows)
  progress.pages.fetched += Number(numUpdatedRows)
  for (const tally of progress.tallies) tally.doubted = 0
}

async function forgetUnreachedPages({ db }: Writer, plan: Plan): Promise<void> {
  await db
    .deleteFrom('pages')
    .where('template', '=', plan.template.name)
    .where(({ not, exists, selectFrom }) =>
      not(
        exists(
          selectFrom('frontier')
            .select('position')
            .where('crawl', '=', plan.id)
            .whereRef('frontier.key', '=', 'pages.key'),
        ),
      ),
    )
    .execute()
}

/** Checks a crawl's health and, unless it is to be held, applies what waited for that. */
export async function conclude(writer: Writer, plan: Plan, crawl: CrawlState): Promise<CrawlStatus> {
  const { progress } = crawl
  if (progress.accepted) await believeSuspects(writer, plan, progress)
  const coverage = await coverageOf(writer, plan, crawl)
  const losses = await findLosses(writer, plan, crawl, coverage)
  if (!progress.accepted) {
    progress.collapses = findCollapses(crawl, coverage, losses)
    if (progress.hasStaged) progress.collapses.push(...(await findSameness(writer, plan)))
    if (progress.collapses.length > 0) {
      progress.stoppedBecause = `The template looks broken: ${progress.collapses.map(({ message }) => message).join('; ')}`
      return 'held'
    }
  }

  if (progress.hasStaged) await applyStaged(writer, plan, progress)
  for (const { removable } of losses) {
    await removeRecords(writer, removable, plan.id)
    progress.records.removed += removable.length
  }
  if (coverage.complete) await forgetUnreachedPages(writer, plan)

  const { fetched, unchanged, failed } = progress.pages
  if (failed === 0) return 'done'
  if (fetched + unchanged > 0) return 'partial'
  const first = await writer.db
    .selectFrom('frontier')
    .select('cause')
    .where('crawl', '=', plan.id)
    .where('state', 'in', ['failed', 'missing', 'suspect'])
    .orderBy('position')
    .limit(1)
    .executeTakeFirstOrThrow()
  progress.stoppedBecause = `No page could be read: ${first.cause}`
  return 'failed'
}
