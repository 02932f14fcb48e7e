import { sql } from 'kysely'
import { isNumeric, isText, type QueryField } from '../../query/fields.ts'
import type { SortField } from '../../query/sort.ts'
import type { Scalar } from '../../template/format/common.ts'
import type { Dialect, Sql, SqlStorage } from './dialect.ts'

function isMilliseconds(field: QueryField): boolean {
  return field.column !== undefined && field.type === 'datetime'
}

export function getStorage(field: QueryField): SqlStorage {
  if (isNumeric(field) || isMilliseconds(field)) return 'number'
  return field.type === 'boolean' ? 'boolean' : 'text'
}

export function valueSql(dialect: Dialect, field: QueryField): Sql {
  return field.column ? sql.ref(field.column) : dialect.read(getStorage(field), field.name)
}

export function toSqlValue(field: QueryField, value: Scalar): string | number {
  if (isMilliseconds(field)) return Date.parse(value as string)
  return typeof value === 'boolean' ? Number(value) : value
}

export function fromSqlValue(field: QueryField, value: string | number): Scalar {
  if (isMilliseconds(field)) return new Date(value).toISOString()
  return field.type === 'boolean' ? Boolean(value) : value
}

/** One step of an order. It is never null, so that an index can seek to any place in it. */
export interface OrderKey {
  value: Sql
  storage: 'number' | 'text'
  descending: boolean
}

export const BY_NUM: OrderKey = { value: sql.ref('num'), storage: 'number', descending: false }

export function toOrderKey(dialect: Dialect, { field, descending }: SortField): OrderKey {
  const value = valueSql(dialect, field)
  if (getStorage(field) !== 'text') {
    const last = descending ? sql`-${dialect.infinity}` : dialect.infinity
    return { value: sql`coalesce(${value}, ${last})`, storage: 'number', descending }
  }
  const key = isText(field) ? dialect.textKey(value) : value
  // Keys of text start with a `k`, and dates and times with a digit.
  const last = sql.lit(descending ? '' : 'z')
  return { value: dialect.ordered(sql`coalesce(${key}, ${last})`), storage: 'text', descending }
}

export function orderSql(keys: OrderKey[]): Sql {
  return sql.join(keys.map(({ value, descending }) => (descending ? sql`${value} desc` : value)))
}
