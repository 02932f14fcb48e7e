// When a chain of next pages goes on, and when it ends. Pure.

import { findNextRequest, type NextRequest, pagesBySelector } from '../../discover/next-request.ts'
import { requestKey } from '../../fetch/request-key.ts'
import type { ListTally, NewPage, PageTask } from '../../store/crawl/frontier.ts'
import type { NextCounter } from '../../template/format/next.ts'
import type { CrawlPlan } from '../plan.ts'
import type { Reach } from '../progress.ts'
import type { PageResult } from '../visit/page-result.ts'
import type { Visit } from '../visit/visit.ts'
import {
  addToTally,
  describeShortfall,
  EMPTY_TALLY,
  endsWithFullPage,
  isListComplete,
  saysMore,
  withStatedTotal,
} from './list-end.ts'

const MAX_EMPTY_PAGES = 3
// An API that filters after it has paged may give several empty pages in mid-list.
const MAX_EMPTY_CURSOR_PAGES = 20
const MAX_STALE_PAGES = 50

/** What APIs respond with when a page number is out of range. */
const OUT_OF_RANGE = [400, 416, 422]

function getCounter({ template }: CrawlPlan): NextCounter | undefined {
  const { next } = template.discover
  return typeof next === 'object' && 'counter' in next ? next : undefined
}

export function hasCounter(plan: CrawlPlan): boolean {
  return getCounter(plan) !== undefined
}

/** Whether an error only says that a counter has passed a page that was evidently the last. */
export function isRefusedEnd(plan: CrawlPlan, { tally }: PageTask, status = 0): boolean {
  return hasCounter(plan) && OUT_OF_RANGE.includes(status) && tally !== undefined && isListComplete(tally)
}

/** Whether a page is, or may be, one of a chain. */
export function isChained(
  { template }: CrawlPlan,
  { via }: PageTask,
  { next }: Pick<PageResult, 'next'>,
): boolean {
  return template.discover.next !== undefined || via === 'next' || next !== undefined
}

/** The records that paging is about. A record of the whole page is on every page, even past the end. */
export function listRows({ groups }: CrawlPlan, { records }: PageResult): PageResult['records'] {
  return groups.some(({ repeated }) => repeated)
    ? records.filter(({ group }) => groups[group]?.repeated)
    : records
}

/** Whether a page with no rows is the ordinary end of its list, as it is with a counter and often with a cursor. */
export function isEmptyEnd(plan: CrawlPlan, { via, request }: PageTask, result: PageResult): boolean {
  if (via !== 'next' || !(hasCounter(plan) || request.page) || listRows(plan, result).length > 0) return false
  const { looksBlocked, mayBeError, leftovers, unreadTexts, rejections, ending } = result
  return !(looksBlocked || mayBeError || leftovers || unreadTexts || rejections?.length || ending === 'cut')
}

/** Some sites respond to a page number past the end with the last or the first page. Says so if this page is one. */
export function describeRepeat(
  { via, previous = [] }: PageTask,
  contentHash: string | undefined,
): string | undefined {
  if (via !== 'next' || contentHash === undefined || !previous.includes(contentHash)) return undefined
  if (contentHash === previous[0]) return 'It repeats the page before it'
  return `It repeats ${contentHash === previous.at(-1) ? 'the first page' : 'an earlier page'}`
}

/** The list up to and including this page. Undefined if the chain may have begun in mid-list. */
function tallyList(
  plan: CrawlPlan,
  { entry: { task }, doubt }: Visit,
  result: PageResult,
): ListTally | undefined {
  const { counter } = task.request
  const isFirst =
    !task.via && (counter === undefined ? plan.template.discover.type !== 'sequence' : counter <= 1)
  const tally = isFirst ? EMPTY_TALLY : task.tally
  if (!tally || doubt === 'repeat') return tally
  const rows = listRows(plan, result)
  return addToTally(
    tally,
    result.claims?.items ?? rows.length + (result.rejections?.length ?? 0),
    rows.flatMap(({ id, group, parentId }) => (plan.groups[group]?.hasKey && !parentId ? id : [])),
    result.claims,
  )
}

/** A counter goes on after any page that lists something, and past a few empty ones if the site says that there is more. */
function shouldCountOn(plan: CrawlPlan, visit: Visit, result: PageResult): boolean {
  const { via, pageSize, idle = 0 } = visit.entry.task
  if (via === 'detail' || (via === 'link' && visit.role !== 'list')) return false
  if (result.claims?.isFiltered && result.claims.items) return true
  const tally = tallyList(plan, visit, result)
  if (tally?.pages && saysMore(tally) && endsWithFullPage(tally) && idle + 1 < MAX_EMPTY_PAGES) return true
  if (listRows(plan, result).length > 0 || result.rejections?.some(({ cause }) => cause !== 'otherPage'))
    return true
  // A list may also hold only links to the pages that have the records.
  return !pageSize && result.links.length > 0 && result.emptyGroups.length === 0
}

export function findNextOfVisit(plan: CrawlPlan, visit: Visit): NextRequest | undefined {
  const { result, entry, doubt } = visit
  if (!result || doubt === 'repeat' || (hasCounter(plan) && !shouldCountOn(plan, visit, result)))
    return undefined
  return findNextRequest(plan.template, entry.task.request, result, entry.task.via === undefined)
}

export type PagingDecision = { next: NewPage } | { stop: string; reach: Reach }

