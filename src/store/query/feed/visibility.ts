// What a scoped key may know of the past: the versions of a record that passed its filter, and no value of any other.
import { sql } from 'kysely'
import type { Filter } from '../../../query/filter.ts'
import type { DbContext } from '../../store.ts'
import type { ChangeRow } from '../../tables.ts'
import { dialects, type Sql } from '../dialect.ts'
import { select } from '../rows.ts'
import {
  FEED,
  listAncestorLevels,
  matchedBeforeSql,
  matchesSql,
  pageFilterSql,
  precedesEditSql,
  untestableSql,
} from './membership.ts'

/** Whether the key may see the record as a change left it, and as it was before. */
export type Visibility = Record<'is_visible' | 'was_visible', boolean | number>

export type VersionRow = Pick<ChangeRow, 'kind' | 'at' | 'crawl' | 'fields' | 'previous'>

/** For a query on `feed`. */
export function visibilitySql(
  reader: DbContext,
  collection: string,
  scope: Filter,
): Record<keyof Visibility, Sql<boolean>> {
  // A value from before its field was retyped reads as null, and could pass a test that it should fail.
  const isReliable = sql`(not ${precedesEditSql({ collection, filter: scope })} or exists (
    select 1 from records where num = feed.record and ${pageFilterSql(reader, scope)}))`
  return {
    is_visible: sql`(${matchesSql(reader, scope)} and ${isReliable})`,
    was_visible: sql`(${matchedBeforeSql(reader, scope)} and ${isReliable})`,
  }
}

/** A record that comes into the key's filter is added, and one that leaves it is removed. */
export function hideOutsideScope<Row extends VersionRow & Partial<Visibility>>(row: Row): Row {
  const { is_visible = true, was_visible = true, kind } = row
  if (!is_visible) return { ...row, kind: 'removed', fields: '{}', previous: null }
  return was_visible ? row : { ...row, kind: kind === 'changed' ? 'added' : kind, previous: null }
}

/** Whether an edit after `seq` has made it impossible to tell which records the key could see before it. */
export async function hasLostTrack(
  reader: DbContext,
  collection: string,
  scope: Filter,
  seq: number,
): Promise<boolean> {
  const own = { collection, filter: scope, depth: 0 }
  const edits = [own, ...listAncestorLevels(own)].map(
    (level) => sql`(collection = ${level.collection} and (former_id is not null or ${untestableSql(level)}))`,
  )
  const rows = await select(
    reader,
    sql`select 1 from ${FEED}
      where ${dialects[reader.engine].stopCheck} and seq > ${seq} and (${sql.join(edits, sql` or `)}) limit 1`,
  )
  return rows.length > 0
}
