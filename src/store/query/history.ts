import { sql } from 'kysely'
import { GleaneryError } from '../../errors.ts'
import type { QueryCollection } from '../../query/fields.ts'
import { describeValue, readText, rejectQuery } from '../../query/input.ts'
import { MAX_PAGE_BYTES } from '../../query/limits.ts'
import { isFiltered } from '../../query/scope.ts'
import { loadPrunedPoint } from '../pruned.ts'
import type { DbContext, QueryContext } from '../store.ts'
import type { ChangeRow } from '../tables.ts'
import type { Sql } from './dialect.ts'
import { FEED } from './feed/membership.ts'
import { hideOutsideScope, type VersionRow, visibilitySql } from './feed/visibility.ts'
import { scopeSql, select } from './rows.ts'
import type { HistoryAnswer, Version } from './shapes.ts'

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

async function findByAnyId({ db }: DbContext, collection: string, id: string): Promise<number> {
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

/** All that history needs of a collection, which may no longer exist. */
export type NamedScope = Pick<QueryCollection, 'name' | 'scope'>

/** The `num` of a record, live or removed, also by an id or collection that it once had. Throws `not_found`. */
export async function findRecordNum(reader: DbContext, collection: NamedScope, id: string): Promise<number> {
  const num = await findByAnyId(reader, collection.name, id)
  if (!collection.scope) return num
  const visible = await select(
    reader,
    sql`select 1 from records where num = ${num} and collection = ${collection.name} and ${scopeSql(reader, collection)}`,
  )
  if (visible.length === 0) throw recordNotFound(collection.name, id)
  return num
}

function versionsSql(reader: DbContext, { name, scope }: NamedScope): Sql {
  if (!isFiltered(scope)) return sql`changes`
  const { is_visible, was_visible } = visibilitySql(reader, name, scope)
  return sql`(select feed.*, ${is_visible} as is_visible, ${was_visible} as was_visible from ${FEED}
    where ${is_visible} or (kind = 'changed' and ${was_visible})) as versions`
}

/** A record's versions are pruned oldest first, so while the cursor's own is there, all later ones are. */
async function refusePrunedCursor(reader: DbContext, seq: number): Promise<void> {
  if (seq === 0 || seq > (await loadPrunedPoint(reader)).seq) return
  if (!(await reader.db.selectFrom('changes').select('seq').where('seq', '=', seq).executeTakeFirst()))
    rejectQuery(
      'cursor',
      'is from before the point to which history has been pruned. Start again without a cursor',
    )
}

export async function readHistory(
  reader: QueryContext,
  collection: NamedScope,
  id: string,
  cursor: unknown,
  limit: number,
): Promise<HistoryAnswer> {
  const num = await findRecordNum(reader, collection, id)
  const after = readText(cursor ?? '', 'cursor')
  if (!/^\d{0,15}$/.test(after))
    rejectQuery('cursor', `must be the \`next\` of an earlier answer, not ${describeValue(after)}`)
  const { rows, isCut } = await reader.selectWithin<ChangeRow>(
    sql`select * from ${versionsSql(reader, collection)} where record = ${num} and seq > ${Number(after)} and role is null
      order by seq limit ${limit + 1}`,
    MAX_PAGE_BYTES,
  )
  await refusePrunedCursor(reader, Number(after))
  const page = rows.slice(0, limit)
  return {
    versions: page.map((row) => toVersion(hideOutsideScope(row))),
    next: isCut || rows.length > limit ? String(page.at(-1)?.seq) : null,
  }
}