/** A cursor says that more follows, so one that leads back leaves the list unfinished. So does a button that does nothing. */
function judgeRepeat(plan: CrawlPlan, visit: Visit, result: PageResult): PagingDecision | undefined {
  const { task, firstState } = visit.entry
  const { page } = task.request
  const wasLastPage =
    visit.contentHash === task.previous?.[0] && listRows(plan, result).length < (task.pageSize ?? 0)
  if (!page || firstState || wasLastPage || (pagesBySelector(plan.template) && page > 2)) return undefined
  return {
    stop: `Paging is stuck on page ${page} of ${result.url}. ${visit.cause}. Check \`next\``,
    reach: 'cut',
  }
}

/** Says why the list is not whole, if its chain ends with this page. */
function judgeEnd(plan: CrawlPlan, visit: Visit, result: PageResult): PagingDecision | undefined {
  const tally = tallyList(plan, visit, result)
  if (!tally || visit.entry.firstState || visit.state === 'suspect' || result.deadPager) return undefined
  const counter = getCounter(plan)
  const { nextProperty, items, hasMore } = result.claims ?? {}
  const hasMissedCursor = !counter && nextProperty && items && !visit.entry.task.via && hasMore !== false
  const cause = hasMissedCursor
    ? `\`next\` finds nothing there, but the response has \`${nextProperty}\``
    : describeShortfall(withStatedTotal(tally, result.lostPager?.totals), counter)
  return cause ? { stop: `Paging stopped early at ${result.url}. ${cause}`, reach: 'cut' } : undefined
}

/** Describes a sign that `next` does not work, which a list of just one page may show too. */
export function describePagingDoubt(
  plan: CrawlPlan,
  { entry, doubt, role }: Visit,
  { url, claims }: PageResult,
): string | undefined {
  const { tally, via } = entry.task
  if (claims?.hasMissedLink && role === 'list' && !via)
    return `\`next\` matches nothing on ${url}, which has a link with rel="next". Try \`next: a[rel~=next]\``
  if (doubt !== 'repeat' || !hasCounter(plan) || tally?.pages !== 1) return undefined
  if (saysMore(tally) !== undefined || !endsWithFullPage(tally)) return undefined
  return `${url} repeats the first page, which looks full, so the site may ignore the counter. Check its name and \`from\`. If the list has only one page, remove \`next\``
}

/** Whether a counter began at 1 on a site whose first page is 0. */
export function skipsPageZero({ entry: { task } }: Visit, { claims }: PageResult): boolean {
  return !task.via && task.request.counter === 1 && claims?.linksToZero === true
}

/**
 * The hashes that a page is compared with: those of the page before it, of an earlier page, and of the first. The
 * earlier page moves on at each power of two, which finds a cycle of any length (Brent's algorithm).
 */
function listPreviousHashes(
  { previous = [], request }: PageTask,
  contentHash: string | null,
): (string | null)[] {
  const first = previous.at(-1) ?? contentHash
  if (!request.page) return [contentHash, first]
  return [contentHash, Number.isInteger(Math.log2(request.page)) ? contentHash : (previous[1] ?? null), first]
}

/**
 * Decides what follows a page. A chain ends after too many pages in a row with nothing new.
 * `newLinks` are the page's links that the crawl had not seen.
 */
export function decideNextPage(
  plan: CrawlPlan,
  visit: Visit,
  result: PageResult,
  newLinks: string[],
): PagingDecision | undefined {
  if (visit.doubt === 'repeat') return judgeRepeat(plan, visit, result) ?? judgeEnd(plan, visit, result)
  const next = findNextOfVisit(plan, visit)
  if (!next) return judgeEnd(plan, visit, result)
  const { request, live } = next
  const { entry, newRecordCount, evidence, contentHash = null } = visit
  const { task } = entry
  // One new link besides the next page's may be only the pager moving along.
  const hasNewContent =
    Boolean(newRecordCount || evidence?.dropped || entry.firstState) ||
    newLinks.filter((link) => link !== result.next).length > 1
  const isEmpty = result.records.length === 0 && (!plan.discovery.follows || result.cursor !== undefined)
  const idle = hasNewContent && !(isEmpty && entry.firstState) ? 0 : (task.idle ?? 0) + 1
  const hasCursor = request.page && !pagesBySelector(plan.template)
  const maxIdle =
    !isEmpty || hasCounter(plan) ? MAX_STALE_PAGES : hasCursor ? MAX_EMPTY_CURSOR_PAGES : MAX_EMPTY_PAGES
  if (idle >= maxIdle) {
    const stop = `Paging stopped at ${result.url}, after ${idle} pages in a row with nothing new`
    return { stop, reach: maxIdle === MAX_STALE_PAGES ? 'cut' : 'whole' }
  }
  const shortcut =
    request.page && !request.isStateful && !visit.isWalked && live
      ? { request: live, at: Date.now() }
      : undefined
  // An empty page that gives back the cursor that it was sent is the end.
  if (
    isEmpty &&
    shortcut &&
    task.shortcut &&
    requestKey(shortcut.request) === requestKey(task.shortcut.request)
  )
    return undefined
  const previous = listPreviousHashes(task, contentHash)
  const pageSize = Math.max(task.pageSize ?? 0, listRows(plan, result).length)
  return {
    next: {
      key: requestKey(request),
      task: {
        request,
        via: 'next',
        previous,
        idle,
        pageSize,
        shortcut,
        tally: tallyList(plan, visit, result),
      },
      depth: entry.depth,
      chain: entry.chain ?? entry.key,
    },
  }
}
