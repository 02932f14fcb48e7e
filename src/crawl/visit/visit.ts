import xxhash from 'xxhash-wasm'
import { requestKey } from '../../fetch/request-key.ts'
import type { FetchedPage, FetchResult, Validators } from '../../fetch/types.ts'
import type { DbContext } from '../../store/store.ts'
import type { PageRow } from '../../store/tables.ts'
import type { FrontierEntry, Settled } from '../frontier.ts'
import type { CrawlPlan } from '../plan.ts'
import { findSuspicion, mayBeTruncated } from '../policy/suspicion.ts'
import { classifyRole, collectEvidence, hashContent, hashMembers } from './evidence.ts'
import type { PageExtractor } from './page-extractor.ts'
import type { PageResult } from './page-result.ts'

const { h32, h64Raw } = await xxhash()

/** In the place of a page's digest: an admin has accepted it, so the next crawl takes it as it is. */
export const ACCEPTED_DIGEST = 'accepted'

export type CachedPage = Omit<PageRow, 'template'>

/** What became of one page. */
export interface Visit extends Settled {
  result?: PageResult
  /** What to remember of the page, where that has changed. */
  remember?: CachedPage
  /** Hash of its records, by which a later page of its chain is known to repeat it. */
  contentHash?: string
  /** For a second look, whether it found the same records as the first. */
  isSameAsBefore?: boolean
  /** It looks like a passing fault, so the page is asked for once more at once. */
  isWorthRetrying?: boolean
}

export async function loadCachedPages(
  reader: DbContext,
  template: string,
  keys: string[],
): Promise<Map<string, CachedPage>> {
  const rows = await reader.db
    .selectFrom('pages')
    .select(['key', 'version', 'request', 'chain', 'etag', 'last_modified', 'digest', 'reading'])
    .where('template', '=', template)
    .where(reader.isIn('key', keys))
    .execute()
  return new Map(rows.map((row) => [row.key, row]))
}

/** Whether the same content would give the same reading again. */
function isCurrent(
  plan: CrawlPlan,
  entry: FrontierEntry,
  cached: CachedPage | undefined,
): cached is CachedPage {
  return cached?.version === plan.version && cached.request === JSON.stringify(entry.task.request)
}

export function getValidators(
  plan: CrawlPlan,
  entry: FrontierEntry,
  cached: CachedPage | undefined,
): Validators | undefined {
  if (!isCurrent(plan, entry, cached)) return undefined
  return { etag: cached.etag ?? undefined, lastModified: cached.last_modified ?? undefined }
}

function classifyGone(
  plan: CrawlPlan,
  entry: FrontierEntry,
  before: PageResult | undefined,
  status: number,
): Visit {
  const { via } = entry.task
  const cause = `HTTP ${status}`
  if (via === 'detail') return { entry, state: 'failed', cause }
  if (via === undefined && plan.discovery.expectsGaps)
    return { entry, state: 'gone', cause: `${cause}: a gap` }
  // The rest of a chain hangs on its next page, so that is not given up at once.
  const isWorthRetrying = via === 'next' && (!before || before.records.length + before.links.length > 0)
  if (!before) return { entry, state: 'missing', cause, isWorthRetrying }
  // A start page that held only links has more likely moved than taken all its pages with it.
  return via === undefined && before.records.length === 0
    ? { entry, state: 'failed', cause }
    : { entry, state: 'gone', cause: `${cause}: the page is gone`, isWorthRetrying }
}

function isBlankDetail({ detail }: PageResult): boolean {
  return detail !== undefined && Object.values(detail).every((value) => value === null)
}

/** `before` is absent if the page is new, and is the same as `reading` if it is unchanged. */
function classifyResult(
  plan: CrawlPlan,
  entry: FrontierEntry,
  before: PageResult | undefined,
  result: PageResult,
  digest: string,
): Visit {
  const { via, previous = [] } = entry.task
  const { next, type } = plan.template.discover
  const role = classifyRole(plan, result)
  const isNumberedList = type === 'sequence' && role === 'list' && via === undefined
  const content = next !== undefined || isNumberedList ? hashContent(plan, result) : undefined
  const visit: Visit = {
    entry,
    state: before === result ? 'unchanged' : 'fetched',
    result,
    contentHash: content,
    role,
    listing: isNumberedList ? content : undefined,
    evidence: collectEvidence(plan, before, result, digest.split('.')[0] as string),
  }
  if (result.leftovers || result.lostPager || result.unreadTexts || visit.evidence?.unreadable)
    visit.doubt = 'leftovers'
  if (entry.firstState)
    visit.isSameAsBefore = before && hashMembers(plan, before) === hashMembers(plan, result)
  if (via !== 'next' || content === undefined || !previous.includes(content)) return visit
  const formerRole = before && before !== result ? classifyRole(plan, before) : undefined
  const cause = `It repeats ${content === previous[0] ? 'the page before it' : 'the first page'}`
  return { ...visit, role: formerRole, doubt: 'repeat', cause, isWorthRetrying: formerRole === 'list' }
}

