// The frontier as a queue: every page of a crawl, in discovery order, until it has an outcome.
import type { SelectQueryBuilder } from 'kysely'
import type { PageRequest } from '../../fetch/types.ts'
import type { DbContext, WriteContext } from '../store.ts'
import { upsertClause } from '../store.ts'
import type { Db, FrontierRow, Tables } from '../tables.ts'

/** What the pages of a list have held so far, and what they said about the rest. */
export interface ListTally {
  /** Only pages with items count. */
  pages: number
  items: number
  /** The number of items on the largest page, and on the latest. */
  largest: number
  last: number
  total?: number
  hasMore?: boolean
  /** Where there is a total: the ids on the latest page, and how many were also on the page before theirs. */
  lastIds?: string[]
  repeats?: number
}

export interface PageTask {
  request: PageRequest
  /** How the page was found. Absent for a seed. */
  via?: 'link' | 'next' | 'detail'
  /** For a detail page, the group whose records it completes. */
  group?: number
  /** For the recheck of a detail page, the computed ids of the records whose children it is to confirm. */
  owners?: string[]
  /** For a next page, the hashes of the records on the page before it and on the first of its chain. */
  previous?: (string | null)[]
  /** For a next page, how many pages in a row before it gave nothing new. */
  idle?: number
  /** For a next page, the most rows that a page before it had. */
  pageSize?: number
  /** For a next page, the pages before it, if they go back to the start of the list. */
  tally?: ListTally
  /** For a page that is known by its position, the request with the cursor that was given for it, and when. */
  shortcut?: { request: PageRequest; at: number }
}

export interface NewPage {
  key: string
  task: PageTask
  depth: number
  chain: string | null
}

export interface FrontierEntry extends NewPage {
  position: number
  /** Set for a recheck: the state that the first visit gave, or `unlinked` if there was none. */
  firstState?: FrontierRow['first_state']
}

const ENTRY_COLUMNS = ['crawl', 'position', 'key', 'task', 'depth', 'chain'] as const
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

export type OutcomeColumns = Pick<FrontierRow, 'position' | 'key' | (typeof OUTCOME_COLUMNS)[number]>

export function insertEntries(
  writer: WriteContext,
  crawl: number,
  entries: FrontierEntry[],
  firstState: FrontierRow['first_state'],
): Promise<void> {
  const rows = entries.map(({ position, key, task, depth, chain }) => {
    return [crawl, position, key, JSON.stringify(task), depth, chain, 'waiting', 0, firstState]
  })
  return writer.insertRows('frontier', [...ENTRY_COLUMNS, 'state', 'harvest', 'first_state'], rows)
}

/** Writes the outcomes of first visits in full, and of rechecks only the state and the comparison. */
export function updateOutcomes(
  writer: WriteContext,
  crawl: number,
  outcomes: OutcomeColumns[],
  visit: 'first' | 'recheck',
): Promise<void> {
  // An upsert updates many rows in one statement. Every row exists, so the placeholder values are never written.
  const rows = outcomes.map((outcome) => [
    crawl,
    outcome.position,
    outcome.key,
    '',
    0,
    null,
    ...OUTCOME_COLUMNS.map((column) => outcome[column]),
  ])
  const update = upsertClause('crawl, position', visit === 'first' ? OUTCOME_COLUMNS : RECHECK_COLUMNS)
  return writer.insertRows('frontier', [...ENTRY_COLUMNS, ...OUTCOME_COLUMNS], rows, update)
}

/** The chain of each of these pages that is in the frontier. */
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

export interface FrontierRange {
  after: number
  upTo?: number
  maxDepth?: number
  limit?: number
}

function selectWaiting(
  db: Db,
  crawl: number,
  { after, upTo, maxDepth }: FrontierRange,
): SelectQueryBuilder<Tables, 'frontier', object> {
  let query = db
    .selectFrom('frontier')
    .where('crawl', '=', crawl)
    .where('position', '>', after)
    .where('state', '=', 'waiting')
  if (upTo !== undefined) query = query.where('position', '<=', upTo)
  return maxDepth === undefined ? query : query.where('depth', '<=', maxDepth)
}

export async function loadWaitingEntries(
  { db }: DbContext,
  crawl: number,
  range: FrontierRange,
): Promise<FrontierEntry[]> {
  const rows = await selectWaiting(db, crawl, range)
    .select(['position', 'key', 'task', 'depth', 'chain', 'first_state as firstState'])
    .orderBy('position')
    .$if(range.limit !== undefined, (query) => query.limit(range.limit as number))
    .execute()
  return rows.map((row) => ({ ...row, task: JSON.parse(row.task) }))
}

export async function loadWaitingEntry(
  reader: DbContext,
  crawl: number,
  key: string,
): Promise<FrontierEntry | undefined> {
  const row = await reader.db
    .selectFrom('frontier')
    .select('position')
    .where('crawl', '=', crawl)
    .where('key', '=', key)
    .executeTakeFirst()
  return row && (await loadWaitingEntries(reader, crawl, { after: row.position - 1, upTo: row.position }))[0]
}

/** How many pages of a range wait, and the position of the first. */
export function countWaiting(
  { db }: DbContext,
  crawl: number,
  range: FrontierRange,
): Promise<{ count: number; first: number | null }> {
  return selectWaiting(db, crawl, range)
    .select(({ fn }) => [fn.countAll<number>().as('count'), fn.min('position').as('first')])
    .executeTakeFirstOrThrow()
}

/** The positions of the entries that still wait for this visit. A late first visit must not count as the recheck. */
export async function findStillWaiting(
  reader: DbContext,
  crawl: number,
  entries: FrontierEntry[],
): Promise<Set<number>> {
  const firstStates = new Map(entries.map(({ position, firstState }) => [position, firstState ?? null]))
  const rows = await reader.db
    .selectFrom('frontier')
    .select(['position', 'first_state'])
    .where('crawl', '=', crawl)
    .where(reader.isIn('position', [...firstStates.keys()]))
    .where('state', '=', 'waiting')
    .execute()
  return new Set(
    rows.filter((row) => row.first_state === firstStates.get(row.position)).map(({ position }) => position),
  )
}

export async function deleteEntries({ db }: WriteContext, crawl: number, upTo: number): Promise<void> {
  await db.deleteFrom('frontier').where('crawl', '=', crawl).where('position', '<=', upTo).execute()
}
