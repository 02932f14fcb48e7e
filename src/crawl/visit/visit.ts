import xxhash from 'xxhash-wasm'
import { requestKey, toRecordKey } from '../../fetch/request-key.ts'
import type { FetchedPage, FetchResult, Validators } from '../../fetch/types.ts'
import type { FrontierEntry } from '../../store/crawl/frontier.ts'
import type { PageHead } from '../../store/crawl/page-cache.ts'
import type { CachedPage, FrontierRow, PageAnomaly, PageRole, PageState } from '../../store/tables.ts'
import type { PageEvidence } from '../evidence.ts'
import type { PartOfFeed } from '../feed/resume.ts'
import type { KeptResponse } from '../kept/keeper.ts'
import type { CrawlPlan } from '../plan.ts'
import { withoutExpired } from '../policy/expiry.ts'
import {
  describeRepeat,
  hasCounter,
  isChained,
  isEmptyEnd,
  isRefusedEnd,
  listRows,
} from '../policy/paging.ts'
import { findSuspicion, mayBeTruncated } from '../policy/suspicion.ts'
import { classifyRole, collectEvidence, hashContent, hashMembers, hashRows } from './evidence.ts'
import type { ExtractPage } from './page-extractor.ts'
import type { ExtractorInput, PageResult } from './page-result.ts'
import { parseReceipt, type Receipt } from './receipt.ts'

/** A cursor that has waited this long may have expired. */
const MIN_CURSOR_LIFE_MS = 5000

const { h32, h64Raw } = await xxhash()

/** In a page's digest, precedes the crawl time that its records hold. At another time, they must be read again. */
const STAMP_MARK = '@'

/** Stands for the crawl time where a kept page was read. That lacks its credentials, so its result serves no crawl again. */
const OFFLINE_STAMP = 'offline'

/** Replaces the digest of a page that an admin has accepted, so that the next crawl trusts it. */
export const ACCEPTED_DIGEST = 'accepted'

/** What became of one frontier entry. It is made from the response, and completed and saved by the commit. */
export interface Visit {
  entry: FrontierEntry
  state: Exclude<PageState, 'waiting'>
  cause?: string
  result?: PageResult
  /** The page's new row in the page cache, if that has changed. */
  cacheUpdate?: CachedPage
  /** Its row there, if the page is unchanged. */
  cached?: CachedPage
  /** With this, its records are confirmed as a whole, and `result` may lack them. */
  receipt?: Receipt
  /** The copy of its response, if that is to be kept. */
  kept?: KeptResponse
  role?: PageRole
  doubt?: PageAnomaly
  evidence?: PageEvidence
  /** The key of the URL to which it redirects. */
  target?: string
  /** Hash of its records, to detect a later page of its chain that repeats it. */
  contentHash?: string
  /** The same, for a numbered page of a list. */
  listing?: string
  /** The fault looks transient, so the page is fetched once more at once. */
  shouldRetry?: boolean
  /** For a recheck, whether it found the same records as the first visit. */
  isSameAsBefore?: boolean
  recheck?: FrontierRow['second_look']
  /** How many records it was the first page of the crawl to give. */
  newRecordCount?: number
  emptyGroups?: number[]
  /** It was read in a walk, which goes on to the next page by itself. */
  isWalked?: boolean
  /** It is only a part of a large feed, whose page stays waiting. */
  part?: PartOfFeed
  /** Whether an interrupted visit of this page, in this crawl, may have committed the row with this id. */
  isReread?: (id: string) => boolean
  /** For a feed that was begun before, whether this download has the row with this id. */
  hasRow?: (id: string) => boolean
}

/** Whether the cached result was made by this template version from this request. */
function isCurrent<Page extends PageHead>(
  plan: CrawlPlan,
  entry: FrontierEntry,
  cached: Page | undefined,
): cached is Page {
  return (
    cached?.version === plan.version &&
    cached.request === JSON.stringify(entry.task.request) &&
    cached.digest.split(STAMP_MARK)[1] === plan.stamp
  )
}

