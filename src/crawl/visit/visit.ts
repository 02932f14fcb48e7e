import xxhash from 'xxhash-wasm'
import { requestKey } from '../../fetch/request-key.ts'
import type { FetchedPage, FetchResult, Validators } from '../../fetch/types.ts'
import type { Reader } from '../../store/store.ts'
import type { PageRow } from '../../store/tables.ts'
import type { Entry, Settled } from '../frontier.ts'
import type { Plan } from '../plan.ts'
import { findRole, gatherEvidence, hashContent, hashMembers } from './evidence.ts'
import type { PageReader } from './page-reader.ts'
import type { Reading } from './reading.ts'
import { findSuspicion, mayBeCutShort } from './suspicion.ts'

const { h32, h64Raw } = await xxhash()

/** In the place of a page's digest: an admin has accepted it, so the next crawl takes it as it is. */
export const ACCEPTED = 'accepted'

export type KnownPage = Omit<PageRow, 'template'>

/** What became of one page. */
export interface Visit extends Settled {
  reading?: Reading
  /** What to remember of the page, where that has changed. */
  remember?: KnownPage
  /** Hash of its records, by which a later page of its chain is known to repeat it. */
  content?: string
  /** For a second look, whether it found the same records as the first. */
  isSameAsBefore?: boolean
  /** It looks like a passing fault, so the page is asked for once more at once. */
  isWorthRetrying?: boolean
}

export async function knownPages(
  reader: Reader,
  template: string,
  keys: string[],
): Promise<Map<string, KnownPage>> {
  const rows = await reader.db
    .selectFrom('pages')
    .select(['key', 'version', 'request', 'chain', 'etag', 'last_modified', 'digest', 'reading'])
    .where('template', '=', template)
    .where(reader.isIn('key', keys))
    .execute()
  return new Map(rows.map((row) => [row.key, row]))
}

/** Whether the same content would give the same reading again. */
function isCurrent(plan: Plan, entry: Entry, known: KnownPage | undefined): known is KnownPage {
  return known?.version === plan.version && known.request === JSON.stringify(entry.task.request)
}

export function validatorsOf(plan: Plan, entry: Entry, known: KnownPage | undefined): Validators | undefined {
  if (!isCurrent(plan, entry, known)) return undefined
  return { etag: known.etag ?? undefined, lastModified: known.last_modified ?? undefined }
}

function visitOfGone(plan: Plan, entry: Entry, before: Reading | undefined, status: number): Visit {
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

function isBlankDetail({ detail }: Reading): boolean {
  return detail !== undefined && Object.values(detail).every((value) => value === null)
}

/** `before` is absent if the page is new, and is the same as `reading` if it is unchanged. */
function visitOfReading(
  plan: Plan,
  entry: Entry,
  before: Reading | undefined,
  reading: Reading,
  digest: string,
): Visit {
  const { via, previous = [] } = entry.task
  const { next, type } = plan.template.discover
  const role = findRole(plan, reading)
  const isNumberedList = type === 'sequence' && role === 'list' && via === undefined
  const content = next !== undefined || isNumberedList ? hashContent(plan, reading) : undefined
  const visit: Visit = {
    entry,
    state: before === reading ? 'unchanged' : 'fetched',
    reading,
    content,
    role,
    listing: isNumberedList ? content : undefined,
    evidence: gatherEvidence(plan, before, reading, digest.split('.')[0] as string),
  }
  if (reading.leftovers || reading.lostPager || reading.unreadTexts || visit.evidence?.unreadable)
    visit.doubt = 'leftovers'
  if (entry.firstState)
    visit.isSameAsBefore = before && hashMembers(plan, before) === hashMembers(plan, reading)
  if (via !== 'next' || content === undefined || !previous.includes(content)) return visit
  const formerRole = before && before !== reading ? findRole(plan, before) : undefined
  const cause = `It repeats ${content === previous[0] ? 'the page before it' : 'the first page'}`
  return { ...visit, role: formerRole, doubt: 'repeat', cause, isWorthRetrying: formerRole === 'list' }
}

async function visitOfPage(
  plan: Plan,
  reader: PageReader,
  entry: Entry,
  known: KnownPage | undefined,
  fetched: FetchedPage,
): Promise<Visit | undefined> {
  const { url, contentType, body, siteEncoding, credentials } = fetched
  const { request, via, group } = entry.task
  const isRedirected = fetched.redirected !== undefined
  const movedInLinks = plan.discovery.follows !== undefined && url !== request.url
  // The URL is a part of what is read, as links resolve against it.
  const digest = `${h64Raw(body).toString(36)}.${h32(url).toString(36)}`
  const isUnchanged = isCurrent(plan, entry, known) && known.digest === digest
  const result = isUnchanged
    ? { reading: known.reading }
    : await reader.read({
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
        before: known?.reading,
      })
  if (!result) return undefined
  if ('cause' in result) return { entry, ...result }

  const page: KnownPage = {
    key: entry.key,
    version: plan.version,
    request: JSON.stringify(request),
    chain: entry.chain,
    etag: fetched.etag ?? null,
    last_modified: fetched.lastModified ?? null,
    digest,
    reading: result.reading,
  }
  const reading: Reading = JSON.parse(page.reading)
  const before: Reading | undefined = isUnchanged ? reading : known && JSON.parse(known.reading)
  const visit = visitOfReading(plan, entry, before, reading, digest)
  if (isRedirected) visit.target = requestKey({ url })
  if (visit.doubt === 'repeat') return { ...visit, isWorthRetrying: visit.isWorthRetrying || !known }
  if (isUnchanged) {
    const isSame =
      page.etag === known.etag && page.last_modified === known.last_modified && page.chain === known.chain
    return isSame ? visit : Object.assign(visit, { remember: page })
  }
  // The same response read by another version of the template is the template's matter, and not the page's.
  const isExempt = known?.digest === digest || known?.digest === ACCEPTED
  const suspicion = isExempt ? undefined : findSuspicion(plan, entry.task, before, reading, isRedirected)
  if (!suspicion)
    return Object.assign(visit, {
      remember: page,
      isWorthRetrying:
        !isExempt &&
        (mayBeCutShort(before, reading) ||
          (!before && isBlankDetail(reading)) ||
          (reading.leftovers !== undefined && !before?.leftovers)),
    })
  return {
    ...visit,
    ...suspicion,
    state: 'suspect',
    role: before && findRole(plan, before),
    isWorthRetrying: true,
  }
}

/** Undefined when the page has to be fetched again. */
export async function visitOf(
  plan: Plan,
  reader: PageReader,
  entry: Entry,
  known: KnownPage | undefined,
  fetched: FetchResult,
): Promise<Visit | undefined> {
  const before = (): Reading | undefined => known && JSON.parse(known.reading)
  if (fetched.outcome === 'unchanged' && isCurrent(plan, entry, known)) {
    const reading = before() as Reading
    return visitOfReading(plan, entry, reading, reading, known.digest)
  }
  const visit: Visit | undefined =
    fetched.outcome === 'page'
      ? await visitOfPage(plan, reader, entry, known, fetched)
      : fetched.outcome === 'gone'
        ? visitOfGone(plan, entry, before(), fetched.status)
        : fetched.outcome === 'unchanged'
          ? { entry, state: 'failed', cause: 'HTTP 304 in answer to a request that was not conditional' }
          : { entry, state: fetched.outcome, cause: fetched.cause }
  if (visit && known && !visit.reading) visit.role = findRole(plan, before() as Reading)
  return visit
}
