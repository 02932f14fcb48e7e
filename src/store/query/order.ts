import { sql } from 'kysely'
import type { SortField } from '../../query/sort.ts'
import { fieldTypes } from '../../types/registry.ts'
import type { DbContext } from '../store.ts'
import { type Dialect, dialects, type Sql } from './dialect.ts'
import { getStorage, onOwnerSql, valueSql } from './field-sql.ts'
import { childrenSql } from './filter-sql.ts'

/** One step of an order. It is never null, so that an index can seek to any position in it. */
export interface OrderKey {
  value: Sql
  storage: 'number' | 'text'
  descending: boolean
}

export const BY_NUM: OrderKey = { value: sql.ref('num'), storage: 'number', descending: false }

function toOrderKey(dialect: Dialect, { field, descending, children }: SortField): OrderKey {
  const isNumber = getStorage(field) !== 'text'
  let key = onOwnerSql(field, (own) => {
    const value = valueSql(dialect, own)
    return fieldTypes[own.type].isText ? dialect.textKey(value) : value
  })
  if (children) {
    const first = sql`${sql.raw(descending ? 'max' : 'min')}(${isNumber ? key : dialect.ordered(key)})`
    key = sql`(select ${first} ${childrenSql(dialect, children, 'records')})`
  }
  if (isNumber) {
    const last = descending ? sql`-${dialect.infinity}` : dialect.infinity
    return { value: sql`coalesce(${key}, ${last})`, storage: 'number', descending }
  }
  // Keys of text start with a `k`, and dates and times with a digit.
  const last = sql.lit(descending ? '' : 'z')
  return { value: dialect.ordered(sql`coalesce(${key}, ${last})`), storage: 'text', descending }
}

/** `between` goes after the sort's own fields, and before the order of first sight that settles ties. */
export function buildOrder({ engine }: DbContext, sort: SortField[], between: OrderKey[] = []): OrderKey[] {
  return [...sort.map((field) => toOrderKey(dialects[engine], field)), ...between, BY_NUM]
}

export function orderSql(keys: OrderKey[]): Sql {
  return sql.join(keys.map(({ value, descending }) => (descending ? sql`${value} desc` : value)))
}

/** The keys as the columns `key0`, `key1` and so on. */
export function keyColumnsSql(keys: OrderKey[]): Sql {
  return sql.join(keys.map(({ value }, index) => sql`${value} as ${sql.id(`key${index}`)}`))
}

/** The same order, for a query on those columns. */
export function byKeyColumns(keys: OrderKey[]): OrderKey[] {
  return keys.map((key, index) => ({ ...key, value: sql.id(`key${index}`) }))
}
