import type { SelectQueryBuilder } from 'kysely'
import type { DbContext, WriteContext } from '../store.ts'
import type { CrawlRow, CrawlStatus, Db, Tables } from '../tables.ts'

const COLUMNS = [
  'id',
  'template',
  'version',
  'status',
  'params',
  'scope',
  'progress',
  'created_at',
  'started_at',
  'ended_at',
] as const

/** A repair proposal may be large, so it is loaded by itself. */
export type CrawlSummaryRow = Omit<CrawlRow, 'repair'>

export interface CrawlFilter {
  id?: number
  template?: string
  templates?: string[]
  version?: number
  statuses?: CrawlStatus[]
  /** Only crawls that have begun. */
  started?: true
  /** Only crawls that discover their pages. */
  unscoped?: true
  /** Of those, only the ones that no `params` narrow. */
  unnarrowed?: true
  /** Bounds on the id, both exclusive. */
  after?: number
  before?: number
}

function selectCrawls(db: Db, filter: CrawlFilter): SelectQueryBuilder<Tables, 'crawls', object> {
  let query = db.selectFrom('crawls')
  for (const column of ['id', 'template', 'version'] as const)
    if (filter[column] !== undefined) query = query.where(column, '=', filter[column])
  // PostgreSQL refuses an empty list, and no template has an empty name.
  if (filter.templates) query = query.where('template', 'in', ['', ...filter.templates])
  if (filter.statuses) query = query.where('status', 'in', filter.statuses)
  if (filter.started) query = query.where('started_at', 'is not', null)
  if (filter.unscoped || filter.unnarrowed) query = query.where('scope', 'is', null)
  if (filter.unnarrowed) query = query.where('params', 'is', null)
  if (filter.after !== undefined) query = query.where('id', '>', filter.after)
  return filter.before === undefined ? query : query.where('id', '<', filter.before)
}

/** Newest first. */
export function loadCrawlRows(
  { db }: DbContext,
  filter: CrawlFilter,
  limit?: number,
): Promise<CrawlSummaryRow[]> {
  const query = selectCrawls(db, filter).select(COLUMNS).orderBy('id', 'desc')
  return (limit === undefined ? query : query.limit(limit)).execute()
}

/** Newest first, without their progress. */
export function listCrawls(
  { db }: DbContext,
  filter: CrawlFilter,
  limit?: number,
): Promise<Pick<CrawlRow, 'id' | 'template' | 'version' | 'status'>[]> {
  const query = selectCrawls(db, filter).select(['id', 'template', 'version', 'status']).orderBy('id', 'desc')
  return (limit === undefined ? query : query.limit(limit)).execute()
}

export async function insertCrawl({ db }: WriteContext, row: CrawlSummaryRow): Promise<void> {
  await db.insertInto('crawls').values(row).execute()
}

export async function updateCrawl(
  { db }: WriteContext,
  id: number,
  change: Partial<CrawlRow>,
): Promise<void> {
  await db.updateTable('crawls').set(change).where('id', '=', id).execute()
}

export async function loadRepair({ db }: DbContext, id: number): Promise<CrawlRow['repair']> {
  return (await selectCrawls(db, { id }).select('repair').executeTakeFirstOrThrow()).repair
}

/** How many crawls each template has in each status, and when the last of them ended. */
export function countCrawls({
  db,
}: DbContext): Promise<{ template: string; status: CrawlStatus; count: number; lastEnded: number | null }[]> {
  return db
    .selectFrom('crawls')
    .select(({ fn }) => [
      'template',
      'status',
      fn.countAll<number>().as('count'),
      fn.max('ended_at').as('lastEnded'),
    ])
    .groupBy(['template', 'status'])
    .execute()
}

/** Each template's latest crawl that has begun. */
export function loadLatestCrawlRows({ db }: DbContext): Promise<CrawlSummaryRow[]> {
  const latest = selectCrawls(db, { started: true })
    .select(({ fn }) => fn.max('id').as('id'))
    .groupBy('template')
  return db.selectFrom('crawls').select(COLUMNS).where('id', 'in', latest).execute()
}

/** A crawl's id or a page's position, as a client writes it. */
export function parseSerial(text: string): number | undefined {
  return /^[1-9]\d{0,14}$/.test(text) ? Number(text) : undefined
}
