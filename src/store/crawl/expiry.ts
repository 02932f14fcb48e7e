import type { RawBuilder } from 'kysely'
import { sql } from 'kysely'
import type { DbContext } from '../store.ts'

/** A template's records in one collection, and the date or datetime field by which they expire. */
export interface ExpiryScope {
  template: string
  collection: string
  field: string
}

/** Dates and datetimes are stored as ISO 8601, so they compare as text. */
function expiryText({ field }: ExpiryScope): RawBuilder<string | null> {
  return sql<string | null>`(fields ->> ${sql.lit(field)})`
}

/** The earliest expiry among the live records that were written after `seq`. */
export async function findEarliestExpiry(
  { db }: DbContext,
  scope: ExpiryScope,
  seq: number,
): Promise<string | null> {
  const { earliest } = await db
    .selectFrom('records')
    .select(({ fn }) => fn.min(expiryText(scope)).as('earliest'))
    .where('collection', '=', scope.collection)
    .where('seq', '>', seq)
    .where('template', '=', scope.template)
    .where('removed_at', 'is', null)
    .executeTakeFirstOrThrow()
  return earliest
}

/** The numbers of the live records that expire before `cutoff`: all of them, or those `among` some. */
export async function findExpired(
  reader: DbContext,
  scope: ExpiryScope,
  cutoff: string,
  among?: number[],
): Promise<number[]> {
  const rows = await reader.db
    .selectFrom('records')
    .select('num')
    .where(among ? reader.isIn('num', among) : (row) => row('collection', '=', scope.collection))
    .where('template', '=', scope.template)
    .where('removed_at', 'is', null)
    .where(expiryText(scope), '<', cutoff)
    .execute()
  return rows.map(({ num }) => num)
}

/** How many records that crawl `since` or a later one had seen were then removed by no crawl, as expired ones are. */
export async function countRemovedWithoutCrawl(
  { db }: DbContext,
  template: string,
  collection: string,
  since: number,
): Promise<number> {
  const { count } = await db
    .selectFrom('records')
    .innerJoin('changes', 'changes.seq', 'records.seq')
    .select(({ fn }) => fn.countAll<number>().as('count'))
    .where('collection', '=', collection)
    .where('template', '=', template)
    .where('removed_at', 'is not', null)
    .where('records.crawl', '>=', since)
    .where('changes.crawl', 'is', null)
    .executeTakeFirstOrThrow()
  return count
}
