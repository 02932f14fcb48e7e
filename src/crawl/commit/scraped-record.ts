import type { Values } from '../../extract/types.ts'
import { type DbContext, upsertClause, type WriteContext } from '../../store/store.ts'
import type { PageState, RecordRow, StagedRow } from '../../store/tables.ts'
import type { CrawlProgress } from '../progress.ts'

const PAGE_SIZE = 2000

/** A record as one page of a crawl gave it. */
export interface ScrapedRecord {
  id: string
  parentId: string | undefined
  group: number
  values: Values
  url: string
  pageKey: string
  position: number
  /** Key of the detail page that has yet to complete it. */
  waitsFor?: string
  /** Its page is not believed. */
  doubted?: boolean
  /** The stored values that it would replace, when it has kept nothing of its page's. */
  replaces?: Values
  /** Its page is a block or an error. */
  isRefusal?: boolean
  /** Its page may yet turn out to be a soft 404, once all pages can be compared. */
  dubious?: boolean
  /** Its page redirects, or has changed its text, so another page with the same record is the likelier owner. */
  isNewcomer?: boolean
  /** Its page is no longer linked, and was asked for only to see whether the record is still there. */
  unlinked?: boolean
  /** Its page was read for the second time. */
  isSecondLook?: boolean
  /** It would take a stored value away, so its page gets a second look. */
  lossy?: boolean
  answered?: string[]
  /** Fields that are null although the page still shows their stored values. */
  leftovers?: string[]
  /** By which factor each number differs from the stored one, where that is large. */
  jumps?: Record<string, number>
  /** Most of the numbers on its page jump. */
  pageJumps?: boolean
  /** Its page shows something that it no longer gives, so its new records may be misread. */
  isBesideLeftovers?: boolean
  /** Its detail page failed, so the stored values stand in for that page's. */
  isPartial?: boolean
  /** It is not in the store. */
  isFresh?: boolean
  /** It is in the crawl's tallies. */
  tallied?: boolean
}

/** A stored record, with how the page that last gave it stands in this crawl. */
export interface ExistingRecord
  extends Pick<RecordRow, 'num' | 'id' | 'fields' | 'url' | 'page_key' | 'crawl' | 'removed_at' | 'seq'> {
  position: number | null
  state: PageState | null
}

export async function loadExistingRecords(
  reader: DbContext,
  crawl: number,
  ids: string[],
): Promise<Map<string, ExistingRecord>> {
  if (ids.length === 0) return new Map()
  const rows = await reader.db
    .selectFrom('records')
    .leftJoin('frontier', (join) => join.on('frontier.crawl', '=', crawl).onRef('key', '=', 'page_key'))
    .select([
      'num',
      'id',
      'fields',
      'url',
      'page_key',
      'records.crawl',
      'removed_at',
      'seq',
      'position',
      'state',
    ])
    .where(reader.isIn('id', ids))
    .execute()
  return new Map(rows.map((row) => [row.id, row]))
}

function classify({ doubted, unlinked, lossy }: ScrapedRecord): StagedRow['kind'] {
  return doubted ? 'doubted' : unlinked ? 'unlinked' : lossy ? 'lossy' : null
}

export async function stage(
  writer: WriteContext,
  crawl: number,
  progress: CrawlProgress,
  records: ScrapedRecord[],
): Promise<void> {
  progress.hasStaged ||= records.length > 0
  await writer.insertRows(
    'staged',
    ['crawl', 'id', 'waits_for', 'page_key', 'kind', 'sighting'],
    records.map((scraped) => [
      crawl,
      scraped.id,
      scraped.waitsFor ?? null,
      scraped.pageKey,
      classify(scraped),
      JSON.stringify(scraped),
    ]),
    upsertClause('crawl, id', ['waits_for', 'page_key', 'kind', 'sighting']),
  )
}

export async function loadStaged(
  reader: DbContext,
  crawl: number,
  column: 'id' | 'waits_for',
  values: string[],
): Promise<ScrapedRecord[]> {
  if (values.length === 0) return []
  const rows = await reader.db
    .selectFrom('staged')
    .select('sighting')
    .where('crawl', '=', crawl)
    .where(reader.isIn(column, values))
    .execute()
  return rows.map((row) => JSON.parse(row.sighting))
}

export async function* scanStaged(reader: DbContext, crawl: number): AsyncIterable<ScrapedRecord[]> {
  for (let after = ''; ; ) {
    const rows = await reader.db
      .selectFrom('staged')
      .select(['id', 'sighting'])
      .where('crawl', '=', crawl)
      .where('id', '>', after)
      .orderBy('id')
      .limit(PAGE_SIZE)
      .execute()
    const last = rows.at(-1)
    if (!last) return
    after = last.id
    yield rows.map((row) => JSON.parse(row.sighting))
  }
}

export async function unstage(writer: WriteContext, crawl: number, records: ScrapedRecord[]): Promise<void> {
  if (records.length === 0) return
  const ids = records.map(({ id }) => id)
  await writer.db.deleteFrom('staged').where('crawl', '=', crawl).where(writer.isIn('id', ids)).execute()
}
