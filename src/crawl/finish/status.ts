// How a crawl that was not held ends, and why.

import { groupBy, sumBy, uniq } from 'es-toolkit'
import { describeDeadPager } from '../../extract/outcome.ts'
import { findFirstCause } from '../../store/crawl/frontier-outcomes.ts'
import type { DbContext } from '../../store/store.ts'
import type { CrawlStatus, PageState } from '../../store/tables.ts'
import type { CrawlPlan } from '../plan.ts'
import { describeReason, type KeepReason } from '../policy/removal.ts'
import { type CrawlProgress, FAILED_STATES } from '../progress.ts'
import type { KeptRecords } from '../shapes.ts'
import { countTrusted, SAMPLE_PAGES } from '../stats.ts'
import { type Coverage, parseTask } from './coverage.ts'
import type { CollectionLoss } from './losses.ts'
import type { StagedChanges } from './staged.ts'

/** These reasons mean that part of the site could not be read. The others only delay a removal. */
const FAULTS: KeepReason[] = ['stillShown', 'pageUnread', 'listPageGone']

export function listKept(losses: CollectionLoss[]): (KeptRecords & { isFault: boolean })[] {
  return losses.flatMap(({ collection, decisions }) => {
    const kept = decisions.flatMap(({ verdict, record, nums }) =>
      verdict.action === 'remove' ? [] : { reason: verdict.reason, url: record.url, count: nums.length },
    )
    return Object.entries(groupBy(kept, ({ reason }) => reason)).map(([reason, records]) => ({
      collection,
      count: sumBy(records, ({ count }) => count),
      reason: describeReason(reason as KeepReason),
      samplePages: uniq(records.map(({ url }) => url)).slice(0, SAMPLE_PAGES),
      isFault: FAULTS.includes(reason as KeepReason),
    }))
  })
}

async function describeFirst(
  reader: DbContext,
  plan: CrawlPlan,
  states: PageState[],
): Promise<string | undefined> {
  const page = await findFirstCause(reader, plan.id, states)
  return page && `${page.cause} (${parseTask(page).request.url})`
}

function describeRejections({ records, problems }: CrawlProgress): string {
  const example = problems.find(({ message }) => /rejected|same key|file was not read/.test(message))
  return `${records.rejected} ${records.rejected === 1 ? 'row was' : 'rows were'} rejected${example ? `. ${example.message}` : ''}`
}

async function explainEmptyCrawl(
  reader: DbContext,
  plan: CrawlPlan,
  progress: CrawlProgress,
): Promise<string> {
  const { pages, records, faults } = progress
  if (pages.fetched + pages.unchanged === 0) {
    const cause =
      (await describeFirst(reader, plan, FAILED_STATES)) ??
      (await describeFirst(reader, plan, ['skipped', 'gone']))
    return cause ? `No page could be read: ${cause}` : 'Discovery gave no page to read. Check `discover`'
  }
  if (records.rejected > 0) return `No record is valid: ${describeRejections(progress)}`
  const advice = 'Try the template on one of them with a preview. If the site really has nothing, set `empty`'
  const unread = await describeFirst(reader, plan, [...FAILED_STATES, 'skipped'])
  return (
    faults[0] ??
    `Nothing matched on the ${pages.fetched + pages.unchanged} pages that were read. ${advice}${unread ? `. Not read: ${unread}` : ''}`
  )
}

export interface CrawlFindings {
  coverage: Coverage
  kept: ReturnType<typeof listKept>
  changes: StagedChanges
}

async function listFaults(
  reader: DbContext,
  plan: CrawlPlan,
  progress: CrawlProgress,
  { coverage, kept, changes }: CrawlFindings,
): Promise<string[]> {
  const { pages, dropped, deadPager, followedPager, reach, stoppedBecause, accepted } = progress
  const faults = [...progress.faults]
  if (pages.failed > 0)
    faults.push(
      `${pages.failed} of its pages failed, such as: ${await describeFirst(reader, plan, FAILED_STATES)}`,
    )
  if (dropped > 0) faults.push(describeRejections(progress))
  if (reach === 'cut' && stoppedBecause && !accepted) faults.push(stoppedBecause)
  if (deadPager && !(deadPager.mayBeLastPage && followedPager)) {
    faults.push(`On ${deadPager.url}, ${describeDeadPager(deadPager)}`)
  }
  if (accepted)
    return kept.length > 0
      ? [...faults, 'Some records are on pages that it did not read. Crawl again']
      : faults
  if (progress.pagingDoubt && !progress.hasSecondPage) faults.push(progress.pagingDoubt)
  if (coverage.cutOffPages.length > 0)
    faults.push(
      `The pager no longer leads to ${coverage.cutOffPages[0]}, which had records and is not gone. Check \`next\``,
    )
  const skipped = coverage.irregular.find(({ state, role }) => state === 'skipped' && role !== null)
  if (skipped && kept.length > 0)
    faults.push(
      `Pages that it used to read were skipped, such as: ${skipped.cause} (${parseTask(skipped).request.url})`,
    )
  const repeat = coverage.irregular.find(({ doubt, role }) => doubt === 'repeat' && role === 'list')
  if (repeat && kept.length > 0)
    faults.push(
      `Paging stopped early at ${parseTask(repeat).request.url}. ${repeat.cause}, and had records of its own before`,
    )
  for (const { collection, count, reason, isFault } of kept) {
    if (isFault && faults.length === 0)
      faults.push(`${count} records of ${collection} were not found and are kept. ${reason}`)
  }
  for (const [field, { leftovers, samplePages }] of changes.fields) {
    if (leftovers > 0)
      faults.push(
        `${field} is no longer read from ${samplePages[0]}, which still shows it, so the stored value is kept. Mend the template, or accept the crawl`,
      )
  }
  return faults
}

/** Sets `stoppedBecause` unless the crawl is `done`. */
export async function decideStatus(
  reader: DbContext,
  plan: CrawlPlan,
  progress: CrawlProgress,
  findings: CrawlFindings,
): Promise<CrawlStatus> {
  const { tallies, records } = progress
  const limit = progress.reach === 'limit' || progress.reach === 'bounds' ? [progress.stoppedBecause] : []
  const hasAnswer =
    tallies.some(
      (stats) =>
        countTrusted(stats) > 0 || stats.declaredEmpty || stats.expired || stats.expiredSinceBaseline,
    ) || records.removed > 0
  if (!hasAnswer) {
    progress.stoppedBecause = [await explainEmptyCrawl(reader, plan, progress), ...limit].join('; ')
    return 'failed'
  }
  const faults = await listFaults(reader, plan, progress, findings)
  const repeat = findings.coverage.irregular.find(({ doubt }) => doubt === 'repeat')
  if (faults.length > 0) progress.stoppedBecause = [...faults, ...limit].join('; ')
  else if (repeat)
    progress.stoppedBecause ??= `Paging stopped at ${parseTask(repeat).request.url}. ${repeat.cause}`
  return faults.length > 0 ? 'partial' : 'done'
}
