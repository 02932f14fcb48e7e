import { sql } from 'kysely'
import { type ENTITY_FIELD, ENTITY_PREFIX, type META_FIELDS, type QueryField } from '../../query/fields.ts'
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
export function findColumn({ name, ofParent }: QueryField): keyof RecordRow | undefined {
  return ofParent ? findColumn(ofParent) : META_COLUMNS.get(name)
}

function isMilliseconds(field: QueryField): boolean {
  return findColumn(field) !== undefined && fieldTypes[field.type].isInstant
}

export function getStorage(field: QueryField): SqlStorage {
  const { storage } = fieldTypes[field.type]
  if (isMilliseconds(field)) return 'number'
  return storage === 'point' ? 'text' : storage
}

/** Evaluates an expression on the record that holds a field: the one under `alias`, or an ancestor of it. */
export function onOwnerSql(field: QueryField, read: (own: QueryField) => Sql, alias = 'records'): Sql {
  if (!field.ofParent) return read(field)
  const parentAlias = `${alias}_p`
  return sql`(select ${onOwnerSql(field.ofParent, read, parentAlias)} from records as ${sql.id(parentAlias)}
    where id = ${sql.id(alias, 'parent_id')})`
}

export function valueSql(dialect: Dialect, field: QueryField): Sql {
  return onOwnerSql(field, (own) => {
    const column = findColumn(own)
    if (column === 'entity') return sql`(${sql.lit(ENTITY_PREFIX)} || cast(coalesce(entity, num) as text))`
    return column ? sql.ref(column) : dialect.read(getStorage(own), own.name)
  })
}

export function toSqlValue(field: QueryField, value: Scalar): string | number {
  if (isMilliseconds(field)) return Date.parse(value as string)
  return typeof value === 'boolean' ? Number(value) : value
}

export function fromSqlValue(field: QueryField, value: string | number): Scalar {
  if (isMilliseconds(field)) return new Date(value).toISOString()
  return fieldTypes[field.type].isBoolean ? Boolean(value) : value
}
