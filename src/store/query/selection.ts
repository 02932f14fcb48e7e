import { sql } from 'kysely'
import type { Selection } from '../../query/selection.ts'
import type { SortField } from '../../query/sort.ts'
import type { DbContext } from '../store.ts'
import { dialects, type Sql } from './dialect.ts'
import { BY_NUM, type OrderKey, orderSql, toOrderKey } from './field-sql.ts'
import { filterSql, liveSql } from './filter-sql.ts'
import { type ResultRow, select } from './rows.ts'

export function selectionSql({ engine }: DbContext, { collection, filter }: Omit<Selection, 'sort'>): Sql {
  return sql`${liveSql(collection.name)} and ${filterSql(dialects[engine], filter)}`
}

/** `between` goes after the sort's own fields, and before the order of first sight that settles ties. */
export function buildOrder({ engine }: DbContext, sort: SortField[], between: OrderKey[] = []): OrderKey[] {
  return [...sort.map((field) => toOrderKey(dialects[engine], field)), ...between, BY_NUM]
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

function* splitNums(list: string, size: number): Generator<number[]> {
  for (const [page] of list.matchAll(new RegExp(`\\d+(?:,\\d+){0,${size - 1}}`, 'g')))
    yield page.split(',').map(Number)
}

/**
 * The `num` of each record that meets a condition, in pages. One query finds and sorts them all, at about 8 bytes
 * each. So reading them needs no index and holds no connection, and one that moves meanwhile still comes once.
 */
export async function listNums(
  reader: DbContext,
  condition: Sql,
  order: OrderKey[],
  size: number,
): Promise<Iterable<number[]>> {
  const list = dialects[reader.engine].joinNumbers(sql`num`, orderSql(order))
  const [all] = await select<{ nums: string | null }>(
    reader,
    sql`select ${list} as nums from records where ${condition}`,
  )
  return splitNums(all?.nums ?? '', size)
}
