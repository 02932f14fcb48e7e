import { sql } from 'kysely'
import type { QueryField } from '../../query/fields.ts'
import type { Comparison, Condition, Filter, RelationFilter } from '../../query/filter.ts'
import { fold, KEY_CHARACTERS, truncateCodePoints } from '../../query/text/fold.ts'
import type { Scalar } from '../../template/format/common.ts'
import { fieldTypes } from '../../types/registry.ts'
import type { Dialect, Sql } from './dialect.ts'
import { findColumn, getStorage, storedSql, toSqlValue, valueSql } from './field-sql.ts'
import { type IndexPlan, indexPredicateSql, planRelationIndex } from './index-plan.ts'

export function andSql(conditions: Sql[]): Sql<boolean> {
  return conditions.length === 0 ? sql`true` : sql`(${sql.join(conditions, sql` and `)})`
}

/** The records that a collection holds now. A literal, since partial indexes name it. */
export function liveSql(collection: string): Sql<boolean> {
  return sql`collection = ${sql.lit(collection)} and removed_at is null`
}

/** Hides `collection` from the planner, where another index finds a few records faster than its own. */
export function checkCollectionSql(collection: string): Sql<boolean> {
  return sql`collection || '' = ${sql.lit(collection)}`
}

/** A field as an index holds it. PostgreSQL would refuse to store a record with a long text in an index. */
export function indexedSql(dialect: Dialect, field: QueryField): Sql {
  const value = storedSql(dialect, field)
  return fieldTypes[field.type].isText && !findColumn(field)
    ? sql`substr(${value}, 1, ${sql.lit(KEY_CHARACTERS)})`
    : value
}

function oneOfSql(dialect: Dialect, field: QueryField, value: Sql, choices: Scalar[]): Sql {
  const values = choices.map((choice) => toSqlValue(field, choice))
  if (values.length !== 1) return dialect.isOneOf(value, getStorage(field), values)
  return sql`${value} = ${values[0]}`
}

function equalitySql(dialect: Dialect, field: QueryField, choices: Scalar[]): Sql {
  if (field.conversion) return oneOfSql(dialect, field, valueSql(dialect, field), choices)
  const starts = choices.map((choice) =>
    typeof choice === 'string' && !findColumn(field) ? truncateCodePoints(choice, KEY_CHARACTERS) : choice,
  )
  const byIndex = oneOfSql(dialect, field, indexedSql(dialect, field), starts)
  if (choices.every((choice) => String(choice).length < KEY_CHARACTERS)) return byIndex
  return andSql([byIndex, oneOfSql(dialect, field, valueSql(dialect, field), choices)])
}

function comparisonSql(
  dialect: Dialect,
  field: QueryField,
  value: Sql,
  sign: Comparison,
  bound: Scalar,
): Sql {
  if (fieldTypes[field.type].isText)
    return sql`${dialect.fold(value)} ${sql.raw(sign)} ${fold(String(bound))}`
  return sql`${value} ${sql.raw(sign)} ${toSqlValue(field, bound)}`
}

function singleConditionSql(dialect: Dialect, condition: Condition): Sql {
  const { field } = condition
  const value = valueSql(dialect, field)
  if (condition.orUnconverted) {
    const test = singleConditionSql(dialect, { ...condition, orUnconverted: false })
    return sql`coalesce(${test}, ${storedSql(dialect, field)} is not null)`
  }
  switch (condition.kind) {
    case 'unconverted':
      return sql`${value} is null and ${storedSql(dialect, field)} is not null`
    case 'exists':
      return sql`${storedSql(dialect, field)} is ${sql.raw(condition.value ? 'not null' : 'null')}`
    case 'in':
      return equalitySql(dialect, field, condition.values)
    case 'ne':
      return sql`${value} <> ${toSqlValue(field, condition.value)}`
    case 'compare':
      return comparisonSql(dialect, field, value, condition.sign, condition.value)
  }
}

/**
 * The limit keeps it from being turned into a join. SQLite would then count an offset in joined rows, and PostgreSQL,
 * which has no statistics on fields, might read whole collections.
 */
function existsSql(clauses: Sql): Sql<boolean> {
  return sql`exists (select 1 ${clauses} limit 1 offset 0)`
}

function listConditionSql(dialect: Dialect, condition: Condition): Sql {
  const { field } = condition
  const { table, item } = dialect.items(getStorage(field), field.name)
  const some = (test: Sql): Sql => existsSql(sql`from ${table} where ${test}`)
  const filled = some(sql`${item} is not null`)
  switch (condition.kind) {
    case 'unconverted':
      return sql`false`
    case 'exists':
      return condition.value ? filled : sql`not ${filled}`
    case 'in':
      return some(oneOfSql(dialect, field, item, condition.values))
    case 'ne':
      return andSql([filled, sql`not ${some(oneOfSql(dialect, field, item, [condition.value]))}`])
    case 'compare':
      return some(comparisonSql(dialect, field, item, condition.sign, condition.value))
  }
}

/** The records that an index holds. */
export function indexScopeSql(dialect: Dialect, plan: IndexPlan): Sql {
  const { collection, role } = plan
  const scope = {
    own: () => liveSql(collection),
    // Until it has statistics, PostgreSQL would scan the index of live records for each parent if it saw `is null`.
    children: () => sql`${checkCollectionSql(collection)} and coalesce(removed_at, 0) = 0`,
    // A removed parent counts too: its children went with it, and the change feed reports them.
    parents: () => sql`collection = ${sql.lit(collection)}`,
  }
  return sql`${scope[role]()} and ${indexPredicateSql(dialect, plan)}`
}

/** The `from` and `where` of a subquery for the children, of the record under `alias`, that pass a filter. */
export function childrenSql(
  dialect: Dialect,
  { collection, filter }: Omit<RelationFilter, 'kind'>,
  alias: string,
): Sql {
  const childAlias = `${alias}_c`
  return sql`from records as ${sql.id(childAlias)} where parent_id = ${sql.id(alias, 'id')}
    and ${indexScopeSql(dialect, planRelationIndex({ kind: 'some', collection, filter }))} and ${nodeSql(dialect, filter, childAlias)}`
}

function nodeSql(dialect: Dialect, filter: Filter, alias: string): Sql<boolean> {
  if ('field' in filter)
    return andSql([(filter.field.list ? listConditionSql : singleConditionSql)(dialect, filter)])
  const partsSql = (parts: Filter[]): Sql[] => parts.map((part) => nodeSql(dialect, part, alias))
  switch (filter.kind) {
    case 'and':
      return andSql(partsSql(filter.parts))
    case 'or':
      return filter.parts.length === 0 ? sql`false` : sql`(${sql.join(partsSql(filter.parts), sql` or `)})`
    case 'parent': {
      const parentAlias = `${alias}_p`
      const condition = sql`${dialect.recordStopCheck} and ${indexScopeSql(dialect, planRelationIndex(filter))} and ${nodeSql(dialect, filter.filter, parentAlias)}`
      return andSql([dialect.hasParent(alias, parentAlias, condition)])
    }
    case 'some':
      return existsSql(childrenSql(dialect, filter, alias))
    case 'none':
      return sql`not ${existsSql(childrenSql(dialect, filter, alias))}`
  }
}

/** For a query on a table that is called `alias`, and has the columns of `records`. */
export function filterSql(dialect: Dialect, filter: Filter, alias = 'records'): Sql<boolean> {
  const stopCheck = alias === 'records' ? dialect.recordStopCheck : dialect.stopCheck
  return andSql([stopCheck, nodeSql(dialect, filter, alias)])
}