export function getValidators(
  plan: CrawlPlan,
  entry: FrontierEntry,
  cached: PageHead | undefined,
): Validators | undefined {
  if (!isCurrent(plan, entry, cached) || entry.task.request.page) return undefined
  return { etag: cached.etag ?? undefined, lastModified: cached.last_modified ?? undefined }
}

function classifyGone(
  plan: CrawlPlan,
  entry: FrontierEntry,
  before: PageResult | undefined,
  gone: Extract<FetchResult, { outcome: 'gone' }>,
): Visit {
  const { via, request } = entry.task
  const cause = gone.cause ?? `HTTP ${gone.status}`
  if (request.page) {
    // A refused cursor says nothing about the records behind it. Only a replay can tell that the list is shorter.
    return { entry, state: gone.cause ? 'gone' : 'failed', cause }
  }
  if (via === 'next' && hasCounter(plan))
    return { entry, state: 'gone', cause: `${cause}: the end of the list`, shouldRetry: true }
  if (via === 'detail') return { entry, state: 'failed', cause }
  if (via === undefined && plan.discovery.expectsGaps)
    return { entry, state: 'gone', cause: `${cause}: a gap` }
  // The rest of a chain depends on its next page, so that page is retried.
  const shouldRetry = via === 'next' && (!before || before.records.length + before.links.length > 0)
  if (!before) return { entry, state: 'missing', cause, shouldRetry }
  // A start page that held only links has more likely moved than taken all its pages with it.
  return via === undefined && before.records.length === 0
    ? { entry, state: 'failed', cause }
    : { entry, state: 'gone', cause: `${cause}: the page is gone`, shouldRetry }
}

function isBlankDetail({ detail, records, emptyGroups }: PageResult): boolean {
  return (
    detail !== undefined &&
    records.length + emptyGroups.length === 0 &&
    Object.values(detail).every((value) => value === null)
  )
}

/** `before` is absent if the page is new, and is the same object as `result` if it is unchanged. */
function classifyResult(
  plan: CrawlPlan,
  entry: FrontierEntry,
  before: PageResult | undefined,
  result: PageResult,
  digest: string,
): Visit {
  const { via } = entry.task
  const { next, type } = plan.template.discover
  const role = classifyRole(plan, result)
  const isNumberedList = type === 'sequence' && role === 'list' && via === undefined
  const content =
    isChained(plan, entry.task, result) || isNumberedList ? hashContent(plan, result) : undefined
  // Pages of one chain must be hashed alike, and whether they hold cursors shows only after the first.
  const rows = typeof next === 'object' ? hashRows(plan, result) : content
  const visit: Visit = {
    entry,
    state: before === result ? 'unchanged' : 'fetched',
    result,
    contentHash: rows,
    role,
    listing: isNumberedList ? content : undefined,
    evidence: collectEvidence(plan, before, result, digest.split('.')[0] as string),
  }
  if (result.leftovers || result.lostPager || result.unreadTexts || visit.evidence?.unreadable)
    visit.doubt = 'leftovers'
  if (before && listRows(plan, before).length > 0 && isEmptyEnd(plan, entry.task, result)) {
    visit.doubt = 'leftovers'
    visit.evidence = { ...visit.evidence, isNewEnd: true }
  }
  if (entry.firstState)
    visit.isSameAsBefore = before && hashMembers(plan, before) === hashMembers(plan, result)
  const cause = describeRepeat(entry.task, rows)
  if (!cause) return visit
  const formerRole = before && before !== result ? classifyRole(plan, before) : undefined

  return { ...visit, role: formerRole, doubt: 'repeat', cause, shouldRetry: formerRole === 'list' }
}

