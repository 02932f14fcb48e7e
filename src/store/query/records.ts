import { hash } from 'node:crypto'
import { sql } from 'kysely'
import { readText, rejectQuery } from '../../query/input.ts'
import { MAX_PAGE_BYTES } from '../../query/limits.ts'
import type { Selection } from '../../query/selection.ts'
import { mapInTurns, RECORDS_PER_TURN, waitForTurn } from '../../threads/event-loop-turns.ts'
import type { PublicRecord } from '../shapes.ts'
import type { DbContext, QueryContext } from '../store.ts'
import type { Sql } from './dialect.ts'
import { type OrderKey, orderSql } from './field-sql.ts'
import { andSql } from './filter-sql.ts'
import { type ResultRow, rowColumns, rowsByNumsWithin, toRecord } from './rows.ts'
import { buildOrder, countWhere, listNums, selectionSql } from './selection.ts'
import { indexPredicateSql } from './sort-indexes.ts'

const EXPORT_PAGE_SIZE = 1000

/** A record's position in an order: its value for each key. */
type CursorPosition = (string | number)[]

function hashSort({ collection, sort }: Selection): string {
  const order = sort.map(({ field, descending }) => [field.name, field.type, descending])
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
function rangesAfter(keys: OrderKey[], position: CursorPosition): { condition: Sql; order: OrderKey[] }[] {
  return keys
    .map(({ value, descending }, index) => {
      const ties = keys.slice(0, index).map((key, tied) => sql`${key.value} = ${position[tied]}`)
      const beyond = sql`${value} ${descending ? sql`<` : sql`>`} ${position[index]}`
      return { condition: andSql([...ties, beyond]), order: keys.slice(index) }
    })
    .reverse()
}

function indexedSelectionSql(reader: DbContext, selection: Selection): Sql {
  return sql`${selectionSql(reader, selection)} and ${indexPredicateSql(reader, selection)}`
}

export function countSelected(reader: DbContext, selection: Selection): Promise<number> {
  return countWhere(reader, indexedSelectionSql(reader, selection))
}

export async function readPage(
  reader: QueryContext,
  selection: Selection,
  limit: number,
  cursor: unknown,
): Promise<{ records: PublicRecord[]; next: string | null }> {
  const keys = buildOrder(reader, selection.sort)
  const ranges = cursor
    ? rangesAfter(keys, readCursor(selection, keys, cursor))
    : [{ condition: sql`true`, order: keys }]
  const selected = indexedSelectionSql(reader, selection)
  const keyColumns = sql.join(keys.map(({ value }, index) => sql`${value} as ${sql.id(`key${index}`)}`))

  const rows: (ResultRow & Record<`key${number}`, CursorPosition[number]>)[] = []
  let bytes = 0
  let hasMore = false
  for (const { condition, order } of ranges) {
    const query = sql`select ${rowColumns}, ${keyColumns} from records
      where ${selected} and ${condition}
      order by ${orderSql(order)} limit ${limit + 1 - rows.length}`
    const read = await reader.selectWithin<(typeof rows)[number]>(query, MAX_PAGE_BYTES - bytes)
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

export async function* readAllPages(runStep: RunStep, selection: Selection): AsyncGenerator<PublicRecord[]> {
  const batches = await runStep((reader) =>
    listNums(reader, selectionSql(reader, selection), buildOrder(reader, selection.sort), EXPORT_PAGE_SIZE),
  )
  // The size of records is not known until they are read, so the size of a page follows those that came before.
  let size = EXPORT_PAGE_SIZE
  for (const batch of batches) {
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
        yield found.splice(0, RECORDS_PER_TURN).map((row) => toRecord(row, selection.collection))
      }
    }
  }
}
