// What each page gave when it was last read well, so that an unchanged page need not be extracted again.

import { sql } from 'kysely'
import { scanByKey } from '../scan.ts'
import type { DbContext, WriteContext } from '../store.ts'
import { upsertClause } from '../store.ts'
import type { CachedPage, FrontierRow } from '../tables.ts'
import { evictUnreachedCopies } from './kept-pages.ts'

const HEAD_COLUMNS = ['version', 'request', 'chain', 'etag', 'last_modified', 'digest', 'receipt'] as const
const COLUMNS = [...HEAD_COLUMNS, 'reading'] as const
/** A page's result may be large. */
const BATCH_PAGES = 200

function selectPages(reader: DbContext, template: string, keys: string[]) {
  return reader.db
    .selectFrom('pages')
    .select(['key', ...HEAD_COLUMNS])
    .where('template', '=', template)
    .where(reader.isIn('key', keys))
}

export async function loadCachedPages(
  reader: DbContext,
  template: string,
  keys: string[],
): Promise<Map<string, CachedPage>> {
  const rows = await selectPages(reader, template, keys).select('reading').execute()
  return new Map(rows.map((row) => [row.key, row]))
}

/** A cached page that may lack its result. */
export type PageHead = Omit<CachedPage, 'reading'> & { reading: string | null }

/** The results of pages with a receipt are left out, as they are large and often not needed. */
export async function loadPageHeads(
  reader: DbContext,
  template: string,
  keys: string[],
): Promise<Map<string, PageHead>> {
  const rows = await selectPages(reader, template, keys)
    .select(sql<string | null>`case when receipt is null then reading end`.as('reading'))
    .execute()
  return new Map(rows.map((row) => [row.key, row]))
}

export function saveCachedPages(writer: WriteContext, template: string, pages: CachedPage[]): Promise<void> {
  const rows = pages.map((page) => [template, page.key, ...COLUMNS.map((column) => page[column])])
  return writer.insertRows(
    'pages',
    ['template', 'key', ...COLUMNS],
    rows,
    upsertClause('template, key', COLUMNS),
  )
}

/** A cached page, with its position and state in a crawl that has it in its frontier. */
export type CachedResultRow = Pick<CachedPage, 'key' | 'chain' | 'request' | 'reading'> & {
  [Column in 'position' | 'state']: FrontierRow[Column] | null
}

/** All of a template's cached pages, those with some keys, or those that the crawl has not read. */
export async function* scanCachedResults(
  reader: DbContext,
  template: string,
  crawl: number,
  only?: string[] | 'unread',
): AsyncIterable<CachedResultRow> {
  const query = reader.db
    .selectFrom('pages')
    .leftJoin('frontier', (join) =>
      join.on('frontier.crawl', '=', crawl).onRef('frontier.key', '=', 'pages.key'),
    )
    .select(['pages.key', 'pages.chain', 'request', 'reading', 'position', 'state'])
    .where('template', '=', template)
    .$if(Array.isArray(only), (all) => all.where(reader.isIn('pages.key', only as string[])))
    .$if(only === 'unread', (all) =>
      all.where((page) =>
        page.or([page('state', 'is', null), page('state', 'not in', ['fetched', 'unchanged'])]),
      ),
    )
  for await (const rows of scanByKey(query, 'pages.key', BATCH_PAGES)) yield* rows
}

/** The cached results of those of these detail pages that a crawl has finished with. */
export function loadFinishedDetails(
  reader: DbContext,
  template: string,
  crawl: number,
  keys: string[],
): Promise<(Pick<FrontierRow, 'key' | 'state' | 'position' | 'task'> & { reading: string | null })[]> {
  return reader.db
    .selectFrom('frontier')
    .leftJoin('pages', (join) => join.on('template', '=', template).onRef('pages.key', '=', 'frontier.key'))
    .select(['frontier.key', 'state', 'position', 'task', 'reading'])
    .where('crawl', '=', crawl)
    .where(reader.isIn('frontier.key', keys))
    .where('state', '!=', 'waiting')
    .where('doubt', 'is distinct from', 'dubious')
    .execute()
}

export type CachedRequest = Pick<CachedPage, 'key' | 'request' | 'chain'>

/** Pages that earlier crawls read: those with these keys, and those of these chains. */
export function loadCachedRequests(
  reader: DbContext,
  template: string,
  keys: string[],
  chains: string[] = [],
): Promise<CachedRequest[]> {
  const byKey = reader.isIn('key', keys)
  return reader.db
    .selectFrom('pages')
    .select(['key', 'request', 'chain'])
    .where('template', '=', template)
    .where((page) => (chains.length > 0 ? page.or([byKey, reader.isIn('chain', chains)]) : byKey))
    .execute()
}

/** Forgets the pages that a crawl did not reach, but for those in `kept`; and their copies. */
export async function evictUnreachedPages(
  writer: WriteContext,
  crawl: number,
  template: string,
  kept: string[],
): Promise<void> {
  await evictUnreachedCopies(writer, crawl, template)
  await writer.db
    .deleteFrom('pages')
    .where('template', '=', template)
    .where(({ not }) => not(writer.isIn('key', kept)))
    .where(({ not, exists, selectFrom }) =>
      not(
        exists(
          selectFrom('frontier')
            .select('position')
            .where('crawl', '=', crawl)
            .whereRef('frontier.key', '=', 'pages.key')
            .where('first_state', 'is distinct from', 'unlinked'),
        ),
      ),
    )
    .execute()
}
