import { sql } from 'kysely'
import { GleaneryError } from '../../errors.ts'
import type { Collection } from '../shapes.ts'
import type { Reader } from '../store.ts'
import type { ChangeRow, RecordRow } from '../tables.ts'
import { dialects } from './dialect.ts'
import { allSql, checkCollectionSql, filterSql } from './filter-sql.ts'
import { readText, refuse, shown } from './input.ts'
import { select } from './rows.ts'
import type { Change, HistoryAnswer, Version } from './shapes.ts'
import { EVERYTHING, type Filter } from './where.ts'

export interface ChangeQuery {
  /** A `seq`, or 0 for the beginning. */
  after: number
  limit: number
  collection?: string
  template?: string
  /** Tests the record as the change left it, and its parent as it is now. */
  filter?: Filter
}

export interface ChangePage {
  changes: Change[]
  /** Every change up to this `seq` has been looked at. */
  reached: number
  more: boolean
}

function toVersion({ kind, at, crawl, fields, previous }: ChangeRow): Version {
  return {
    kind,
    at: new Date(at).toISOString(),
    crawl: crawl === null ? null : String(crawl),
    fields: JSON.parse(fields),
    previous: previous === null ? null : JSON.parse(previous),
  }
}

async function lastSeq({ db }: Reader): Promise<number> {
  return (await db.selectFrom('counters').select('value').where('name', '=', 'seq').executeTakeFirstOrThrow())
    .value
}

/** The `seq` that a cursor of the feed or of a history stands for. */
export async function readSeqCursor(reader: Reader, cursor: unknown): Promise<number> {
  const text = readText(cursor ?? '', 'cursor')
  if (text === '') return 0
  const last = await lastSeq(reader)
  if (text === 'now') return last
  if (!/^\d+$/.test(text)) refuse('cursor', `must be the \`next\` of an earlier answer, not ${shown(text)}`)
  if (Number(text) > last)
    refuse('cursor', 'is ahead of this store, as after a restore. Start again without it')
  return Number(text)
}

export async function changesAfter(reader: Reader, query: ChangeQuery): Promise<ChangePage> {
  const { after, limit, collection, template, filter = EVERYTHING } = query
  // Read first, so that a commit between the two queries is not skipped.
  const last = await lastSeq(reader)
  const conditions = [
    sql`seq > ${after} and seq <= ${last}`,
    filterSql(dialects[reader.engine], filter, 'feed'),
    ...(collection === undefined ? [] : [checkCollectionSql(collection)]),
    ...(template === undefined ? [] : [sql`template = ${template}`]),
  ]
  const rows = await select<
    ChangeRow & Pick<RecordRow, 'id' | 'parent_id' | 'collection' | 'template' | 'url'>
  >(
    reader,
    // SQLite keeps the order of a cross join, and so reads only as many changes as it needs.
    sql`select * from (
        select changes.*, id, parent_id, collection, template, url, first_seen, last_seen
        from changes cross join records where num = changes.record
      ) as feed where ${allSql(conditions)} order by seq limit ${limit + 1}`,
  )
  const changes = rows.slice(0, limit).map((row) => ({
    seq: row.seq,
    collection: row.collection,
    template: row.template,
    _id: row.id,
    _parent: row.parent_id,
    url: row.url,
    ...toVersion(row),
  }))
  const more = rows.length > limit
  return { changes, reached: more ? (changes.at(-1)?.seq ?? after) : last, more }
}

export function recordNotFound(collection: Collection, id: string): GleaneryError {
  return new GleaneryError('not_found', `${collection.name} has no record ${shown(id)}`)
}

/** The `num` of a record, live or removed. Throws `not_found`. */
export async function numOf({ db }: Reader, collection: Collection, id: string): Promise<number> {
  const row = id.includes('\0')
    ? undefined
    : await db.selectFrom('records').select(['num', 'collection']).where('id', '=', id).executeTakeFirst()
  if (row?.collection !== collection.name) throw recordNotFound(collection, id)
  return row.num
}

export async function historyOf(
  { db }: Reader,
  num: number,
  after: number,
  limit: number,
): Promise<HistoryAnswer> {
  const rows = await db
    .selectFrom('changes')
    .selectAll()
    .where('record', '=', num)
    .where('seq', '>', after)
    .orderBy('seq')
    .limit(limit + 1)
    .execute()
  return {
    versions: rows.slice(0, limit).map(toVersion),
    next: rows.length > limit ? String(rows[limit - 1]?.seq) : null,
  }
}
