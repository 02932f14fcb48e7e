// Scraped records that wait for their detail pages, or for the crawl's health check.

import { scanByKey } from '../scan.ts'
import type { DbContext, WriteContext } from '../store.ts'
import { upsertClause } from '../store.ts'
import type { StagedRow } from '../tables.ts'

/** What the store needs to know of a staged record. The whole object is kept as JSON. */
interface Stageable {
  id: string
  pageKey: string
  waitsFor?: string
  doubted?: boolean
  unlinked?: boolean
  lossy?: boolean
}

const COLUMNS = ['waits_for', 'page_key', 'kind', 'sighting'] as const

function classify({ doubted, unlinked, lossy }: Stageable): StagedRow['kind'] {
  return doubted ? 'doubted' : unlinked ? 'unlinked' : lossy ? 'lossy' : null
}

export function saveStaged(writer: WriteContext, crawl: number, records: Stageable[]): Promise<void> {
  const rows = records.map((record) => [
    crawl,
    record.id,
    record.waitsFor ?? null,
    record.pageKey,
    classify(record),
    JSON.stringify(record),
  ])
  return writer.insertRows('staged', ['crawl', 'id', ...COLUMNS], rows, upsertClause('crawl, id', COLUMNS))
}

export async function loadStaged<Staged extends Stageable>(
  reader: DbContext,
  crawl: number,
  column: 'id' | 'waits_for' | 'kind',
  values: string[],
): Promise<Staged[]> {
  if (values.length === 0) return []
  const rows = await reader.db
    .selectFrom('staged')
    .select('sighting')
    .where('crawl', '=', crawl)
    .where(reader.isIn(column, values))
    .execute()
  return rows.map((row) => JSON.parse(row.sighting))
}

export async function* scanStaged<Staged extends Stageable>(
  { db }: DbContext,
  crawl: number,
): AsyncIterable<Staged[]> {
  const query = db.selectFrom('staged').select(['id', 'sighting']).where('crawl', '=', crawl)
  for await (const rows of scanByKey(query, 'id')) yield rows.map((row) => JSON.parse(row.sighting))
}

export async function unstage(writer: WriteContext, crawl: number, records: Stageable[]): Promise<void> {
  if (records.length === 0) return
  const ids = records.map(({ id }) => id)
  await writer.db.deleteFrom('staged').where('crawl', '=', crawl).where(writer.isIn('id', ids)).execute()
}

/** Deletes what any crawl of a template has staged. */
export async function clearStaged({ db }: WriteContext, template: string): Promise<void> {
  const crawls = db.selectFrom('crawls').select('id').where('template', '=', template)
  await db.deleteFrom('staged').where('crawl', 'in', crawls).execute()
}

/** The pages whose staged records would take a stored value away. */
export async function findLossyPages({ db }: DbContext, crawl: number): Promise<string[]> {
  const query = db.selectFrom('staged').select('page_key').distinct().where('crawl', '=', crawl)
  return (await query.where('kind', '=', 'lossy').execute()).map(({ page_key }) => page_key)
}
