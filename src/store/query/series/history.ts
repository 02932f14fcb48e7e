import { sql } from 'kysely'
import { isFiltered } from '../../../query/scope.ts'
import type { DbContext } from '../../store.ts'
import type { ChangeRow } from '../../tables.ts'
import type { Sql } from '../dialect.ts'
import { FEED } from '../feed/membership.ts'
import { visibilitySql } from '../feed/visibility.ts'
import type { NamedScope } from '../history.ts'
import { select } from '../rows.ts'
import type { GroupValue, SeriesAggregator } from './aggregator.ts'

export interface TrackedRecord {
  num: number
  template: string
  last_seen: number
  group: GroupValue
}

/** A template's first crawl of a day. */
interface CrawlDay {
  crawl: number
  at: number
  day: number
}

type ValueChange = Pick<ChangeRow, 'record' | 'kind' | 'at' | 'crawl'> & {
  value: number | null
  currency: string | null
}

async function selectCrawlDays(
  { db }: DbContext,
  template: string,
  toDay: (at: number) => number,
  prunedAt: number,
): Promise<CrawlDay[]> {
  const crawls = await db
    .selectFrom('crawls')
    .select(['id', 'started_at'])
    .where('template', '=', template)
    .where('status', 'in', ['running', 'done', 'partial'])
    .where('started_at', '>', prunedAt)
    .orderBy('started_at')
    .execute()
  return crawls
    .map(({ id, started_at }) => ({ crawl: id, at: started_at as number, day: toDay(started_at as number) }))
    .filter(({ day }, index, crawlDays) => day !== crawlDays[index - 1]?.day)
}

/** For a query on `versions`. To a scoped key, one that fails its filter is a removal. */
function kindSql(reader: DbContext, { name, scope }: NamedScope): Sql {
  if (!isFiltered(scope)) return sql`kind`
  return sql`(case when exists (select 1 from ${FEED}
    where feed.seq = versions.seq and ${visibilitySql(reader, name, scope).is_visible}) then kind else 'removed' end)`
}

/** Tallies records' changes, and the value that they kept on each day on which they were crawled, after `prunedAt`. */
export function createHistoryAggregator(
  reader: DbContext,
  collection: NamedScope,
  columns: Sql,
  toDay: (at: number) => number,
  aggregator: SeriesAggregator,
  prunedAt: number,
): (records: TrackedRecord[]) => Promise<void> {
  const crawlDaysByTemplate = new Map<string, CrawlDay[]>()

  function follow({ group, last_seen }: TrackedRecord, changes: ValueChange[], crawlDays: CrawlDay[]): void {
    let next = 0
    let kept: number | null = null
    let keptCurrency: string | null = null
    const carryUntil = (end: number, changedBy: number | null): void => {
      for (; next < crawlDays.length; next++) {
        const { crawl, at, day } = crawlDays[next] as CrawlDay
        if (at > end) return
        if (kept !== null && crawl !== changedBy) aggregator.add(group, day, at, kept, keptCurrency)
      }
    }
    for (const { kind, at, crawl, value, currency } of changes) {
      carryUntil(Math.min(at, last_seen), crawl)
      kept = kind === 'removed' ? null : value
      keptCurrency = currency
      if (kept !== null && at > prunedAt) aggregator.add(group, toDay(at), at, kept, currency)
    }
    carryUntil(last_seen, null)
  }

  return async (records) => {
    const changes = new Map(records.map(({ num }) => [num, [] as ValueChange[]]))
    const rows = await select<ValueChange>(
      reader,
      sql`select record, ${kindSql(reader, collection)} as kind, at, crawl, ${columns} from (
          select changes.*, (select template from records where num = changes.record) as template from changes
          where ${reader.isIn('record', [...changes.keys()])} and role is null
        ) as versions order by record, seq`,
    )
    for (const row of rows) changes.get(row.record)?.push(row)
    for (const record of records) {
      const crawlDays =
        crawlDaysByTemplate.get(record.template) ??
        (await selectCrawlDays(reader, record.template, toDay, prunedAt))
      crawlDaysByTemplate.set(record.template, crawlDays)
      follow(record, changes.get(record.num) ?? [], crawlDays)
    }
  }
}
