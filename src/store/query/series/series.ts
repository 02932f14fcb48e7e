import { sql } from 'kysely'
import { checkScalar, findFieldPath, findScalarField, type QueryField } from '../../../query/fields.ts'
import { describeValue, readDate, readText, rejectQuery } from '../../../query/input.ts'
import { resolveToday } from '../../../query/today.ts'
import { parseWhere } from '../../../query/where.ts'
import { fieldTypes } from '../../../types/registry.ts'
import { loadPrunedPoint } from '../../pruned.ts'
import type { Collection } from '../../shapes.ts'
import type { DbContext } from '../../store.ts'
import { dialects, type Sql } from '../dialect.ts'
import { currencySql, fromSqlValue, storedSql, valueSql } from '../field-sql.ts'
import { andSql, filterSql, liveSql } from '../filter-sql.ts'
import { findRecordNum } from '../history.ts'
import { BY_NUM } from '../order.ts'
import { select } from '../rows.ts'
import { listNums, splitNums } from '../selection.ts'
import { Interval, type SeriesAnswer, type SeriesRequest } from '../shapes.ts'
import { type GroupValue, SeriesAggregator } from './aggregator.ts'
import { createDayResolver, DAY_MS, toDayNumber } from './calendar.ts'
import { createHistoryAggregator, type TrackedRecord } from './history.ts'

const DATED_PAGE_SIZE = 5000
// Each brings its whole history along.
const HISTORY_PAGE_SIZE = 200

function readTimeZone(name: unknown): (instant: number) => number {
  const text = readText(name ?? 'UTC', 'timezone')
  try {
    return createDayResolver(text)
  } catch (error) {
    if (!(error instanceof RangeError)) throw error
    return rejectQuery('timezone', `must be a time zone such as Asia/Shanghai, not ${describeValue(text)}`)
  }
}

function parseSeries(
  request: SeriesRequest,
  collection: Collection,
  collections: readonly Collection[],
): {
  field: QueryField
  dateField?: QueryField
  groupBy?: QueryField
  interval: Interval
  aggregator: SeriesAggregator
} {
  const fieldAt = (path: 'field' | 'dateField'): QueryField =>
    findScalarField(collection, readText(request[path], path), path)
  const field = fieldAt('field')
  if (!fieldTypes[field.type].isNumeric)
    rejectQuery('field', `must be an integer or number field, and "${field.name}" is a ${field.type}`)

  const dateField = request.dateField ? fieldAt('dateField') : undefined
  if (dateField && !fieldTypes[dateField.type].hasDate)
    rejectQuery(
      'dateField',
      `must be a date or datetime field, and "${dateField.name}" is a ${dateField.type}`,
    )
  if (dateField && request.record) rejectQuery('record', 'reads history, and so cannot go with `dateField`')
  if (!dateField && collection.fields.some(({ name, track }) => name === field.name && !track))
    rejectQuery('field', `"${field.name}" is not tracked, so it has no history. Give a \`dateField\``)

  const interval = request.interval ?? 'day'
  if (!Interval.enum.includes(interval))
    rejectQuery('interval', `must be day, week or month, not ${describeValue(interval)}`)
  const readDay = (path: 'from' | 'to'): number =>
    toDayNumber(readDate(resolveToday(request[path], String(request.timezone ?? 'UTC')), path))
  const from = request.from ? readDay('from') : -Infinity
  const to = request.to ? readDay('to') : Infinity
  if (from > to) rejectQuery('to', 'is before `from`')
  const groupBy = request.groupBy
    ? checkScalar(
        findFieldPath(collection, collections, readText(request.groupBy, 'groupBy'), 'groupBy'),
        'groupBy',
      )
    : undefined
  return {
    field,
    dateField,
    groupBy,
    interval,
    aggregator: new SeriesAggregator(interval, from, to, field.conversion),
  }
}

/** If `q` has words, `found` lists the records that have them, as `listNums` does. */
export async function readSeries(
  reader: DbContext,
  request: SeriesRequest,
  collection: Collection,
  collections: readonly Collection[],
  found?: string,
): Promise<SeriesAnswer> {
  const toDay = readTimeZone(request.timezone)
  const { field, dateField, groupBy, interval, aggregator } = parseSeries(request, collection, collections)
  const dialect = dialects[reader.engine]
  const filter = filterSql(dialect, parseWhere(request.where, collection, collections))
  // The aggregator converts money, by the rate of each value's day.
  const amount = sql`${storedSql(dialect, field)} as value, ${field.currencies ? currencySql(dialect, field) : sql`null`} as currency`

  const wanted = found === undefined ? undefined : new Set(found.split(',').map(Number))

  async function* readPages<Row>(
    columns: Sql,
    conditions: Sql[],
    size: number,
  ): AsyncGenerator<(Row & { group: GroupValue })[]> {
    const all = await listNums(reader, { condition: andSql([...conditions, filter]), order: [BY_NUM] })
    for (const page of splitNums(all, size)) {
      const nums = wanted ? page.filter((num) => wanted.has(num)) : page
      if (nums.length === 0) continue
      const rows = await select<Row & { group: GroupValue }>(
        reader,
        sql`select num, ${columns}, ${groupBy ? valueSql(dialect, groupBy) : sql`null`} as "group" from records
          where ${reader.isIn('num', nums)} order by num`,
      )
      for (const row of rows)
        if (groupBy && row.group !== null) row.group = fromSqlValue(groupBy, row.group as string)
      yield rows
    }
  }

  const prunedAt = dateField ? 0 : (await loadPrunedPoint(reader)).at
  if (dateField) {
    const columns = sql`${amount}, ${valueSql(dialect, dateField)} as date`
    type Dated = { value: number | null; currency: string | null; date: string | number | null }
    for await (const rows of readPages<Dated>(columns, [liveSql(collection.name)], DATED_PAGE_SIZE)) {
      for (const { group, value, currency, date } of rows) {
        const at = new Date(date ?? Number.NaN).getTime()
        if (value === null || Number.isNaN(at)) continue
        aggregator.add(
          group,
          fieldTypes[dateField.type].hasTime ? toDay(at) : at / DAY_MS,
          at,
          value,
          currency,
        )
      }
    }
  } else {
    const conditions: Sql[] = [sql`collection = ${collection.name}`]
    if (request.record)
      conditions.push(
        sql`num = ${await findRecordNum(reader, collection, readText(request.record, 'record'))}`,
      )
    const readHistories = createHistoryAggregator(reader, collection, amount, toDay, aggregator, prunedAt)
    for await (const records of readPages<TrackedRecord>(
      sql`template, last_seen`,
      conditions,
      HISTORY_PAGE_SIZE,
    ))
      await readHistories(records)
    // Pruning may have taken versions from under this read.
    if ((await loadPrunedPoint(reader)).at > prunedAt)
      return readSeries(reader, request, collection, collections, found)
  }
  const report = field.conversion && {
    unconverted: aggregator.unconverted,
    ratesDate: field.conversion.ratesDate,
  }
  return {
    field: field.name,
    interval,
    ...report,
    ...(prunedAt > 0 && { prunedUntil: new Date(prunedAt).toISOString() }),
    series: aggregator.series(),
  }
}
