import { sql } from 'kysely'
import type { QueryField } from '../../query/fields.ts'
import type { Selection } from '../../query/selection.ts'
import type { DbContext } from '../store.ts'
import { dialects, type Sql } from './dialect.ts'
import { getStorage, valueSql } from './field-sql.ts'
import { filterSql, liveSql } from './filter-sql.ts'
import { indexPredicateSql, planSelectionIndex } from './index-plan.ts'
import { byKeyColumns, keyColumnsSql, type OrderKey, orderSql } from './order.ts'
import { type ResultRow, select } from './rows.ts'

export function selectionSql({ engine }: DbContext, { collection, filter }: Omit<Selection, 'sort'>): Sql {
  return sql`${liveSql(collection.name)} and ${filterSql(dialects[engine], filter)}`
}

/** As `selectionSql`, and lets the database use the index that was made for this kind of query. */
export function indexedSelectionSql(reader: DbContext, selection: Selection): Sql {
  const predicate = indexPredicateSql(dialects[reader.engine], planSelectionIndex(selection))
  return sql`${selectionSql(reader, selection)} and ${predicate}`
}

/** The records that meet a condition, in an order, and only the first for each value of `distinct`. */
export interface Listing {
  /** Default: `records`, which any other source must join. */
  from?: Sql
  condition: Sql
  order: OrderKey[]
  distinct?: QueryField
}

/** A `with` clause for the table `kept`: the listing's records as `kept_num`, with keys and `carried` columns. */
export function keptSql(
  { engine }: DbContext,
  { from = sql`records`, condition, order, distinct }: Listing,
  carried: Sql[] = [],
): Sql {
  const columns = sql.join([sql`num as kept_num`, keyColumnsSql(order), ...carried])
  if (!distinct) return sql`with kept as materialized (select ${columns} from ${from} where ${condition})`
  const dialect = dialects[engine]
  const value = valueSql(dialect, distinct)
  const shared = getStorage(distinct) === 'text' ? dialect.ordered(value) : value
  return sql`with found as materialized (select ${columns}, ${shared} as shared from ${from} where ${condition}),
    kept as materialized (select * from (
      select *, row_number() over (partition by shared order by ${orderSql(byKeyColumns(order))}) as place from found
    ) as placed where place = 1 or shared is null)`
}

export async function countWhere(reader: DbContext, condition: Sql): Promise<number> {
  const [row] = await select<{ total: number }>(
    reader,
    sql`select count(*) as total from records where ${condition}`,
  )
  return row?.total ?? 0
}

export function countLiveRecords(reader: DbContext, collection: string): Promise<number> {
  return countWhere(reader, liveSql(collection))
}

/** Whether a collection has at least so many records. It counts no further. */
export async function hasLiveRecords(reader: DbContext, collection: string, count: number): Promise<boolean> {
  const last = sql`select 1 from records where ${liveSql(collection)} limit 1 offset ${count - 1}`
  return (await select(reader, last)).length > 0
}

/** The `num` or `id` of each selected record, or undefined where there are more than `most`. */
export async function selectKeys<Column extends 'num' | 'id'>(
  reader: DbContext,
  selection: Omit<Selection, 'sort'>,
  column: Column,
  max: number,
): Promise<ResultRow[Column][] | undefined> {
  const rows = await select(
    reader,
    sql`select ${sql.ref(column)} from records where ${selectionSql(reader, selection)} limit ${max + 1}`,
  )
  return rows.length > max ? undefined : rows.map((row) => row[column])
}

export function* splitNums(list: string, size: number): Generator<number[]> {
  for (const [page] of list.matchAll(new RegExp(`\\d+(?:,\\d+){0,${size - 1}}`, 'g')))
    yield page.split(',').map(Number)
}

/**
 * The `num` of each record of a listing, with commas between. One query finds and sorts them all, at about 8 bytes
 * each. So reading them needs no index and holds no connection, and one that moves meanwhile still comes once.
 */
export async function listNums(reader: DbContext, listing: Listing): Promise<string> {
  const { joinNumbers } = dialects[reader.engine]
  const { from = sql`records`, condition, order, distinct } = listing
  const [all] = await select<{ nums: string | null }>(
    reader,
    distinct
      ? sql`${keptSql(reader, listing)} select ${joinNumbers(sql`kept_num`, orderSql(byKeyColumns(order)))} as nums from kept`
      : sql`select ${joinNumbers(sql`num`, orderSql(order))} as nums from ${from} where ${condition}`,
  )
  return all?.nums ?? ''
}
