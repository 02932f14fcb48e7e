import { sql } from 'kysely'
import { GleaneryError } from '../../errors.ts'
import { describeValue, readText, rejectQuery } from '../../query/input.ts'
import { MAX_PAGE_BYTES } from '../../query/limits.ts'
import type { DbContext, QueryContext } from '../store.ts'
import type { ChangeRow } from '../tables.ts'
import type { HistoryAnswer, Version } from './shapes.ts'

export type VersionRow = Pick<ChangeRow, 'kind' | 'at' | 'crawl' | 'fields' | 'previous'>

export function toVersion({ kind, at, crawl, fields, previous }: VersionRow): Version {
  return {
    kind,
    at: new Date(at).toISOString(),
    crawl: crawl === null ? null : String(crawl),
    fields: JSON.parse(fields),
    previous: previous === null ? null : JSON.parse(previous),
  }
}

export function recordNotFound(collection: string, id: string): GleaneryError {
  return new GleaneryError('not_found', `${collection} has no record ${describeValue(id)}`)
}

/** The `num` of a record, live or removed, also by an id or collection that it once had. Throws `not_found`. */
export async function findRecordNum({ db }: DbContext, collection: string, id: string): Promise<number> {
  // PostgreSQL refuses a NUL, which no name holds.
  if (`${collection}${id}`.includes('\0')) throw recordNotFound(collection, id)
  const row = await db
    .selectFrom('records')
    .select(['num', 'collection'])
    .where('id', '=', id)
    .executeTakeFirst()
  if (row?.collection === collection) return row.num
  const change = await db
    .selectFrom('changes')
    .select('record')
    .where('former_collection', '=', collection)
    .where('former_id', '=', id)
    .orderBy('seq', 'desc')
    .limit(1)
    .executeTakeFirst()
  if (!change) throw recordNotFound(collection, id)
  return change.record
}

export async function readHistory(
  reader: QueryContext,
  num: number,
  cursor: unknown,
  limit: number,
): Promise<HistoryAnswer> {
  const after = readText(cursor ?? '', 'cursor')
  if (!/^\d{0,15}$/.test(after))
    rejectQuery('cursor', `must be the \`next\` of an earlier answer, not ${describeValue(after)}`)
  const { rows, isCut } = await reader.selectWithin<ChangeRow>(
    sql`select * from changes where record = ${num} and seq > ${Number(after)} and role is null
      order by seq limit ${limit + 1}`,
    MAX_PAGE_BYTES,
  )
  const page = rows.slice(0, limit)
  return {
    versions: page.map(toVersion),
    next: isCut || rows.length > limit ? String(page.at(-1)?.seq) : null,
  }
}
