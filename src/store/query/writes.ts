import { sql } from 'kysely'
import type { DbContext } from '../store.ts'
import type { CrawlStatus } from '../tables.ts'
import { dialects } from './dialect.ts'
import { select } from './rows.ts'

// A collection's records by the write sequence, which the search index follows.

/** The earliest write after `seq`, with the status of the crawl that last saw that record. */
export function findFirstWriteAfter(
  { db }: DbContext,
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

/** The first `limit` live records that were last written in a range of the sequence, and the `seq` of the last. */
export async function listWrittenBetween(
  reader: DbContext,
  collection: string,
  after: number,
  last: number,
  limit: number,
): Promise<{ nums: number[]; lastSeq: number }> {
  const [all] = await select<{ nums: string | null; last: number | null }>(
    reader,
    sql`select ${dialects[reader.engine].joinNumbers(sql`num`, sql`seq`)} as nums, max(seq) as last
      from (select num, seq from records
        where collection = ${collection} and seq > ${after} and seq <= ${last} and removed_at is null
        order by seq limit ${limit}) as written`,
  )
  return { nums: all?.nums?.split(',').map(Number) ?? [], lastSeq: all?.last ?? after }
}

export async function listRemovedBetween(
  { db }: DbContext,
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

/** The revisions of the catalog and of the records, in that order. Compiled once, as every request reads them. */
export function prepareRevisionQuery({ db }: DbContext): () => Promise<number[]> {
  const query = db
    .selectFrom('counters')
    .selectAll()
    .where('name', 'in', ['catalog', 'records'])
    .orderBy('name')
    .compile()
  return async () => (await db.executeQuery(query)).rows.map(({ value }) => value)
}
