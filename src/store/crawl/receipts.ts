import { sql } from 'kysely'
import type { DbContext } from '../store.ts'

/** Records with the numbers from `first` to `last`, which a page gave, and none of which was written from `seq` on. */
export type RecordRun = [pageKey: string, url: string, seq: number, first: number, last: number]

/**
 * The keys of the pages with a record that is no longer as its run says, or that the crawl has already met on another
 * page. `hasStaged` says whether the crawl has staged any record.
 */
export async function findStaleRuns(
  reader: DbContext,
  crawl: number,
  runs: RecordRun[],
  hasStaged: boolean,
): Promise<Set<string>> {
  if (runs.length === 0) return new Set()
  const json = JSON.stringify(runs)
  const items = reader.engine === 'sqlite' ? sql`json_each(${json})` : sql`json_array_elements(${json})`
  const isNotStaged = sql`and not exists (select 1 from staged where staged.crawl = ${crawl} and staged.id = records.id)`
  const { rows } = await sql<{ key: string }>`
    with runs as materialized (
      select value ->> 0 as key, value ->> 1 as url, cast(value ->> 2 as bigint) as seq,
        cast(value ->> 3 as bigint) as first_num, cast(value ->> 4 as bigint) as last_num
      from ${items}
    )
    select key from runs where last_num - first_num + 1 <> (
      select count(*) from records
      where num between first_num and last_num and records.seq < runs.seq and page_key = runs.key
        and records.url = runs.url and records.crawl <> ${crawl} ${hasStaged ? isNotStaged : sql``}
    )`.execute(reader.db)
  return new Set(rows.map(({ key }) => key))
}
