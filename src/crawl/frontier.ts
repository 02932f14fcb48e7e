import { requestKey } from '../fetch/request-key.ts'
import type { PageRequest } from '../fetch/types.ts'
import type { SqlValue } from '../store/backend.ts'
import { type DbContext, upsertClause, type WriteContext } from '../store/store.ts'
import type { FrontierRow, PageAnomaly, PageRole, PageState } from '../store/tables.ts'
import type { PageEvidence } from './evidence.ts'
import type { CrawlPlan } from './plan.ts'
import { type CrawlProgress, isRead, STATUS_BY_STATE, setStopReason } from './progress.ts'

export interface PageTask {
  request: PageRequest
  /** How the page was found. Absent for a seed. */
  via?: 'link' | 'next' | 'detail'
  /** For a detail page, the group whose records it completes. */
  group?: number
  /** For a next page, the hashes of the records on the page before it and on the first of its chain. */
  previous?: (string | null)[]
  /** For a next page, how many pages in a row before it gave nothing new. */
  idle?: number
}

export interface NewPage {
  key: string
  task: PageTask
  depth: number
  chain: string | null
}

export interface FrontierEntry extends NewPage {
  position: number
  /** Set for a second look. */
  firstState?: FrontierRow['first_state']
}

export interface Settled {
  entry: FrontierEntry
  state: Exclude<PageState, 'waiting'>
  cause?: string
  newRecordCount?: number
  emptyGroups?: number[]
  role?: PageRole
  doubt?: PageAnomaly
  /** The key of the URL to which it redirects. */
  target?: string
  /** For a numbered page of a list, the hash of its entries. */
  listing?: string
  evidence?: PageEvidence
  recheck?: FrontierRow['second_look']
}

const FOUND_COLUMNS = ['crawl', 'position', 'key', 'task', 'depth', 'chain'] as const
const OUTCOME_COLUMNS = [
  'state',
  'harvest',
  'cause',
  'empty_groups',
  'role',
  'doubt',
  'fingerprint',
  'target',
  'evidence',
  'second_look',
] as const
const RECHECK_COLUMNS = ['state', 'second_look'] as const

export function toSeedPage(request: PageRequest): NewPage {
  return { key: requestKey(request), task: { request }, depth: 0, chain: null }
}

/** A detail page has a key of its own, as the crawl may also read it as an ordinary page. */
export function detailPageKey(group: number, url: string): string {
  return `${group}>${requestKey({ url })}`
}

/** Of these keys, those that are in the frontier, each with its page's chain. */
export async function loadChainsByKey(
  reader: DbContext,
  crawl: number,
  keys: string[],
): Promise<Map<string, string | null>> {
  if (keys.length === 0) return new Map()
  const rows = await reader.db
    .selectFrom('frontier')
    .select(['key', 'chain'])
    .where('crawl', '=', crawl)
    .where(reader.isIn('key', keys))
    .execute()
  return new Map(rows.map(({ key, chain }) => [key, chain]))
}

/**
 * Adds the pages that are new to this crawl, as far as `maxPages` allows, and gives their entries. `unlinked` pages
 * are only looked at for the sake of their stored records, and do not count as pages of the crawl.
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
  await writer.insertRows(
    'frontier',
    [...FOUND_COLUMNS, 'state', 'harvest', 'first_state'],
    entries.map(({ position, key, task, depth, chain }) => {
      return [plan.id, position, key, JSON.stringify(task), depth, chain, 'waiting', 0, firstState]
    }),
  )
  return entries
}

/** Begins the fingerprint of a numbered page of a list. */
export const LIST_FINGERPRINT_PREFIX = 'list:'

/** Pages of one record are compared only with those of their kind: ordinary pages, or one group's detail pages. */
export function fingerprintPrefix({ group }: Pick<PageTask, 'group'>): string {
  return `${group ?? 'page'}:`
}

function toRow(crawl: number, { entry, evidence = {}, ...page }: Settled): SqlValue[] {
  const json = JSON.stringify(evidence)
  // The later pages of a chain may well show the same record.
  const text = entry.task.via === 'next' ? undefined : evidence.signature?.text
  // Every row exists, so only its outcome is written.
  return [
    ...[crawl, entry.position, entry.key, '', 0, null],
    page.state,
    page.newRecordCount ?? 0,
    page.cause?.replaceAll('\0', '') ?? null,
    page.emptyGroups?.length ? JSON.stringify(page.emptyGroups) : null,
    page.role ?? null,
    page.doubt ?? null,
    text !== undefined
      ? fingerprintPrefix(entry.task) + text
      : page.listing
        ? LIST_FINGERPRINT_PREFIX + page.listing
        : null,
    page.target ?? null,
    json === '{}' ? null : json,
    page.recheck ?? null,
  ]
}

/** A second look leaves a page's outcome as it was, unless the page has turned out to be there after all. */
export function isFirstOutcome({ entry: { firstState }, state }: Settled): boolean {
  return !firstState || firstState === 'unlinked' || (firstState === 'gone' && isRead(state))
}

export async function saveOutcomes(
  writer: WriteContext,
  crawl: number,
  progress: CrawlProgress,
  pages: Settled[],
): Promise<void> {
  const first = pages.filter(isFirstOutcome)
  const second = pages.filter((page) => !isFirstOutcome(page))
  for (const { entry, state } of first) {
    if (entry.firstState === 'gone') progress.pages.skipped--
    if (entry.firstState !== 'unlinked') progress.pages[STATUS_BY_STATE[state]]++
  }
  progress.secondLooks += pages.filter(({ entry }) => entry.firstState).length
  const write = (rows: Settled[], columns: readonly string[]): Promise<void> =>
    writer.insertRows(
      'frontier',
      [...FOUND_COLUMNS, ...OUTCOME_COLUMNS],
      rows.map((page) => toRow(crawl, page)),
      upsertClause('crawl, position', columns),
    )
  await write(first, OUTCOME_COLUMNS)
  await write(
    second.map((page) => ({ ...page, state: page.entry.firstState as Settled['state'] })),
    RECHECK_COLUMNS,
  )
}

export interface FrontierRange {
  after: number
  upTo?: number
  maxDepth?: number
  limit?: number
}

export async function loadWaitingEntries(
  { db }: DbContext,
  crawl: number,
  range: FrontierRange,
): Promise<FrontierEntry[]> {
  let query = db
    .selectFrom('frontier')
    .select(['position', 'key', 'task', 'depth', 'chain', 'first_state as firstState'])
    .where('crawl', '=', crawl)
    .where('position', '>', range.after)
    .where('state', '=', 'waiting')
    .orderBy('position')
  if (range.upTo !== undefined) query = query.where('position', '<=', range.upTo)
  if (range.maxDepth !== undefined) query = query.where('depth', '<=', range.maxDepth)
  if (range.limit !== undefined) query = query.limit(range.limit)
  return (await query.execute()).map((row) => ({ ...row, task: JSON.parse(row.task) }))
}

/** The positions of the entries that still wait for the same look. A late first look must not pass for the second. */
export async function findStillWaiting(
  reader: DbContext,
  crawl: number,
  entries: FrontierEntry[],
): Promise<Set<number>> {
  const looks = new Map(entries.map(({ position, firstState }) => [position, firstState ?? null]))
  const rows = await reader.db
    .selectFrom('frontier')
    .select(['position', 'first_state'])
    .where('crawl', '=', crawl)
    .where(reader.isIn('position', [...looks.keys()]))
    .where('state', '=', 'waiting')
    .execute()
  return new Set(
    rows.filter((row) => row.first_state === looks.get(row.position)).map(({ position }) => position),
  )
}
