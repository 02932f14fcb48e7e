import { sql } from 'kysely'
import type { Facet } from '../../query/facets.ts'
import { getOwnField, type QueryField } from '../../query/fields.ts'
import { MAX_FACET_VALUES } from '../../query/limits.ts'
import { fieldTypes } from '../../types/registry.ts'
import type { Dialect, Sql } from './dialect.ts'
import { fromSqlValue, getStorage, onOwnerSql, valueSql } from './field-sql.ts'

export interface FacetCounts {
  field: QueryField
  counts: [value: string, count: number][]
  range?: { min: number; max: number }
}

/** The same columns for every type of field, so that one statement can count several. */
export interface FacetRow {
  text: string | null
  number: number | null
  count: number
  min: number | null
  max: number
}

/** A query for a field's `value` in each record that meets a condition; for a list, for each different item. */
export function facetValuesSql(dialect: Dialect, field: QueryField, condition: Sql): Sql {
  if (!field.list) return sql`select ${valueSql(dialect, field)} as value from records where ${condition}`
  const { table, item } = dialect.items(getStorage(field), getOwnField(field).name)
  const lists = sql`select num, ${onOwnerSql(field, () => sql`fields`)} as fields from records where ${condition}`
  return sql`select distinct num, ${item} as value from (${lists}) as lists, ${table}`
}

export const NO_NUMBER: Sql = sql`cast(null as float8)`

/** A query for the `FacetRow`s of the commonest of these values. */
export function countValuesSql(dialect: Dialect, field: Facet, values: Sql): Sql {
  const [text, number] =
    getStorage(field) === 'text'
      ? [sql`value`, NO_NUMBER]
      : [sql`cast(null as text)`, sql`cast(value as float8)`]
  const bound = (name: 'min' | 'max'): Sql =>
    sql`${fieldTypes[field.type].isNumeric ? sql`${sql.raw(name)}(value) over ()` : NO_NUMBER} as ${sql.id(name)}`
  // On an aggregate, as either database would otherwise test each record rather than each value.
  const isWanted = field.valueTerms
    ? dialect.matchesAll(sql`min(counted.value)`, [[field.valueTerms]])
    : sql`true`
  return sql`select ${text} as text, ${number} as number, count(*) as count, ${bound('min')}, ${bound('max')}
    from (${values}) as counted where value is not null
    group by value having ${isWanted} order by 3 desc, value limit ${MAX_FACET_VALUES}`
}

export function toFacetCounts(field: QueryField, rows: FacetRow[]): FacetCounts {
  const [first] = rows
  return {
    field,
    counts: rows.map(({ text, number, count }) => [
      String(fromSqlValue(field, text ?? (number as number))),
      count,
    ]),
    range: first?.min == null ? undefined : { min: first.min, max: first.max },
  }
}
