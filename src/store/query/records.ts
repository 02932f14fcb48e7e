import { hash } from 'node:crypto'
import { chunk } from 'es-toolkit'
import { sql } from 'kysely'
import { GleaneryError } from '../../errors.ts'
import { getOwnField, type QueryCollection } from '../../query/fields.ts'
import type { Include } from '../../query/include.ts'
import { readText, rejectQuery } from '../../query/input.ts'
import { MAX_PAGE_BYTES } from '../../query/limits.ts'
import { hasComputedOrder, type Selection } from '../../query/selection.ts'
import { mapInTurns, RECORDS_PER_TURN, waitForTurn } from '../../threads/event-loop-turns.ts'
import type { PublicRecord } from '../shapes.ts'
import type { DbContext, QueryContext } from '../store.ts'
import { dialects, type Sql } from './dialect.ts'
import { valueSql } from './field-sql.ts'
import { andSql } from './filter-sql.ts'
import { embedIncludes } from './include.ts'
import { buildOrder, byKeyColumns, keyColumnsSql, type OrderKey, orderSql } from './order.ts'
import { type ResultRow, rowColumns, rowsByNumsWithin, select, toRecord } from './rows.ts'
import { countWhere, indexedSelectionSql, keptSql, listNums, selectionSql, splitNums } from './selection.ts'

const EXPORT_PAGE_SIZE = 1000

/** A record's position in an order: its value for each key. */
type CursorPosition = (string | number)[]

function hashSort({ collection, sort }: Selection): string {
  const order = sort.map(({ field, descending, children }) => [
    children ? `${children.collection}.${field.name}` : field.name,
    field.type,
    descending,
    ...[getOwnField(field).conversion ?? []].flat(),
  ])
  return hash('md5', JSON.stringify([collection.name, order])).slice(0, 8)
}

function writeCursor(selection: Selection, position: CursorPosition): string {
  // As text, since JSON has no infinity, which stands for a null.
  return Buffer.from([hashSort(selection), ...position].join('\0')).toString('base64url')
}

function readCursor(selection: Selection, keys: OrderKey[], cursor: unknown): CursorPosition {
  const [stamp, ...values] = Buffer.from(readText(cursor, 'cursor'), 'base64url').toString().split('\0')
  const position = values.map((value, index) => (keys[index]?.storage === 'number' ? Number(value) : value))
  const isComplete =
    position.length === keys.length && Number.isSafeInteger(position.at(-1)) && !position.includes(Number.NaN)
  if (stamp !== hashSort(selection) || !isComplete)
    rejectQuery('cursor', 'is not the `next` of a query with this sort')
  return position
}

/**
 * What follows a position, as ranges that an index can each seek to: its ties on every key but the last, then
 * those on one key fewer, and so on. A single condition would read through all earlier ties.
 */
function rangesAfter(keys: OrderKey[], position?: CursorPosition): { condition: Sql; order: OrderKey[] }[] {
  if (!position) return [{ condition: sql`true`, order: keys }]
  return keys
    .map(({ value, descending }, index) => {
      const ties = keys.slice(0, index).map((key, tied) => sql`${key.value} = ${position[tied]}`)
      const beyond = sql`${value} ${descending ? sql`<` : sql`>`} ${position[index]}`
      return { condition: andSql([...ties, beyond]), order: keys.slice(index) }
    })
    .reverse()
}

export async function countSelected(reader: DbContext, selection: Selection): Promise<number> {
  const condition = indexedSelectionSql(reader, selection)
  if (!selection.distinct) return countWhere(reader, condition)
  const [row] = await select<{ total: number }>(
    reader,
    sql`with found as materialized (
        select ${valueSql(dialects[reader.engine], selection.distinct)} as shared from records where ${condition})
      select count(distinct shared) + count(*) - count(shared) as total from found`,
  )
  return row?.total ?? 0
}

