import xxhash from 'xxhash-wasm'
import { requestKey } from '../../fetch/request-key.ts'
import type { FetchedPage, FetchResult, Validators } from '../../fetch/types.ts'
import type { Reader } from '../../store/store.ts'
import type { PageRow } from '../../store/tables.ts'
import type { Entry, Settled } from '../frontier.ts'
import type { Plan } from '../plan.ts'
import type { PageReader } from './page-reader.ts'
import type { Reading } from './reading.ts'
import { suspicionOf } from './suspicion.ts'

const { h64, h64Raw } = await xxhash()

export type KnownPage = Omit<PageRow, 'template'>

/** What became of one page. */
export interface Visit extends Settled {
  reading?: Reading
  /** What to remember of the page, where that has changed. */
  remember?: KnownPage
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

function visitOfGone(plan: Plan, entry: Entry, known: KnownPage | undefined, status: number): Visit {
  const { via } = entry.task
  const cause = `HTTP ${status}`
  if (via === 'detail') return { entry, state: 'failed', cause }
  if (via === undefined && plan.discovery.expectsGaps)
    return { entry, state: 'gone', cause: `${cause}: a gap` }
  if (!known) return { entry, state: 'missing', cause }
  // A start page that held only links has more likely moved than taken all its pages with it.
  const startsOnly = via === undefined && (JSON.parse(known.reading) as Reading).records.length === 0
  return startsOnly
    ? { entry, state: 'failed', cause }
    : { entry, state: 'gone', cause: `${cause}: the page is gone` }
}

async function visitOfPage(
  plan: Plan,
  reader: PageReader,
  entry: Entry,
  known: KnownPage | undefined,
  { url, contentType, body, siteEncoding, etag, lastModified }: FetchedPage,
): Promise<Visit | undefined> {
  const { request, via, group } = entry.task
  const redirected = plan.discovery.follows !== undefined && url !== request.url
  // The address is a part of what is read, as links resolve against it.
  const digest = h64Raw(body, h64(url)).toString(36)
  const isUnchanged = isCurrent(plan, entry, known) && known.digest === digest
  const result = isUnchanged
    ? { reading: known.reading }
    : await reader.read({
        url,
        contentType,
        body,
        siteEncoding,
        params: request.params,
        // Two links that lead to one page must not give two records.
        requestKey: redirected ? requestKey({ url }) : entry.key,
        group,
        redirected: redirected && via === 'link',
      })
  if (!result) return undefined
  if ('cause' in result) return { entry, ...result }

  const page: KnownPage = {
    key: entry.key,
    version: plan.version,
    request: JSON.stringify(request),
    chain: entry.chain,
    etag: etag ?? null,
    last_modified: lastModified ?? null,
    digest,
    reading: result.reading,
  }
  const reading: Reading = JSON.parse(page.reading)
  if (isUnchanged) {
    const same =
      page.etag === known.etag && page.last_modified === known.last_modified && page.chain === known.chain
    return { entry, state: 'unchanged', reading, remember: same ? undefined : page }
  }
  const cause =
    known && known.digest !== page.digest && suspicionOf(plan, entry.task, JSON.parse(known.reading), reading)
  return cause
    ? { entry, state: 'suspect', cause, reading }
    : { entry, state: 'fetched', reading, remember: page }
}

/** Undefined when the page has to be fetched again. */
export async function visitOf(
  plan: Plan,
  reader: PageReader,
  entry: Entry,
  known: KnownPage | undefined,
  fetched: FetchResult,
): Promise<Visit | undefined> {
  switch (fetched.outcome) {
    case 'page':
      return visitOfPage(plan, reader, entry, known, fetched)
    case 'unchanged':
      return isCurrent(plan, entry, known)
        ? { entry, state: 'unchanged', reading: JSON.parse(known.reading) }
        : { entry, state: 'failed', cause: 'HTTP 304 in answer to a request that was not conditional' }
    case 'gone':
      return visitOfGone(plan, entry, known, fetched.status)
    default:
      return { entry, state: fetched.outcome, cause: fetched.cause }
  }
}
