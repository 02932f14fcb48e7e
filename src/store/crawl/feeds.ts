// The stored records of one large feed, which are too many to load.
import { readBlocks, toByteSource } from '../../document/bytes.ts'
import { notifyRecordsChanged } from '../records.ts'
import { scanByKey } from '../scan.ts'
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

/** Notes that a crawl has seen the records that an earlier one saw, but for some, unless they are no longer just `count`. */
export async function touchFeedRecords(
  writer: WriteContext,
  feed: FeedRecords,
  earlier: { crawl: number; count: number; except: number[] },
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
  if (count !== earlier.count + earlier.except.length) return false
  // A range of numbers is read in the table's own order, which is faster than going through an index.
  await writer.db
    .updateTable('records')
    .set({ crawl, last_seen: Date.now() })
    .where('num', '>=', first)
    .where('num', '<=', last)
    .where('crawl', '=', earlier.crawl)
    .where('page_key', '=', feed.pageKey)
    .where('removed_at', 'is', null)
    .where(({ not }) => not(writer.isIn('num', earlier.except)))
    .execute()
  await notifyRecordsChanged(writer)
  return true
}

/** The live records that a crawl has written or confirmed, in batches. */
export function scanSeenRecords(
  reader: DbContext,
  feed: FeedRecords,
  crawl: number,
): AsyncIterable<Pick<RecordRow, 'num' | 'id' | 'collection' | 'fields'>[]> {
  const query = selectLive(reader, feed).select(['num', 'id', 'collection', 'fields'])
  return scanByKey(query.where('crawl', '=', crawl), 'num')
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

/** Replaces the index of a feed's rows. */
export async function saveRowIndex(
  writer: WriteContext,
  { template, pageKey }: FeedRecords,
  crawl: number,
  bytes: Buffer,
): Promise<void> {
  await writer.db
    .deleteFrom('feed_rows')
    .where('template', '=', template)
    .where('key', '=', pageKey)
    .execute()
  for (const [piece, block] of [...readBlocks(toByteSource(bytes))].entries())
    await writer.db
      .insertInto('feed_rows')
      .values({ template, key: pageKey, piece, crawl, entries: block.toString('base64') })
      .execute()
}

/** Undefined unless it is the one that this crawl saved. */
export async function loadRowIndex(
  { db }: DbContext,
  { template, pageKey }: FeedRecords,
  crawl: number,
): Promise<Buffer | undefined> {
  const query = db
    .selectFrom('feed_rows')
    .select(['piece', 'entries'])
    .where('template', '=', template)
    .where('key', '=', pageKey)
    .where('crawl', '=', crawl)
  const pieces: Buffer[] = []
  for await (const rows of scanByKey(query, 'piece', 1))
    for (const { entries } of rows) pieces.push(Buffer.from(entries, 'base64'))
  return pieces.length > 0 ? Buffer.concat(pieces) : undefined
}

/** Forgets the rows of the feeds that have left the page cache. */
export async function evictRowIndexes({ db }: WriteContext, template: string): Promise<void> {
  const cached = db.selectFrom('pages').select('key').where('template', '=', template)
  await db.deleteFrom('feed_rows').where('template', '=', template).where('key', 'not in', cached).execute()
}