/** A page that is unchanged gives its cached result again. */
function classifyUnchanged(
  plan: CrawlPlan,
  entry: FrontierEntry,
  cached: CachedPage,
  nextLink?: string,
): Visit {
  const result: PageResult = JSON.parse(cached.reading)
  // A last page gains a next one by its header alone.
  if (result.isData) result.next ??= nextLink
  const visit = classifyResult(plan, entry, result, result, cached.digest)
  return Object.assign(visit, { cached, receipt: parseReceipt(cached) })
}

function hashResponse(plan: CrawlPlan, entry: FrontierEntry, fetched: FetchedPage): string {
  const { url, body } = fetched
  const nextLink = getNextLink(plan, entry, fetched)
  // Links resolve against the URL, so it is part of the digest.
  const digest = `${fetched.digest ?? h64Raw(body).toString(36)}.${h32(nextLink ? url + nextLink : url).toString(36)}`
  const stamp = plan.scope?.offline ? OFFLINE_STAMP : plan.stamp
  return stamp ? digest + STAMP_MARK + stamp : digest
}

function keepsCacheRow(entry: FrontierEntry, cached: PageHead, { etag, lastModified }: FetchedPage): boolean {
  return (
    (etag ?? null) === cached.etag &&
    (lastModified ?? null) === cached.last_modified &&
    entry.chain === cached.chain
  )
}

/** The visit of an unchanged page whose receipt says all that its cached result would. */
export function visitByReceipt(
  plan: CrawlPlan,
  entry: FrontierEntry,
  cached: PageHead | undefined,
  fetched: FetchResult,
): Visit | undefined {
  if (!cached?.receipt || entry.firstState || !isCurrent(plan, entry, cached)) return undefined
  const isUnchanged =
    fetched.outcome === 'unchanged' ||
    (fetched.outcome === 'page' &&
      !fetched.redirected &&
      keepsCacheRow(entry, cached, fetched) &&
      hashResponse(plan, entry, fetched) === cached.digest)
  if (!isUnchanged || isChained(plan, entry.task, { next: fetched.nextLink })) return undefined
  const receipt = parseReceipt(cached)
  if (!receipt?.summary) return undefined
  const { result, role, listing } = receipt.summary
  return Object.assign(classifyResult(plan, entry, result, result, cached.digest), { role, listing, receipt })
}

/** A `Link` header counts unless `next` says how else to page. */
function getNextLink(
  plan: CrawlPlan,
  { task }: FrontierEntry,
  { nextLink }: { nextLink?: string },
): string | undefined {
  const { next = '' } = plan.template.discover
  return typeof next === 'string' && task.via !== 'detail' ? nextLink : undefined
}

/** Sites answer an expired cursor or view state with an error, with the first page, or with an empty one. */
function mayHaveExpired(plan: CrawlPlan, { entry: { task }, result, doubt, evidence }: Visit): boolean {
  if (!task.request.page) return false
  if (!result || doubt === 'repeat' || evidence?.isNewEnd) return true
  return isEmptyEnd(plan, task, result) && Date.now() - (task.shortcut?.at ?? Date.now()) > MIN_CURSOR_LIFE_MS
}

export function toExtractorInput(
  plan: CrawlPlan,
  entry: FrontierEntry,
  cached: CachedPage | undefined,
  fetched: FetchedPage,
): ExtractorInput {
  const { url, contentType, body, siteEncoding, credentials } = fetched
  const { request, via, group } = entry.task
  const movedInLinks = plan.discovery.follows !== undefined && url !== request.url && !request.page
  return {
    url,
    contentType,
    body,
    siteEncoding,
    nextLink: getNextLink(plan, entry, fetched),
    credentials,
    pageParameters: request.pageParameters,
    params: request.params,
    crawledAt: fetched.crawledAt ?? plan.crawledAt,
    // Two links that lead to one page must not give two records.
    requestKey: movedInLinks ? requestKey({ url }) : toRecordKey(entry.key, request),
    group,
    redirected: movedInLinks && via === 'link',
    before: cached?.reading,
  }
}

