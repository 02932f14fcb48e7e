// Which changes take a record into or out of a `where`.
import { sql } from 'kysely'
import { type Filter, listLeaves } from '../../../query/filter.ts'
import type { DbContext } from '../../store.ts'
import { dialects, type Sql } from '../dialect.ts'
import { filterSql } from '../filter-sql.ts'

/** A collection that a `where` tests: its own at depth 0, or that of its parents, and so on. */
export interface FilterLevel {
  collection: string
  filter: Filter
  depth: number
}

export function listAncestorLevels({ filter, depth }: FilterLevel): FilterLevel[] {
  return listLeaves(filter).flatMap((leaf) => {
    if (leaf.kind !== 'parent') return []
    const level: FilterLevel = { collection: leaf.collection, filter: leaf.filter, depth: depth + 1 }
    return [level, ...listAncestorLevels(level)]
  })
}

/** For a query on `changes`: the record's `entity` as that change left it. */
export const entityAtChangeSql: Sql = sql`(select new_entity from changes as moves
  where moves.record = changes.record and moves.seq <= changes.seq and moves.new_entity is not null
  order by moves.seq desc limit 1)`

/** Each change beside its record. SQLite keeps the order of a cross join, and so reads only as many as it needs. */
export const FEED: Sql = sql`(
  select changes.*, template, url, first_seen, last_seen, num, ${entityAtChangeSql} as entity,
    coalesce(former_id, id) as id,
    coalesce(former_collection, collection) as collection,
    case when former_id is null then parent_id else former_parent_id end as parent_id
  from changes cross join records
  where num = changes.record and (role is null or role <> 'erased' or kind = 'removed')
) as feed`

/** A page of the feed tests few records, so each looks up its own parent. SQLite would list all the parents that pass. */
export function pageFilterSql({ engine }: DbContext, filter: Filter, alias?: string): Sql<boolean> {
  return filterSql({ ...dialects[engine], hasParent: dialects.postgres.hasParent }, filter, alias)
}

/** For a query on `feed`: whether the record as the change left it meets the filter. */
export function matchesSql(reader: DbContext, filter: Filter): Sql<boolean> {
  return sql`coalesce(${pageFilterSql(reader, filter, 'feed')}, false)`
}

/** As `filterSql`, but with the record's ancestors as they were before the change `seq`. */
function withPastAncestorsSql(reader: DbContext, filter: Filter, seq: Sql, alias: string): Sql {
  if ('parts' in filter && filter.parts.length > 0) {
    const parts = filter.parts.map((part) => withPastAncestorsSql(reader, part, seq, alias))
    return sql`(${sql.join(parts, sql.raw(` ${filter.kind} `))})`
  }
  if (filter.kind !== 'parent') return filterSql(dialects[reader.engine], filter, alias)
  const parentAlias = `${alias}_p`
  return sql`exists (select 1 from (
      select id, parent_id, template, url, first_seen, last_seen, num, changes.fields, ${entityAtChangeSql} as entity
      from records cross join changes
      where id = ${sql.id(alias, 'parent_id')} and changes.record = num and changes.seq < ${seq}
      order by changes.seq desc limit 1
    ) as ${sql.id(parentAlias)} where ${withPastAncestorsSql(reader, filter.filter, seq, parentAlias)})`
}

/** As `matchesSql`, but with the record's ancestors as they were before the change `seq`. */
export function matchedThenSql(reader: DbContext, filter: Filter, seq: Sql): Sql<boolean> {
  return sql`coalesce(${withPastAncestorsSql(reader, filter, seq, 'feed')}, false)`
}

/** For a query on `feed`: whether a test holds of the record as the change before left it. */
export function ofVersionBeforeSql(test: Sql): Sql<boolean> {
  return sql`exists (select 1 from (
      select fields, ${entityAtChangeSql} as entity from changes where changes.record = feed.record and changes.seq < feed.seq
      order by changes.seq desc limit 1
    ) as earlier where ${test})`
}

export function matchedBeforeSql(reader: DbContext, filter: Filter): Sql<boolean> {
  return ofVersionBeforeSql(matchesSql(reader, filter))
}

/** Whether any version of the record up to `seq` meets the filter, under its ancestors as they were before `seq`. */
export function everMatchedSql(reader: DbContext, filter: Filter, seq: number): Sql<boolean> {
  return sql`exists (select 1 from (
      select fields, ${entityAtChangeSql} as entity from changes where changes.record = feed.num and changes.seq <= ${seq}
    ) as earlier where ${matchedThenSql(reader, filter, sql`${seq}`)})`
}

/** Whether a field of the filter has had another name or type since the change. */
export function precedesEditSql({ collection, filter }: Omit<FilterLevel, 'depth'>): Sql<boolean> {
  const fields = listLeaves(filter).flatMap((leaf) => ('field' in leaf ? [leaf.field.name] : []))
  if (fields.length === 0) return sql`false`
  return sql`(feed.seq <= (select coalesce(max(field_edits.seq), 0) from field_edits
    where field_edits.collection = ${collection} and field in (${sql.join(fields)})))`
}

/**
 * Whether what the record was before the change can no longer be tested: it was erased, a field of the filter
 * has since had another name or type, or its parent another id. A reader may hold it, so it must be told.
 */
export function untestableSql(level: FilterLevel): Sql<boolean> {
  const cases = [sql`fields = '{}'`, precedesEditSql(level)]
  if (listAncestorLevels(level).length > 0) cases.push(sql`former_id is not null`)
  return sql`(${sql.join(cases, sql` or `)})`
}