async function extractAndClassify(
  plan: CrawlPlan,
  reader: PageExtractor,
  entry: FrontierEntry,
  cached: CachedPage | undefined,
  fetched: FetchedPage,
): Promise<Visit | undefined> {
  const { url, contentType, body, siteEncoding, credentials } = fetched
  const { request, via, group } = entry.task
  const isRedirected = fetched.redirected !== undefined
  const movedInLinks = plan.discovery.follows !== undefined && url !== request.url
  // The URL is a part of what is read, as links resolve against it.
  const digest = `${h64Raw(body).toString(36)}.${h32(url).toString(36)}`
  const isUnchanged = isCurrent(plan, entry, cached) && cached.digest === digest
  const output = isUnchanged
    ? { reading: cached.reading }
    : await reader.extract({
        url,
        contentType,
        body,
        siteEncoding,
        credentials,
        params: request.params,
        // Two links that lead to one page must not give two records.
        requestKey: movedInLinks ? requestKey({ url }) : entry.key,
        group,
        redirected: movedInLinks && via === 'link',
        before: cached?.reading,
      })
  if (!output) return undefined
  if ('cause' in output) return { entry, ...output }

  const page: CachedPage = {
    key: entry.key,
    version: plan.version,
    request: JSON.stringify(request),
    chain: entry.chain,
    etag: fetched.etag ?? null,
    last_modified: fetched.lastModified ?? null,
    digest,
    reading: output.reading,
  }
  const result: PageResult = JSON.parse(page.reading)
  const before: PageResult | undefined = isUnchanged ? result : cached && JSON.parse(cached.reading)
  const visit = classifyResult(plan, entry, before, result, digest)
  if (isRedirected) visit.target = requestKey({ url })
  if (visit.doubt === 'repeat') return { ...visit, isWorthRetrying: visit.isWorthRetrying || !cached }
  if (isUnchanged) {
    const isSame =
      page.etag === cached.etag && page.last_modified === cached.last_modified && page.chain === cached.chain
    return isSame ? visit : Object.assign(visit, { remember: page })
  }
  // The same response read by another version of the template is the template's matter, and not the page's.
  const isExempt = cached?.digest === digest || cached?.digest === ACCEPTED_DIGEST
  const suspicion = isExempt ? undefined : findSuspicion(plan, entry.task, before, result, isRedirected)
  if (!suspicion)
    return Object.assign(visit, {
      remember: page,
      isWorthRetrying:
        !isExempt &&
        (mayBeTruncated(before, result) ||
          (!before && isBlankDetail(result)) ||
          (result.leftovers !== undefined && !before?.leftovers)),
    })
  return {
    ...visit,
    ...suspicion,
    state: 'suspect',
    role: before && classifyRole(plan, before),
    isWorthRetrying: true,
  }
}

/** Undefined when the page has to be fetched again. */
export async function processResponse(
  plan: CrawlPlan,
  reader: PageExtractor,
  entry: FrontierEntry,
  cached: CachedPage | undefined,
  fetched: FetchResult,
): Promise<Visit | undefined> {
  const before = (): PageResult | undefined => cached && JSON.parse(cached.reading)
  if (fetched.outcome === 'unchanged' && isCurrent(plan, entry, cached)) {
    const result = before() as PageResult
    return classifyResult(plan, entry, result, result, cached.digest)
  }
  const visit: Visit | undefined =
    fetched.outcome === 'page'
      ? await extractAndClassify(plan, reader, entry, cached, fetched)
      : fetched.outcome === 'gone'
        ? classifyGone(plan, entry, before(), fetched.status)
        : fetched.outcome === 'unchanged'
          ? { entry, state: 'failed', cause: 'HTTP 304 in answer to a request that was not conditional' }
          : { entry, state: fetched.outcome, cause: fetched.cause }
  if (visit && cached && !visit.result) visit.role = classifyRole(plan, before() as PageResult)
  return visit
}
