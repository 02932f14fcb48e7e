import { sql } from 'kysely'
import { type ENTITY_FIELD, ENTITY_PREFIX, type META_FIELDS, type QueryField } from '../../query/fields.ts'
import type { SortField } from '../../query/sort.ts'
import type { Scalar } from '../../template/format/common.ts'
import { fieldTypes } from '../../types/registry.ts'
import type { RecordRow } from '../tables.ts'
import type { Dialect, Sql, SqlStorage } from './dialect.ts'

const META_COLUMNS = new Map<string, keyof RecordRow>(
  Object.entries({
    _id: 'id',
    _parent: 'parent_id',
    _entity: 'entity',
    '_meta.url': 'url',
    '_meta.template': 'template',
    '_meta.firstSeen': 'first_seen',
    '_meta.lastSeen': 'last_seen',
  } satisfies Record<((typeof META_FIELDS)[number] | typeof ENTITY_FIELD)['name'], keyof RecordRow>),
)

/** The column that holds a field, unless it is in the record's JSON. */
export function findColumn({ name }: QueryField): keyof RecordRow | undefined {
  return META_COLUMNS.get(name)
}

function isMilliseconds(field: QueryField): boolean {
  return findColumn(field) !== undefined && fieldTypes[field.type].isInstant
}

export function getStorage(field: QueryField): SqlStorage {
  const { storage } = fieldTypes[field.type]
  if (isMilliseconds(field)) return 'number'
  return storage === 'point' ? 'text' : storage
}

export function valueSql(dialect: Dialect, field: QueryField): Sql {
  const column = findColumn(field)
  if (column === 'entity') return sql`(${sql.lit(ENTITY_PREFIX)} || cast(coalesce(entity, num) as text))`
  return column ? sql.ref(column) : dialect.read(getStorage(field), field.name)
}

export function toSqlValue(field: QueryField, value: Scalar): string | number {
  if (isMilliseconds(field)) return Date.parse(value as string)
  return typeof value === 'boolean' ? Number(value) : value
}

export function fromSqlValue(field: QueryField, value: string | number): Scalar {
  if (isMilliseconds(field)) return new Date(value).toISOString()
  return fieldTypes[field.type].isBoolean ? Boolean(value) : value
}

/** One step of an order. It is never null, so that an index can seek to any position in it. */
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
  const key = fieldTypes[field.type].isText ? dialect.textKey(value) : value
  // Keys of text start with a `k`, and dates and times with a digit.
  const last = sql.lit(descending ? '' : 'z')
  return { value: dialect.ordered(sql`coalesce(${key}, ${last})`), storage: 'text', descending }
}

export function orderSql(keys: OrderKey[]): Sql {
  return sql.join(keys.map(({ value, descending }) => (descending ? sql`${value} desc` : value)))
}
