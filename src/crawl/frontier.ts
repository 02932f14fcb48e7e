import { partition } from 'es-toolkit'
import { requestKey } from '../fetch/request-key.ts'
import type { PageRequest } from '../fetch/types.ts'
import type { FrontierEntry, NewPage, OutcomeColumns, PageTask } from '../store/crawl/frontier.ts'
import { insertEntries, loadChainsByKey, updateOutcomes } from '../store/crawl/frontier.ts'
import type { WriteContext } from '../store/store.ts'
import type { PageState } from '../store/tables.ts'
import type { CrawlPlan } from './plan.ts'
import { type CrawlProgress, isRead, STATUS_BY_STATE, setStopReason } from './progress.ts'
import type { Visit } from './visit/visit.ts'

export function toSeedPage(request: PageRequest): NewPage {
  return { key: requestKey(request), task: { request }, depth: 0, chain: null }
}

/** A detail page has a key of its own, as the crawl may also read it as an ordinary page. */
export function detailPageKey(group: number, url: string): string {
  return `${group}>${requestKey({ url })}`
}

export function toDetailPage(group: number, request: PageRequest, depth: number): NewPage {
  return {
    key: detailPageKey(group, request.url),
    task: { request, via: 'detail', group },
    depth,
    chain: null,
  }
}

/** Marks the key of a page that discovery needed, such as a sitemap, and that is listed only because it failed. */
export const DISCOVERY_KEY_PREFIX = '!'

/**
 * Adds the pages that are new to this crawl, as far as `maxPages` allows, and returns their entries. `unlinked` pages
 * are fetched only to check on their stored records, and do not count as pages of the crawl.
 */
export async function addPages(
  writer: WriteContext,
  plan: CrawlPlan,
  progress: CrawlProgress,
  found: NewPage[],
  firstState: 'unlinked' | null = null,
): Promise<FrontierEntry[]> {
  const known = await loadChainsByKey(
    writer,
    plan.id,
    found.map(({ key }) => key),
  )
  const entries: FrontierEntry[] = []
  for (const page of found) {
    if (known.has(page.key)) continue
    if (firstState) progress.unlinkedPages++
    else if (progress.size - progress.unlinkedPages >= plan.maxPages) {
      setStopReason(progress, `It reached fetch.maxPages (${plan.maxPages} pages)`, 'limit')
      break
    }
    known.set(page.key, page.chain)
    entries.push({
      key: page.key,
      task: page.task,
      depth: page.depth,
      chain: page.chain,
      position: ++progress.size,
    })
  }
  await insertEntries(writer, plan.id, entries, firstState)
  return entries
}

/** Marks the fingerprint of a numbered list page. */
export const LIST_FINGERPRINT_PREFIX = 'list:'

/** Pages of one record are compared only with those of their kind: ordinary pages, or one group's detail pages. */
export function fingerprintPrefix({ group }: Pick<PageTask, 'group'>): string {
  return `${group ?? 'page'}:`
}

function toOutcomeColumns({ entry, evidence = {}, listing, ...visit }: Visit): OutcomeColumns {
  const json = JSON.stringify(evidence)
  // The later pages of a chain may repeat its own record, which is no sign of a soft 404.
  const text = entry.task.via === 'next' ? undefined : evidence.signature?.text
  return {
    position: entry.position,
    key: entry.key,
    state: visit.state,
    harvest: visit.newRecordCount ?? 0,
    cause: visit.cause?.replaceAll('\0', '') ?? null,
    empty_groups: visit.emptyGroups?.length ? JSON.stringify(visit.emptyGroups) : null,
    role: visit.role ?? null,
    doubt: visit.doubt ?? null,
    fingerprint:
      text !== undefined
        ? fingerprintPrefix(entry.task) + text
        : listing
          ? LIST_FINGERPRINT_PREFIX + listing
          : null,
    target: visit.target ?? null,
    evidence: json === '{}' ? null : json,
    second_look: visit.recheck ?? null,
  }
}

/** A recheck does not replace a page's outcome, unless a page that was gone has come back. */
export function isFirstOutcome({ entry: { firstState }, state }: Visit): boolean {
  return !firstState || firstState === 'unlinked' || (firstState === 'gone' && isRead(state))
}

export async function saveOutcomes(
  writer: WriteContext,
  crawl: number,
  progress: CrawlProgress,
  visits: Visit[],
): Promise<void> {
  const [first, rechecks] = partition(visits, isFirstOutcome)
  for (const { entry, state } of first) {
    if (entry.firstState === 'gone') progress.pages.skipped--
    if (entry.firstState !== 'unlinked') progress.pages[STATUS_BY_STATE[state]]++
  }
  if (visits.some(({ recheck }) => recheck !== 'same')) progress.copiesCounted = undefined
  progress.secondLooks += visits.filter(({ entry }) => entry.firstState).length
  await updateOutcomes(writer, crawl, first.map(toOutcomeColumns), 'first')
  const restored = rechecks.map((visit) => ({
    ...toOutcomeColumns(visit),
    state: visit.entry.firstState as PageState,
  }))
  await updateOutcomes(writer, crawl, restored, 'recheck')
}
