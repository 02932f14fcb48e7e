import type { DbContext } from './store.ts'
import type { FrontierRow, PageRow } from './tables.ts'

const PAGE_SIZE = 200

/** A remembered page, with its entry in a crawl's frontier if it has one. */
export type CachedResultRow = Pick<PageRow, 'key' | 'chain' | 'request' | 'reading'> & {
  [Column in 'position' | 'state']: FrontierRow[Column] | null
}

/** What each of a template's pages gave when it was last read well, or just these pages. */
export async function* scanCachedResults(
  reader: DbContext,
  template: string,
  crawl: number,
  keys?: string[],
): AsyncIterable<CachedResultRow> {
  for (let after = ''; ; ) {
    const rows = await reader.db
      .selectFrom('pages')
      .leftJoin('frontier', (join) =>
        join.on('frontier.crawl', '=', crawl).onRef('frontier.key', '=', 'pages.key'),
      )
      .select(['pages.key', 'pages.chain', 'request', 'reading', 'position', 'state'])
      .where('template', '=', template)
      .where('pages.key', '>', after)
      .$if(keys !== undefined, (query) => query.where(reader.isIn('pages.key', keys as string[])))
      .orderBy('pages.key')
      .limit(PAGE_SIZE)
      .execute()
    yield* rows
    if (rows.length < PAGE_SIZE) return
    after = (rows.at(-1) as CachedResultRow).key
  }
}
