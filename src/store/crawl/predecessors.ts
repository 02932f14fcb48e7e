import { scanByKey } from '../scan.ts'
import type { DbContext } from '../store.ts'
import type { RecordRow } from '../tables.ts'

/** A live record that was last read by an earlier version of its template, with its page's request. */
export type PredecessorRow = Pick<
  RecordRow,
  'num' | 'id' | 'parent_id' | 'fields' | 'page_key' | 'last_seen'
> & {
  request: string | null
}

export function scanPredecessors(
  { db }: DbContext,
  template: string,
  collection: string,
  beforeVersion: number,
): AsyncIterable<PredecessorRow[]> {
  const query = db
    .selectFrom('records')
    .innerJoin('crawls', 'crawls.id', 'records.crawl')
    .leftJoin('pages', (join) => join.on('pages.template', '=', template).onRef('pages.key', '=', 'page_key'))
    .select(['num', 'records.id', 'parent_id', 'fields', 'page_key', 'last_seen', 'request'])
    .where('collection', '=', collection)
    .where('removed_at', 'is', null)

    .where('records.template', '=', template)
    .where('crawls.version', '<', beforeVersion)

  return scanByKey(query, 'num')
}

/** Of these ids, those of live records and of staged ones, each with whether this crawl has seen it. */
export async function findKnownIds(
  reader: DbContext,
  crawl: number,
  ids: string[],
): Promise<Map<string, boolean>> {
  const { db, isIn } = reader
  const live = await db
    .selectFrom('records')
    .select(['id', 'crawl', 'removed_at'])
    .where(isIn('id', ids))
    .execute()
  const staged = await db
    .selectFrom('staged')
    .select('id')
    .where('crawl', '=', crawl)
    .where(isIn('id', ids))
    .execute()
  return new Map([
    ...live.filter((row) => row.removed_at === null).map((row) => [row.id, row.crawl === crawl] as const),
    ...staged.map(({ id }) => [id, true] as const),
  ])
}
