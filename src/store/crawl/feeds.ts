// The stored records of one large feed, which are too many to load.
import { notifyRecordsChanged } from '../records.ts'
import type { DbContext, WriteContext } from '../store.ts'
import type { RecordRow } from '../tables.ts'

export interface FeedRecords {
  template: string
  collections: string[]
  pageKey: string
}

function selectLive({ db }: DbContext, { template, collections, pageKey }: FeedRecords) {
  return db
    .selectFrom('records')
    .where('collection', 'in', collections)
    .where('removed_at', 'is', null)
    .where('template', '=', template)
    .where('page_key', '=', pageKey)
}

/** Notes that a crawl has seen all the records that an earlier one saw, unless they are no longer just `count`. */
export async function touchFeedRecords(
  writer: WriteContext,
  feed: FeedRecords,
  earlier: { crawl: number; count: number },
  crawl: number,
): Promise<boolean> {
  const seen = selectLive(writer, feed).where('crawl', '=', earlier.crawl)
  const { count, first, last } = await seen
    .select(({ fn }) => [
      fn.countAll<number>().as('count'),
      fn.min('num').as('first'),
      fn.max('num').as('last'),
    ])
    .executeTakeFirstOrThrow()
  if (count !== earlier.count) return false
  // A range of numbers is read in the table's own order, which is faster than going through an index.
  await writer.db
    .updateTable('records')
    .set({ crawl, last_seen: Date.now() })
    .where('num', '>=', first)
    .where('num', '<=', last)
    .where('crawl', '=', earlier.crawl)
    .where('page_key', '=', feed.pageKey)
    .where('removed_at', 'is', null)
    .execute()
  await notifyRecordsChanged(writer)
  return true
}

/** Some of the live records that a crawl has neither written nor staged. */
export function loadUnseenRecords(
  reader: DbContext,
  feed: FeedRecords,
  crawl: number,
  limit: number,
): Promise<Pick<RecordRow, 'id' | 'collection' | 'fields'>[]> {
  return selectLive(reader, feed)
    .select(['id', 'collection', 'fields'])
    .where('crawl', '!=', crawl)
    .where(({ not, exists, selectFrom }) =>
      not(
        exists(
          selectFrom('staged')
            .select('id')
            .where('staged.crawl', '=', crawl)
            .whereRef('staged.id', '=', 'records.id'),
        ),
      ),
    )
    .limit(limit)
    .execute()
}
