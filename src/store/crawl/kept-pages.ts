// Copies of the responses that crawls got. A page has at most one of each kind.
import { sql } from 'kysely'
import { type DbContext, upsertClause, type WriteContext } from '../store.ts'
import type { KeptPageKind, KeptPageRow } from '../tables.ts'

const HEAD_COLUMNS = [
  'id',
  'crawl',
  'position',
  'crawled_at',
  'fetched_at',
  'task',
  'chain',
  'requested_url',
  'url',
  'content_type',
  'site_encoding',
  'digest',
  'size',
] as const
const KEY_COLUMNS = ['template', 'key', 'kind'] as const
const VALUE_COLUMNS = [...HEAD_COLUMNS, 'body'] as const

export type KeptPageHead = Omit<KeptPageRow, 'body'>

export interface KeptPageFilter {
  id?: string
  template?: string
  keys?: string[]
  kinds?: KeptPageKind[]
  /** As it was requested, or after redirects. */
  url?: string
}

export function saveKeptPages(writer: WriteContext, pages: KeptPageRow[]): Promise<void> {
  const columns = [...KEY_COLUMNS, ...VALUE_COLUMNS]
  const rows = pages.map((page) => columns.map((column) => page[column]))
  return writer.insertRows('kept_pages', columns, rows, upsertClause(KEY_COLUMNS.join(', '), VALUE_COLUMNS))
}

function matching(reader: DbContext, { id, template, keys, kinds, url }: KeptPageFilter) {
  const conditions = [
    id !== undefined && sql`id = ${id}`,
    template !== undefined && sql`template = ${template}`,
    keys && reader.isIn('key', keys),
    kinds && reader.isIn('kind', kinds),
    url !== undefined && sql`${url} in (url, requested_url)`,
  ].filter(Boolean)
  return sql<boolean>`${sql.join(conditions, sql` and `)}`
}

/** Those of later crawls first, and those of one crawl in its order. */
export function listKeptPages(reader: DbContext, filter: KeptPageFilter): Promise<KeptPageHead[]> {
  return reader.db
    .selectFrom('kept_pages')
    .select([...KEY_COLUMNS, ...HEAD_COLUMNS])
    .where(matching(reader, filter))
    .orderBy('crawl', 'desc')
    .orderBy('position')
    .orderBy('fetched_at', 'desc')
    .execute()
}

/** The newest that fits. */
export function loadKeptPage(reader: DbContext, filter: KeptPageFilter): Promise<KeptPageRow | undefined> {
  return reader.db
    .selectFrom('kept_pages')
    .selectAll()
    .where(matching(reader, filter))
    .orderBy('fetched_at', 'desc')
    .limit(1)
    .executeTakeFirst()
}

export async function hasKeptPages(reader: DbContext, filter: KeptPageFilter): Promise<boolean> {
  const query = reader.db.selectFrom('kept_pages').select('key').where(matching(reader, filter))
  return (await query.limit(1).executeTakeFirst()) !== undefined
}

export async function deleteKeptPages(writer: WriteContext, filter: KeptPageFilter): Promise<void> {
  if (filter.keys?.length !== 0)
    await writer.db.deleteFrom('kept_pages').where(matching(writer, filter)).execute()
}

/** Deletes the oldest pages until all fit in the budget. */
export async function evictOverBudget({ db }: WriteContext, maxBytes: number): Promise<void> {
  const { total } = await db
    .selectFrom('kept_pages')
    .select(sql<number | null>`cast(sum(size) as bigint)`.as('total'))
    .executeTakeFirstOrThrow()
  if ((total ?? 0) <= maxBytes) return
  await sql`
    delete from kept_pages where id in (
      select id from (
        select id, sum(size) over (order by fetched_at desc, size desc, id desc) as newer from kept_pages
      ) as sizes where newer > ${maxBytes}
    )`.execute(db)
}

/** Deletes the copies of the pages that a whole crawl did not reach. */
export async function evictUnreachedCopies(
  { db }: WriteContext,
  crawl: number,
  template: string,
): Promise<void> {
  await db
    .deleteFrom('kept_pages')
    .where('template', '=', template)
    .where(({ not, exists, selectFrom }) =>
      not(
        exists(
          selectFrom('frontier')
            .select('frontier.position')
            .where('frontier.crawl', '=', crawl)
            .whereRef('frontier.key', '=', 'kept_pages.key'),
        ),
      ),
    )
    .execute()
}

/** Where a record came from, even if it has been removed. */
export function findRecordSource(
  { db }: DbContext,
  id: string,
): Promise<{ collection: string; template: string; page_key: string } | undefined> {
  return db
    .selectFrom('records')
    .select(['collection', 'template', 'page_key'])
    .where('id', '=', id)
    .executeTakeFirst()
}

/** When each of these records was last seen, by its number. */
export async function loadLastSeen(reader: DbContext, nums: number[]): Promise<Map<number, number>> {
  const rows = await reader.db
    .selectFrom('records')
    .select(['num', 'last_seen'])
    .where(reader.isIn('num', nums))
    .execute()
  return new Map(rows.map(({ num, last_seen }) => [num, last_seen]))
}
