import { sql } from 'kysely'
import { CONVERTED_DECIMALS, type Rate } from '../../query/exchange-rates.ts'
import { type ENTITY_FIELD, ENTITY_PREFIX, type META_FIELDS, type QueryField } from '../../query/fields.ts'
import type { Conversion } from '../../query/money.ts'
import type { Scalar } from '../../template/format/common.ts'
import { isCurrencyCode } from '../../types/builtin/currency.ts'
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

/** The currency of a money field, for a query on the records that hold it. */
export function currencySql(dialect: Dialect, { currencies = {} }: QueryField): Sql {
  const cases = Object.entries(currencies).map(
    ([template, source]) =>
      sql`when ${sql.lit(template)} then ${isCurrencyCode(source) ? sql.lit(source) : dialect.read('text', source)}`,
  )
  return sql`(case template ${sql.join(cases, sql` `)} end)`
}

/** Lifts a product that is a half in decimal, but just under it in binary, so that it rounds as `applyRate` does. */
const HALF_UP = 1 + 1e-15
const SCALE = 10 ** CONVERTED_DECIMALS

/** Written once for each set of rates. Codes are three capitals, and so safe in SQL. */
const factorCases = new WeakMap<object, Sql>()

function convertedSql(dialect: Dialect, field: QueryField, { latest }: Conversion): Sql {
  const writeCase = ([code, { times, over }]: [string, Rate]): string =>
    `when '${code}' then cast(${times.eq(over) ? SCALE : times.times(SCALE).div(over).toNumber() * HALF_UP} as float8)`
  const cases = factorCases.get(latest) ?? sql.raw([...latest].map(writeCase).join(' '))
  factorCases.set(latest, cases)
  const factor = sql`(case ${currencySql(dialect, field)} ${cases} end)`
  return sql`(round(${dialect.read('number', field.name)} * ${factor}) / ${sql.lit(SCALE)})`
}

/** A field's value, with money as it is stored. */
export function storedSql(dialect: Dialect, field: QueryField): Sql {
  return onOwnerSql(field, (own) => valueSql(dialect, { ...own, conversion: undefined }))
}

export function valueSql(dialect: Dialect, field: QueryField): Sql {
  return onOwnerSql(field, (own) => {
    if (own.conversion) return convertedSql(dialect, own, own.conversion)
    if (own.currencyOf)
      return sql`(case when ${storedSql(dialect, own.currencyOf)} is not null
        then coalesce(${currencySql(dialect, own.currencyOf)}, '') end)`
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