async function extractAndClassify(
  plan: CrawlPlan,
  extractor: ExtractPage,
  entry: FrontierEntry,
  cached: CachedPage | undefined,
  fetched: FetchedPage,
): Promise<Visit | undefined> {
  const { url } = fetched
  const { request } = entry.task
  const isRedirected = fetched.redirected !== undefined && !request.page
  const digest = hashResponse(plan, entry, fetched)
  const isUnchanged = isCurrent(plan, entry, cached) && cached.digest === digest
  const output = isUnchanged
    ? { reading: cached.reading }
    : await extractor.extract(
        Object.assign(toExtractorInput(plan, entry, cached, fetched), { digest: digest.split('.')[0] }),
      )
  if (!output) return undefined
  if ('cause' in output) return { entry, state: output.state, cause: output.cause }

  const page: CachedPage = {
    key: entry.key,
    version: plan.version,
    request: JSON.stringify(request),
    chain: entry.chain,
    etag: fetched.etag ?? null,
    last_modified: fetched.lastModified ?? null,
    digest,
    reading: output.reading,
    receipt: isUnchanged ? cached.receipt : null,
  }
  const before: PageResult | undefined = isUnchanged ? undefined : cached && JSON.parse(cached.reading)
  const visit = isUnchanged
    ? classifyUnchanged(plan, entry, cached)
    : classifyResult(plan, entry, before, JSON.parse(page.reading), digest)
  const result = visit.result as PageResult
  if (isRedirected) visit.target = requestKey({ url })
  if (visit.doubt === 'repeat') return { ...visit, shouldRetry: visit.shouldRetry || !cached }
  if (isUnchanged)
    return keepsCacheRow(entry, cached, fetched) ? visit : Object.assign(visit, { cacheUpdate: page })
  // If the response is unchanged, any difference comes from a new template version, so the page is not suspect.
  const isExempt =
    cached?.digest.split(STAMP_MARK)[0] === digest.split(STAMP_MARK)[0] || cached?.digest === ACCEPTED_DIGEST
  const expected = before && withoutExpired(plan.groups, plan.isPast, before)
  const suspicion = isExempt ? undefined : findSuspicion(plan, entry.task, expected, result, isRedirected)
  if (!suspicion)
    return Object.assign(visit, {
      cacheUpdate: page,
      shouldRetry:
        !isExempt &&
        (mayBeTruncated(before, result) ||
          visit.evidence?.isNewEnd ||
          (!before && isBlankDetail(result)) ||
          (result.leftovers !== undefined && !before?.leftovers)),
    })
  return {
    ...visit,
    ...suspicion,
    state: 'suspect',
    role: before && classifyRole(plan, before),
    shouldRetry: true,
  }
}

/** Undefined when the page has to be fetched again. */
export async function processResponse(
  plan: CrawlPlan,
  extractor: ExtractPage,
  entry: FrontierEntry,
  cached: CachedPage | undefined,
  fetched: FetchResult,
): Promise<Visit | undefined> {
  const before = (): PageResult | undefined => cached && JSON.parse(cached.reading)
  if (fetched.outcome === 'unchanged' && isCurrent(plan, entry, cached))
    return classifyUnchanged(plan, entry, cached, getNextLink(plan, entry, fetched))
  if (fetched.outcome === 'failed' && fetched.status && isRefusedEnd(plan, entry.task, fetched.status))
    return processResponse(plan, extractor, entry, cached, { outcome: 'gone', status: fetched.status })
  const visit: Visit | undefined =
    fetched.outcome === 'page'
      ? await extractAndClassify(plan, extractor, entry, cached, fetched)
      : fetched.outcome === 'gone'
        ? classifyGone(plan, entry, before(), fetched)
        : fetched.outcome === 'unchanged'
          ? { entry, state: 'failed', cause: 'HTTP 304 in response to a request that was not conditional' }
          : { entry, state: fetched.outcome, cause: fetched.cause }
  if (visit && cached && !visit.result) visit.role = classifyRole(plan, before() as PageResult)
  if (visit && mayHaveExpired(plan, visit)) visit.shouldRetry = true
  return visit
}
