import type { DbContext } from '../store.ts'
import type { FrontierRow } from '../tables.ts'

const SAMPLE_SIZE = 500

/** How many pages of a crawl have each value of a column, for the values that several have. */
export async function countSharedValues(
  { db }: DbContext,
  crawl: number,
  column: 'fingerprint' | 'target',
): Promise<Map<string, number>> {
  const rows = await db
    .selectFrom('frontier')
    .select(({ fn }) => [`${column} as value`, fn.countAll<number>().as('count')])
    .where('crawl', '=', crawl)
    .where(column, 'is not', null)
    .where('doubt', 'is distinct from', 'broken')
    .groupBy(column)
    .having(({ fn }) => fn.countAll(), '>', 1)
    .execute()
  return new Map(rows.map(({ value, count }) => [value as string, count]))
}

/** The keys of the pages whose fingerprint begins with `kind` and is that of an earlier page. */
export async function findDuplicatePages({ db }: DbContext, crawl: number, kind: string): Promise<string[]> {
  const pages = db.selectFrom('frontier').where('crawl', '=', crawl).where('fingerprint', 'like', `${kind}%`)
  const firsts = pages.select(({ fn }) => fn.min('position').as('position')).groupBy('fingerprint')
  return (await pages.select('key').where('position', 'not in', firsts).execute()).map(({ key }) => key)
}

export function loadPagesWith(
  reader: DbContext,
  crawl: number,
  column: 'fingerprint' | 'target',
  values: string[],
): Promise<FrontierRow[]> {
  return reader.db
    .selectFrom('frontier')
    .selectAll()
    .where('crawl', '=', crawl)
    .where(reader.isIn(column, values))
    .orderBy('position')
    .execute()
}

/** Some of the pages whose fingerprints begin with `kind` and are their own, and how many pages of the kind there are. */
export async function sampleDistinctPages(
  reader: DbContext,
  crawl: number,
  kind: string,
  shared: string[],
): Promise<{ total: number; sample: FrontierRow[] }> {
  const pages = reader.db
    .selectFrom('frontier')
    .where('crawl', '=', crawl)
    .where('fingerprint', 'like', `${kind}%`)
  // Block pages say nothing about what the site's own pages are like.
  const { total } = await pages
    .where('doubt', 'is distinct from', 'broken')
    .select(({ fn }) => fn.countAll<number>().as('total'))
    .executeTakeFirstOrThrow()
  const sample = await pages
    .selectAll()
    .where(({ not }) => not(reader.isIn('fingerprint', shared)))
    .orderBy('position')
    .limit(SAMPLE_SIZE)
    .execute()
  return { total, sample }
}
