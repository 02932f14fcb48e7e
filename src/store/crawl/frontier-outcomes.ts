// Queries about what became of a crawl's pages.

import { sql } from 'kysely'
import type { DbContext, WriteContext } from '../store.ts'
import { upsertClause } from '../store.ts'
import type { FrontierRow, PageAnomaly, PageState } from '../tables.ts'

export async function loadFrontierRows(
  reader: DbContext,
  crawl: number,
  keys: string[],
): Promise<Map<string, FrontierRow>> {
  const rows = await reader.db
    .selectFrom('frontier')
    .selectAll()
    .where('crawl', '=', crawl)
    .where(reader.isIn('key', keys))
    .execute()
  return new Map(rows.map((row) => [row.key, row]))
}

export interface IrregularPage extends FrontierRow {
  /** In the template's previous whole crawl. */
  previous_state: PageState | null
  previous_doubt: PageAnomaly | null
}

/** The pages that were not simply read or found absent. */
export async function loadIrregularPages(
  { db }: DbContext,
  crawl: number,
  template: string,
): Promise<IrregularPage[]> {
  const { previous } = await db
    .selectFrom('crawls')
    .select(({ fn }) => fn.max('id').as('previous'))
    .where('template', '=', template)
    .where('id', '<', crawl)
    .where('params', 'is', null)
    .where('scope', 'is', null)
    .where('started_at', 'is not', null)
    .executeTakeFirstOrThrow()
  return db
    .selectFrom('frontier as page')
    .leftJoin('frontier as before', (join) =>
      join.on('before.crawl', '=', previous).onRef('before.key', '=', 'page.key'),
    )
    .selectAll('page')
    .select(['before.state as previous_state', 'before.doubt as previous_doubt'])
    .where('page.crawl', '=', crawl)
    .where((page) =>
      page.or([
        page('page.state', 'in', ['failed', 'suspect', 'missing', 'skipped']),
        page.and([page('page.state', '=', 'gone'), page('page.role', '=', 'list')]),
        page('page.doubt', 'in', ['repeat', 'leftovers']),
        page('page.second_look', 'in', ['differs', 'failed']),
      ]),
    )
    .orderBy('page.position')
    .execute()
}

/**
 * The pages of chains that are no longer linked and gave a record that no other page gave; in the `doubted` chains,
 * any record at all, or an error.
 */
export async function findContinuingChains(
  { db, isIn }: DbContext,
  crawl: number,
  doubted: string[],
): Promise<Pick<FrontierRow, 'chain' | 'task' | 'state'>[]> {
  const givers = db
    .selectFrom('staged')
    .select('page_key')
    .where('crawl', '=', crawl)
    .where('kind', '=', 'unlinked')
  return db
    .selectFrom('frontier')
    .select(['chain', 'task', 'state'])
    .where('crawl', '=', crawl)
    .where('first_state', '=', 'unlinked')
    .where((page) =>
      page.or([
        page('key', 'in', givers),
        page.and([
          isIn('chain', doubted),
          page('role', '=', 'list'),
          page('state', 'in', ['fetched', 'unchanged', 'failed']),
        ]),
      ]),
    )
    .where('chain', 'is not', null)
    .orderBy('position')
    .execute()
}

export async function reclassifyPages(
  writer: WriteContext,
  crawl: number,
  keys: string[],
  change: Partial<Pick<FrontierRow, 'state' | 'doubt' | 'cause'>>,
): Promise<void> {
  if (keys.length === 0) return
  await writer.db
    .updateTable('frontier')
    .set(change)
    .where('crawl', '=', crawl)
    .where(writer.isIn('key', keys))
    .execute()
}

export function loadPagesWithAnomaly(
  { db }: DbContext,
  crawl: number,
  doubt: PageAnomaly,
): Promise<FrontierRow[]> {
  return db.selectFrom('frontier').selectAll().where('crawl', '=', crawl).where('doubt', '=', doubt).execute()
}

/** The cause of the first page in one of these states. */
export async function findFirstCause(
  { db }: DbContext,
  crawl: number,
  states: PageState[],
): Promise<Pick<FrontierRow, 'cause' | 'task'> | undefined> {
  return db
    .selectFrom('frontier')
    .select(['cause', 'task'])
    .where('crawl', '=', crawl)
    .where('state', 'in', states)
    .where('first_state', 'is distinct from', 'unlinked')
    .orderBy('position')
    .limit(1)
    .executeTakeFirst()
}

export interface PagesToRequeue {
  keys: string[]
  /** Keys of the first pages of chains, all of whose pages are meant. */
  chains: string[]
  /** Every page that gave entries of a list. */
  lists: boolean
}

/** Sets pages back to waiting, unless they failed or have had their recheck. Gives their number. */
export async function requeuePages(
  writer: WriteContext,
  crawl: number,
  { keys, chains, lists }: PagesToRequeue,
): Promise<number> {
  if (keys.length + chains.length === 0 && !lists) return 0
  const { numUpdatedRows } = await writer.db
    .updateTable('frontier')
    .set({ first_state: sql`state`, state: 'waiting' })
    .where('crawl', '=', crawl)
    .where('first_state', 'is', null)
    .where('state', 'in', ['fetched', 'unchanged', 'gone'])
    .where((page) =>
      page.or([
        writer.isIn('key', [...keys, ...chains]),
        writer.isIn('chain', chains),
        ...(lists ? [page('role', '=', 'list')] : []),
      ]),
    )
    .executeTakeFirstOrThrow()
  return Number(numUpdatedRows)
}

/** Whether a crawl has pages that it did not trust, which an admin may accept. */
export async function hasSuspectPages({ db }: DbContext, crawl: number): Promise<boolean> {
  const page = await db
    .selectFrom('frontier')
    .select('key')
    .where('crawl', '=', crawl)
    .where((page) => page.or([page('state', '=', 'suspect'), page('doubt', '=', 'leftovers')]))
    .limit(1)
    .executeTakeFirst()
  return page !== undefined
}

/** A crawl's pages in these states. One that waits for its recheck is listed with the state of its first visit. */
export function listPages(
  { db }: DbContext,
  crawl: number,
  states: PageState[],
  after: number,
  limit: number,
): Promise<Pick<FrontierRow, 'position' | 'key' | 'task' | 'state' | 'cause'>[]> {
  const state = sql<PageState>`case when state = 'waiting' then coalesce(first_state, state) else state end`
  return db
    .selectFrom('frontier')
    .select(['position', 'key', 'task', state.as('state'), 'cause'])
    .where('crawl', '=', crawl)
    .where('position', '>', after)
    .where(state, 'in', states)
    .where('first_state', 'is distinct from', 'unlinked')
    .orderBy('position')
    .limit(limit)
    .execute()
}

/** The pages whose evidence has a property. */
export function loadPagesWithEvidence(
  { db }: DbContext,
  crawl: number,
  property: string,
): Promise<FrontierRow[]> {
  return db
    .selectFrom('frontier')
    .selectAll()
    .where('crawl', '=', crawl)
    .where('evidence', 'like', `%"${property}":%`)
    .execute()
}

export function updateTasks(writer: WriteContext, pages: FrontierRow[]): Promise<void> {
  const columns = ['crawl', 'position', 'key', 'task', 'depth', 'state', 'harvest'] as const
  const rows = pages.map((page) => columns.map((column) => page[column]))
  return writer.insertRows('frontier', columns, rows, upsertClause('crawl, position', ['task']))
}
