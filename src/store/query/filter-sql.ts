import { sql } from 'kysely'
import { isText, type QueryField } from '../../query/fields.ts'
import { fold, KEY_CHARACTERS, truncateCodePoints } from '../../query/text/fold.ts'
import { COMPARISONS, type Condition, type Filter } from '../../query/where.ts'
import type { Scalar } from '../../template/format/common.ts'
import type { Dialect, Sql } from './dialect.ts'
import { getStorage, toSqlValue, valueSql } from './field-sql.ts'

export function andSql(conditions: Sql[]): Sql<boolean> {
  return conditions.length === 0 ? sql`true` : sql`(${sql.join(conditions, sql` and `)})`
}

/** The records that a collection holds now. A literal, since partial indexes name it. */
export function liveSql(collection: string): Sql<boolean> {
  return sql`collection = ${sql.lit(collection)} and removed_at is null`
}

/** Hides `collection` from the planner, where another index finds a few records faster than its own. */
export function checkCollectionSql(collection: string): Sql<boolean> {
  return sql`collection || '' = ${collection}`
}

/** A field as an index holds it. PostgreSQL would refuse to store a record with a long text in an index. */
export function indexedSql(dialect: Dialect, field: QueryField): Sql {
  const value = valueSql(dialect, field)
  return isText(field) && !field.column ? sql`substr(${value}, 1, ${sql.lit(KEY_CHARACTERS)})` : value
}

function oneOfSql(dialect: Dialect, field: QueryField, value: Sql, choices: Scalar[]): Sql {
  const values = choices.map((choice) => toSqlValue(field, choice))
  if (values.length !== 1) return dialect.isOneOf(value, getStorage(field), values)
  return sql`${value} = ${values[0]}`
}

function equalitySql(dialect: Dialect, field: QueryField, choices: Scalar[]): Sql {
  const starts = choices.map((choice) =>
    typeof choice === 'string' && !field.column ? truncateCodePoints(choice, KEY_CHARACTERS) : choice,
  )
  const byIndex = oneOfSql(dialect, field, indexedSql(dialect, field), starts)
  if (choices.every((choice) => String(choice).length < KEY_CHARACTERS)) return byIndex
  return andSql([byIndex, oneOfSql(dialect, field, valueSql(dialect, field), choices)])
}

function comparisonSql(dialect: Dialect, field: QueryField, value: Sql, sign: string, bound: Scalar): Sql {
  if (isText(field)) return sql`${dialect.fold(value)} ${sql.raw(sign)} ${fold(String(bound))}`
  return sql`${value} ${sql.raw(sign)} ${toSqlValue(field, bound)}`
}

function singleTestSql(dialect: Dialect, test: Condition): Sql {
  const { field } = test
  const value = valueSql(dialect, field)
  if (test.kind === 'exists') return test.value ? sql`${value} is not null` : sql`${value} is null`
  if (test.kind === 'in') return equalitySql(dialect, field, test.values)
  if (test.kind === 'ne') return sql`${value} <> ${toSqlValue(field, test.value)}`
  return comparisonSql(dialect, field, value, COMPARISONS[test.kind], test.value)
}

function listTestSql(dialect: Dialect, test: Condition): Sql {
  const { field } = test
  const { table, item } = dialect.items(getStorage(field), field.name)
  const some = (condition: Sql): Sql => sql`exists (select 1 from ${table} where ${condition})`
  const filled = some(sql`${item} is not null`)
  if (test.kind === 'exists') return test.value ? filled : sql`not ${filled}`
  if (test.kind === 'in') return some(oneOfSql(dialect, field, item, test.values))
  if (test.kind === 'ne')
    return andSql([filled, sql`not ${some(oneOfSql(dialect, field, item, [test.value]))}`])
  return some(comparisonSql(dialect, field, item, COMPARISONS[test.kind], test.value))
}

function conditionSql(dialect: Dialect, filter: Filter, alias: string): Sql<boolean> {
  if ('field' in filter) return andSql([(filter.field.list ? listTestSql : singleTestSql)(dialect, filter)])
  if (filter.kind === 'parent') {
    // A removed parent counts too: its children went with it, and the change feed tells of them.
    const parentAlias = `${alias}_p`
    const condition = sql`${dialect.recordStopCheck} and collection = ${filter.collection} and ${conditionSql(dialect, filter.filter, parentAlias)}`
    return andSql([dialect.hasParent(alias, parentAlias, condition)])
  }
  const parts = filter.parts.map((part) => conditionSql(dialect, part, alias))
  if (filter.kind === 'and') return andSql(parts)
  return parts.length === 0 ? sql`false` : sql`(${sql.join(parts, sql` or `)})`
}

/** For a query on a table that is called `alias`, and has the columns of `records`. */
export function filterSql(dialect: Dialect, filter: Filter, alias = 'records'): Sql<boolean> {
  const stopCheck = alias === 'records' ? dialect.recordStopCheck : dialect.stopCheck
  return andSql([stopCheck, conditionSql(dialect, filter, alias)])
}
