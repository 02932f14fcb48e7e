import type { Values } from '../../extract/types.ts'
import { overwriting, type Reader, type Writer } from '../../store/store.ts'
import type { PageState, RecordRow } from '../../store/tables.ts'
import type { Progress } from '../progress.ts'

const PAGE_SIZE = 2000

/** A record as one page of a crawl gave it. */
export interface Sighting {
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
  /** It is in the crawl's tallies. */
  tallied?: boolean
}

/** A stored record, with how the page that last gave it stands in this crawl. */
export interface Stored
  extends Pick<RecordRow, 'num' | 'id' | 'fields' | 'url' | 'page_key' | 'crawl' | 'removed_at' | 'seq'> {
  position: number | null
  state: PageState | null
}

export async function loadStored(reader: Reader, crawl: number, ids: string[]): Promise<Map<string, Stored>> {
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

export async function stage(
  writer: Writer,
  crawl: number,
  progress: Progress,
  sightings: Sighting[],
): Promise<void> {
  progress.hasStaged ||= sightings.length > 0
  await writer.insertRows(
    'staged',
    ['crawl', 'id', 'waits_for', 'page_key', 'sighting'],
    sightings.map((sighting) => [
      crawl,
      sighting.id,
      sighting.waitsFor ?? null,
      sighting.pageKey,
      JSON.stringify(sighting),
    ]),
    overwriting('crawl, id', ['waits_for', 'page_key', 'sighting']),
  )
}

export async function loadStaged(
  reader: Reader,
  crawl: number,
  column: 'id' | 'waits_for',
  values: string[],
): Promise<Sighting[]> {
  if (values.length === 0) return []
  const rows = await reader.db
    .selectFrom('staged')
    .select('sighting')
    .where('crawl', '=', crawl)
    .where(reader.isIn(column, values))
    .execute()
  return rows.map((row) => JSON.parse(row.sighting))
}

export async function* allStaged(reader: Reader, crawl: number): AsyncIterable<Sighting[]> {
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

export async function unstage(writer: Writer, crawl: number, sightings: Sighting[]): Promise<void> {
  if (sightings.length === 0) return
  const ids = sightings.map(({ id }) => id)
  await writer.db.deleteFrom('staged').where('crawl', '=', crawl).where(writer.isIn('id', ids)).execute()
}