/** The queries that give the records after a position, one after another. Each takes how many it may give. */
function buildPageQueries(
  reader: DbContext,
  selection: Selection,
  keys: OrderKey[],
  position: CursorPosition | undefined,
): ((limit: number) => Sql)[] {
  const selected = indexedSelectionSql(reader, selection)
  if (!hasComputedOrder(selection)) {
    return rangesAfter(keys, position).map(
      ({ condition, order }) =>
        (limit) =>
          sql`select ${rowColumns}, ${keyColumnsSql(keys)} from records
          where ${selected} and ${condition} order by ${orderSql(order)} limit ${limit}`,
    )
  }
  const order = byKeyColumns(keys)
  const after = sql.join(
    rangesAfter(order, position).map(({ condition }) => condition),
    sql` or `,
  )
  return [
    (limit) => sql`${keptSql(reader, { condition: selected, order: keys, distinct: selection.distinct })}
      select ${rowColumns}, ${keyColumnsSql(order)}
      from (select * from kept where ${after} order by ${orderSql(order)} limit ${limit}) as page cross join records
      where num = kept_num order by ${orderSql(order)}`,
  ]
}

export async function readPage(
  reader: QueryContext,
  selection: Selection,
  limit: number,
  cursor: unknown,
): Promise<{ records: PublicRecord[]; next: string | null }> {
  const keys = buildOrder(reader, selection.sort)
  const queries = buildPageQueries(
    reader,
    selection,
    keys,
    cursor ? readCursor(selection, keys, cursor) : undefined,
  )

  const rows: (ResultRow & Record<`key${number}`, CursorPosition[number]>)[] = []
  let bytes = 0
  let hasMore = false
  for (const query of queries) {
    const read = await reader.selectWithin<(typeof rows)[number]>(
      query(limit + 1 - rows.length),
      MAX_PAGE_BYTES - bytes,
    )
    rows.push(...read.rows)
    for (const { fields } of read.rows) bytes += fields.length
    hasMore = read.isCut || rows.length > limit
    if (hasMore) break
  }
  const page = rows.slice(0, limit)
  const last = hasMore ? page.at(-1) : undefined
  const position = last && keys.map((_, index) => last[`key${index}`] as CursorPosition[number])
  return {
    records: await mapInTurns(page, (row) => toRecord(row, selection.collection)),
    next: position ? writeCursor(selection, position) : null,
  }
}

/** Runs one step of long work with a reader of its own, and so with its own turn and deadline. */
export type RunStep = <Result>(work: (reader: QueryContext) => Promise<Result>) => Promise<Result>

/** The `num` of each selected record in order, with commas between. */
export function listSelected(reader: DbContext, selection: Selection): Promise<string> {
  const { sort, distinct } = selection
  return listNums(reader, {
    condition: selectionSql(reader, selection),
    order: buildOrder(reader, sort),
    distinct,
  })
}

/** In halves, where the related records of all would be too large for one read. */
async function* embedInParts(
  runStep: RunStep,
  records: PublicRecord[],
  includes: Include[],
): AsyncGenerator<PublicRecord[]> {
  // Copies, so that what was read for a part can be collected once it is written.
  const copies = records.map((record) => ({ ...record }))
  try {
    await runStep((reader) => embedIncludes(reader, copies, includes))
  } catch (error) {
    if (records.length === 1 || !(error instanceof GleaneryError && error.code === 'too_large')) throw error
    copies.length = 0
    for (const half of chunk(records, Math.ceil(records.length / 2)))
      yield* embedInParts(runStep, half, includes)
    return
  }
  yield copies
}

/** The records whose `num`s are listed in `all`, in that order. */
export async function* readAllPages(
  runStep: RunStep,
  collection: QueryCollection,
  all: string,
  includes: Include[],
): AsyncGenerator<PublicRecord[]> {
  // The size of records is not known until they are read, so the size of a page follows those that came before.
  let size = EXPORT_PAGE_SIZE
  for (const batch of splitNums(all, EXPORT_PAGE_SIZE)) {
    while (batch.length > 0) {
      const nums = batch.slice(0, size)
      const { rows, isCut, bytes } = await runStep((reader) => rowsByNumsWithin(reader, nums, MAX_PAGE_BYTES))
      if (rows.size > 0)
        size = Math.min(2 * size, EXPORT_PAGE_SIZE, Math.ceil((rows.size * MAX_PAGE_BYTES) / 2 / bytes))
      if (isCut) {
        size = Math.min(size, rows.size)
        continue
      }
      batch.splice(0, nums.length)
      const found = nums.flatMap((num) => rows.get(num) ?? [])
      while (found.length > 0) {
        await waitForTurn()
        const records = found.splice(0, RECORDS_PER_TURN).map((row) => toRecord(row, collection))
        if (includes.length === 0) yield records
        else yield* embedInParts(runStep, records, includes)
      }
    }
  }
}
