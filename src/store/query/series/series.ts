import { sql } from 'kysely'
import type { Collection } from '../../shapes.ts'
import type { Reader } from '../../store.ts'
import { dialects, type Sql } from '../dialect.ts'
import { BY_NUM, fromSqlValue, valueSql } from '../field-sql.ts'
import { isNumeric, type QueryField, singleFieldOf } from '../fields.ts'
import { allSql, filterSql, liveSql } from '../filter-sql.ts'
import { findNum } from '../history.ts'
import { readDay, readText, refuse, shown } from '../input.ts'
import { select } from '../rows.ts'
import { listNums } from '../selection.ts'
import { Interval, type SeriesAnswer, type SeriesRequest } from '../shapes.ts'
import { parseWhere } from '../where.ts'
import { DAY_MS, dayOfDate, daysIn } from './calendar.ts'
import { historyReader, type Subject } from './history.ts'
import { type Group, Tally } from './tally.ts'

const DATED_PAGE_SIZE = 5000
// Each brings its whole history along.
const HISTORY_PAGE_SIZE = 200

function readTimeZone(name: unknown): (instant: number) => number {
  const text = readText(name ?? 'UTC', 'timezone')
  try {
    return daysIn(text)
  } catch (error) {
    if (!(error instanceof RangeError)) throw error
    return refuse('timezone', `must be a time zone such as Asia/Shanghai, not ${shown(text)}`)
  }
}

function parseSeries(
  request: SeriesRequest,
  collection: Collection,
): {
  field: QueryField
  dateField?: QueryField
  groupBy?: QueryField
  interval: Interval
  tally: Tally
} {
  const fieldAt = (path: 'field' | 'dateField' | 'groupBy'): QueryField =>
    singleFieldOf(collection, readText(request[path], path), path)
  const field = fieldAt('field')
  if (!isNumeric(field))
    refuse('field', `must be an integer or number field, and "${field.name}" is a ${field.type}`)

  const dateField = request.dateField ? fieldAt('dateField') : undefined
  if (dateField && dateField.type !== 'date' && dateField.type !== 'datetime')
    refuse('dateField', `must be a date or datetime field, and "${dateField.name}" is a ${dateField.type}`)
  if (dateField && request.record) refuse('record', 'reads history, and so cannot go with `dateField`')
  if (!dateField && collection.fields.some(({ name, track }) => name === field.name && !track))
    refuse('field', `"${field.name}" is not tracked, so it has no history. Give a \`dateField\``)

  const interval = request.interval ?? 'day'
  if (!Interval.enum.includes(interval))
    refuse('interval', `must be day, week or month, not ${shown(interval)}`)
  const from = request.from ? dayOfDate(readDay(request.from, 'from')) : -Infinity
  const to = request.to ? dayOfDate(readDay(request.to, 'to')) : Infinity
  if (from > to) refuse('to', 'is before `from`')
  const groupBy = request.groupBy ? fieldAt('groupBy') : undefined
  return { field, dateField, groupBy, interval, tally: new Tally(interval, from, to) }
}

export async function readSeries(
  reader: Reader,
  request: SeriesRequest,
  collection: Collection,
  collections: readonly Collection[],
): Promise<SeriesAnswer> {
  const { field, dateField, groupBy, interval, tally } = parseSeries(request, collection)
  const dialect = dialects[reader.engine]
  const dayOf = readTimeZone(request.timezone)
  const filter = filterSql(dialect, parseWhere(request.where, collection, collections))
  const value = valueSql(dialect, field)

  async function* pagesOf<Row>(
    columns: Sql,
    conditions: Sql[],
    size: number,
  ): AsyncGenerator<(Row & { group: Group })[]> {
    for (const nums of await listNums(reader, allSql([...conditions, filter]), [BY_NUM], size)) {
      const rows = await select<Row & { group: Group }>(
        reader,
        sql`select num, ${columns}, ${groupBy ? valueSql(dialect, groupBy) : sql`null`} as "group" from records
          where ${reader.isIn('num', nums)} order by num`,
      )
      for (const row of rows)
        if (groupBy && row.group !== null) row.group = fromSqlValue(groupBy, row.group as string)
      yield rows
    }
  }

  if (dateField) {
    const columns = sql`${value} as value, ${valueSql(dialect, dateField)} as date`
    type Dated = { value: number | null; date: string | number | null }
    for await (const rows of pagesOf<Dated>(columns, [liveSql(collection.name)], DATED_PAGE_SIZE)) {
      for (const { group, value, date } of rows) {
        const at = new Date(date ?? Number.NaN).getTime()
        if (value === null || Number.isNaN(at)) continue
        tally.add(group, dateField.type === 'date' ? at / DAY_MS : dayOf(at), at, value)
      }
    }
  } else {
    const conditions: Sql[] = [sql`collection = ${collection.name}`]
    if (request.record)
      conditions.push(
        sql`num = ${await findNum(reader, collection.name, readText(request.record, 'record'))}`,
      )
    const readHistories = historyReader(reader, value, dayOf, tally)
    for await (const subjects of pagesOf<Subject>(sql`template, last_seen`, conditions, HISTORY_PAGE_SIZE))
      await readHistories(subjects)
  }
  return { field: field.name, interval, series: tally.series() }
}
