import { chunk } from 'es-toolkit'
import { sql } from 'kysely'
import { CELL_END, packCells } from '../packed-cells.ts'
import { removeRecords } from '../records.ts'
import { BATCH_ROWS, scanByKey } from '../scan.ts'
import { type DbContext, upsertClause, type WriteContext } from '../store.ts'
import type { PageState, RecordRow, StagedRow } from '../tables.ts'

const BATCH_SIZE = 5000
/** One page may be a feed of millions. */
const MAX_SAMPLED_RECORDS = 50_000

export interface MissingRecord
  extends Pick<RecordRow, 'num' | 'id' | 'parent_id' | 'url' | 'page_key' | 'crawl'> {
  /** Set if a page that is not trusted, or no longer linked, gave it. */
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

/** The live records that no trusted page of a crawl gave, in batches. */
export function findMissingRecords(
  { db }: DbContext,
  { crawl, template, collection, onlyReachedChains }: MissingRecordsQuery,
): AsyncIterable<MissingRecord[]> {
  const reached = db.selectFrom('frontier').select('key').where('crawl', '=', crawl)
  const behindReached = db
    .selectFrom('pages')
    .select('key')
    .where('template', '=', template)
    .where('chain', 'in', reached)
  const query = db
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

    .where('records.template', '=', template)
    .where('records.crawl', '!=', crawl)
    .where((row) => row.or([row('staged.id', 'is', null), row('staged.kind', 'in', ['doubted', 'unlinked'])]))
    .$if(onlyReachedChains, (query) => query.where('records.page_key', 'in', reached.union(behindReached)))

  return scanByKey(query, 'records.num', BATCH_SIZE)
}

/**
 * Counts one more miss for each of the `nums`, which were seen and missed as their `record` was. It forgets the misses of
 * those that have returned or been removed.
 */
export async function countMisses(
  writer: WriteContext,
  missing: { record: MissingRecord; nums: number[] }[],
): Promise<void> {
  const columns = ['record', 'seen_in', 'crawls'] as const
  const save = (rows: number[][]): Promise<void> =>
    writer.insertRows('absences', columns, rows, upsertClause('record', ['seen_in', 'crawls']))
  const rows: number[][] = []
  for (const { record, nums } of missing)
    for (const num of nums)
      if (rows.push([num, record.crawl, (record.misses ?? 0) + 1]) === BATCH_SIZE) await save(rows.splice(0))
  await save(rows)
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

/** Live records of the pages that crawls have confirmed least recently, page by page. */
export async function sampleRecordsByPage(
  reader: DbContext,
  template: string,
  collections: string[],
  maxPages: number,
): Promise<Map<string, RecordRow[]>> {
  const live = reader.db
    .selectFrom('records')
    .where('collection', 'in', collections)
    .where('removed_at', 'is', null)
    .where('template', '=', template)
  const pages = await live
    .select('page_key')
    .groupBy('page_key')
    .orderBy(({ fn }) => fn.min('crawl'))
    .orderBy(({ fn }) => fn.min('num'))
    .limit(maxPages)
    .execute()
  const keys = pages.map(({ page_key }) => page_key)
  const records = await live
    .selectAll()
    .where(reader.isIn('page_key', keys))
    .orderBy('num')
    .limit(MAX_SAMPLED_RECORDS)
    .execute()
  return new Map(keys.map((key) => [key, records.filter(({ page_key }) => page_key === key)]))
}

/** A stored record, with the position and state in this crawl of the page that last gave it. */
export interface ExistingRecord
  extends Pick<RecordRow, 'num' | 'id' | 'fields' | 'url' | 'page_key' | 'crawl' | 'removed_at' | 'seq'> {
  position: number | null
  state: PageState | null
}

const packedExisting = packCells(
  ['id', 'num', 'fields', 'url', 'page_key', 'records.crawl', 'seq', 'removed_at', 'position', 'state'],
  ['removed_at', 'position', 'state'],
)

function unpackExisting(cells: string[]): Map<string, ExistingRecord> {
  const records = new Map<string, ExistingRecord>()
  let position = 0
  const next = (): string => cells[position++] as string
  const toNumber = (cell: string): number | null => (cell === '' ? null : Number(cell))
  while (position < cells.length) {
    const id = next()
    records.set(id, {
      id,
      num: Number(next()),
      fields: next(),
      url: next(),
      page_key: next(),
      crawl: Number(next()),
      seq: Number(next()),
      removed_at: toNumber(next()),
      position: toNumber(next()),
      state: (next() || null) as PageState | null,
    })
  }
  return records
}

export async function loadExistingRecords(
  reader: DbContext,
  crawl: number,
  records: { id: string }[],
): Promise<Map<string, ExistingRecord>> {
  if (records.length === 0) return new Map()
  const ids = records.map(({ id }) => id)
  const { packed } = await reader.db
    .selectFrom('records')
    .leftJoin('frontier', (join) => join.on('frontier.crawl', '=', crawl).onRef('key', '=', 'page_key'))
    .select(sql<string | null>`string_agg(${packedExisting}, ${sql.lit(CELL_END)})`.as('packed'))
    .where(reader.isIn('id', ids))
    .executeTakeFirstOrThrow()
  return unpackExisting(packed?.split(CELL_END) ?? [])
}

/** Removes the live descendants, in these collections, of some records. Returns their number. */
export async function removeDescendants(
  writer: WriteContext,
  nums: number[],
  collections: string[],
  crawl: number | null,
): Promise<number> {
  let count = 0
  for (const batch of collections.length > 0 ? chunk(nums, BATCH_ROWS) : []) {
    const rows = await writer.db
      .selectFrom('records as parent')
      .innerJoin('records as child', 'child.parent_id', 'parent.id')
      .select(['child.num', 'child.collection', 'child.removed_at'])
      .where(writer.isIn('parent.num', batch))
      .execute()
    // Filtering here keeps the database from choosing the index of the collection over that of the parent.
    const children = rows.flatMap(({ num, collection, removed_at }) =>
      removed_at === null && collections.includes(collection) ? num : [],
    )
    await removeRecords(writer, children, crawl)
    count += children.length + (await removeDescendants(writer, children, collections, crawl))
  }
  return count
}

/** Of these records, those that a crawl has added or changed. */
export async function findChangedInCrawl(
  reader: DbContext,
  crawl: number,
  nums: number[],
): Promise<Set<number>> {
  if (nums.length === 0) return new Set()
  const rows = await reader.db
    .selectFrom('changes')
    .select('record')
    .where(reader.isIn('record', nums))
    .where('crawl', '=', crawl)
    .execute()
  return new Set(rows.map(({ record }) => record))
}
