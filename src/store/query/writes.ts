import { sql } from 'kysely'
import type { Reader } from '../store.ts'
import type { CrawlStatus } from '../tables.ts'
import { type Row, selectPacked } from './rows.ts'

// A collection's records by the write sequence, which the search index follows.

/** The earliest write after `seq`, with the status of the crawl that last saw that record. */
export function firstWriteAfter(
  { db }: Reader,
  { collection, seq }: { collection: string; seq: number },
): Promise<{ status: CrawlStatus | null } | undefined> {
  return db
    .selectFrom('records')
    .leftJoin('crawls', 'crawls.id', 'records.crawl')
    .select('crawls.status')
    .where('collection', '=', collection)
    .where('seq', '>', seq)
    .orderBy('seq')
    .limit(1)
    .executeTakeFirst()
}

/** The first `limit` live records that were last written in a stretch of the sequence, in no order. */
export async function writtenBetween(
  reader: Reader,
  collection: string,
  after: number,
  last: number,
  limit: number,
): Promise<Row[]> {
  const rows = await selectPacked(
    reader,
    sql`where collection = ${collection} and seq > ${after} and seq <= ${last} and removed_at is null
      order by seq limit ${limit}`,
  )
  return [...rows.values()]
}

export async function removedBetween(
  { db }: Reader,
  collection: string,
  after: number,
  last: number,
): Promise<number[]> {
  const rows = await db
    .selectFrom('records')
    .select('num')
    .where('collection', '=', collection)
    .where('seq', '>', after)
    .where('seq', '<=', last)
    .where('removed_at', 'is not', null)
    .execute()
  return rows.map(({ num }) => num)
}
