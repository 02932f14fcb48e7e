import { sql } from 'kysely'
import type { DbContext, WriteContext } from '../store.ts'
import type { PageRow } from '../tables.ts'

export interface PagesToRequeue {
  keys: string[]
  /** Keys of the first pages of chains, all of whose pages are meant. */
  chains: string[]
  /** Every page that gave entries of a list. */
  lists: boolean
}

/** Sets pages back to waiting, unless they failed or have had their second look. Gives their number. */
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

/** The pages that would take a stored value away. */
export async function findLossyPages({ db }: DbContext, crawl: number): Promise<string[]> {
  const query = db.selectFrom('staged').select('page_key').distinct().where('crawl', '=', crawl)
  return (await query.where('kind', '=', 'lossy').execute()).map(({ page_key }) => page_key)
}

export type CachedRequest = Pick<PageRow, 'key' | 'request' | 'chain'>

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

/** Forgets the pages that a crawl did not reach, but for those in `kept`. */
export async function evictUnreachedPages(
  writer: WriteContext,
  crawl: number,
  template: string,
  kept: string[],
): Promise<void> {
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
