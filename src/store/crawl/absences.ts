import { type DbContext, upsertClause, type WriteContext } from '../store.ts'
import type { RecordRow, StagedRow } from '../tables.ts'

const BATCH_SIZE = 5000

export interface MissingRecord
  extends Pick<RecordRow, 'num' | 'id' | 'parent_id' | 'url' | 'page_key' | 'crawl'> {
  /** Set if a page that is not believed, or no longer linked, gave it. */
  staged: StagedRow['kind']
  /** Where this crawl saw its parent. */
  parent_page: string | null
  /** In how many crawls in a row it has been missed before. */
  misses: number | null
}

export interface MissingRecordsQuery {
  crawl: number
  template: string
  collection: string
  /** A narrowed crawl can say nothing of the other pages, which may be very many. */
  onlyReachedChains: boolean
}

/** The live records that no believed page of a crawl gave, in batches. */
export async function* findMissingRecords(
  { db }: DbContext,
  { crawl, template, collection, onlyReachedChains }: MissingRecordsQuery,
): AsyncIterable<MissingRecord[]> {
  const reached = db.selectFrom('frontier').select('key').where('crawl', '=', crawl)
  const behindReached = db
    .selectFrom('pages')
    .select('key')
    .where('template', '=', template)
    .where('chain', 'in', reached)
  for (let after = 0; ; ) {
    const rows = await db
      .selectFrom('records')
      .leftJoin('staged', (join) => join.on('staged.crawl', '=', crawl).onRef('staged.id', '=', 'records.id'))
      .leftJoin('records as parent', (join) =>
        join.onRef('parent.id', '=', 'records.parent_id').on('parent.crawl', '=', crawl),
      )
      .leftJoin('absences', (join) =>
        join.onRef('absences.record', '=', 'records.num').onRef('absences.seen_in', '=', 'records.crawl'),
      )
      .select([
        'records.num',
        'records.id',
        'records.parent_id',
        'records.url',
        'records.page_key',
        'records.crawl',
      ])
      .select(['staged.kind as staged', 'parent.page_key as parent_page', 'absences.crawls as misses'])
      .where('records.collection', '=', collection)
      .where('records.removed_at', 'is', null)
      .where('records.num', '>', after)
      .where('records.template', '=', template)
      .where('records.crawl', '!=', crawl)
      .where((row) =>
        row.or([row('staged.id', 'is', null), row('staged.kind', 'in', ['doubted', 'unlinked'])]),
      )
      .$if(onlyReachedChains, (query) => query.where('records.page_key', 'in', reached.union(behindReached)))
      .orderBy('records.num')
      .limit(BATCH_SIZE)
      .execute()
    if (rows.length > 0) yield rows
    if (rows.length < BATCH_SIZE) return
    after = (rows.at(-1) as MissingRecord).num
  }
}

/** Counts one more miss for each record, and forgets the misses of those that have returned or been removed. */
export async function countMisses(writer: WriteContext, records: MissingRecord[]): Promise<void> {
  await writer.insertRows(
    'absences',
    ['record', 'seen_in', 'crawls'],
    records.map(({ num, crawl, misses }) => [num, crawl, (misses ?? 0) + 1]),
    upsertClause('record', ['seen_in', 'crawls']),
  )
  await writer.db
    .deleteFrom('absences')
    .where(({ not, exists, selectFrom }) =>
      not(
        exists(
          selectFrom('records')
            .select('num')
            .whereRef('num', '=', 'absences.record')
            .whereRef('crawl', '=', 'absences.seen_in')
            .where('removed_at', 'is', null),
        ),
      ),
    )
    .execute()
}

/** The records that a crawl has stored or confirmed from some of its pages. */
export function loadRecordsFromPages(
  reader: DbContext,
  crawl: number,
  collections: string[],
  pageKeys: string[],
): Promise<RecordRow[]> {
  return reader.db
    .selectFrom('records')
    .selectAll()
    .where('collection', 'in', collections)
    .where('removed_at', 'is', null)
    .where('crawl', '=', crawl)
    .where(reader.isIn('page_key', pageKeys))
    .execute()
}

/** The stored values of records, in JSON, by their numbers. */
export async function loadRecordFields(reader: DbContext, nums: number[]): Promise<Map<number, string>> {
  const rows = await reader.db
    .selectFrom('records')
    .select(['num', 'fields'])
    .where(reader.isIn('num', nums))
    .execute()
  return new Map(rows.map(({ num, fields }) => [num, fields]))
}
