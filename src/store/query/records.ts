import { hash } from 'node:crypto'
import { sql } from 'kysely'
import type { PublicRecord } from '../shapes.ts'
import type { Reader } from '../store.ts'
import type { Sql } from './dialect.ts'
import { type OrderKey, orderSql } from './field-sql.ts'
import { allSql } from './filter-sql.ts'
import { readText, refuse } from './input.ts'
import { type Row, rowColumns, rowsByNums, select, toRecord } from './rows.ts'
import { countWhere, numPages, orderOf, type Selection, selectionSql } from './selection.ts'
import { indexTicketSql } from './sort-indexes.ts'

const EXPORT_PAGE_SIZE = 1000

/** A record's place in an order: its value for each key. */
type Place = (string | number)[]

function stampOf({ collection, sort }: Selection): string {
  const order = sort.map(({ field, descending }) => [field.name, field.type, descending])
  return hash('md5', JSON.stringify([collection.name, order])).slice(0, 8)
}

function writeCursor(selection: Selection, place: Place): string {
  // As text, since JSON has no infinity, which stands for a null.
  return Buffer.from([stampOf(selection), ...place].join('\0')).toString('base64url')
}

function readCursor(selection: Selection, keys: OrderKey[], cursor: unknown): Place {
  const [stamp, ...values] = Buffer.from(readText(cursor, 'cursor'), 'base64url').toString().split('\0')
  const place = values.map((value, index) => (keys[index]?.storage === 'number' ? Number(value) : value))
  const isWhole =
    place.length === keys.length && Number.isSafeInteger(place.at(-1)) && !place.includes(Number.NaN)
  if (stamp !== stampOf(selection) || !isWhole)
    refuse('cursor', 'is not the `next` of a query with this sort')
  return place
}

/**
 * What follows a place, as stretches that an index can each seek to: its ties on every key but the last, then
 * those on one key fewer, and so on. A single condition would read through all earlier ties.
 */
function stretchesAfter(keys: OrderKey[], place: Place): { condition: Sql; order: OrderKey[] }[] {
  return keys
    .map(({ value, descending }, index) => {
      const ties = keys.slice(0, index).map((key, tied) => sql`${key.value} = ${place[tied]}`)
      const beyond = sql`${value} ${descending ? sql`<` : sql`>`} ${place[index]}`
      return { condition: allSql([...ties, beyond]), order: keys.slice(index) }
    })
    .reverse()
}

function indexedSelectionSql(reader: Reader, selection: Selection): Sql {
  return sql`${selectionSql(reader, selection)} and ${indexTicketSql(selection)}`
}

export function countSelected(reader: Reader, selection: Selection): Promise<number> {
  return countWhere(reader, indexedSelectionSql(reader, selection))
}

export async function readPage(
  reader: Reader,
  selection: Selection,
  limit: number,
  cursor: unknown,
): Promise<{ records: PublicRecord[]; next: string | null }> {
  const keys = orderOf(reader, selection.sort)
  const stretches = cursor
    ? stretchesAfter(keys, readCursor(selection, keys, cursor))
    : [{ condition: sql`true`, order: keys }]
  const selected = indexedSelectionSql(reader, selection)
  const keyColumns = sql.join(keys.map(({ value }, index) => sql`${value} as ${sql.id(`key${index}`)}`))

  const rows: (Row & Record<`key${number}`, Place[number]>)[] = []
  for (const { condition, order } of stretches) {
    if (rows.length > limit) break
    const query = sql`select ${rowColumns}, ${keyColumns} from records
      where ${selected} and ${condition}
      order by ${orderSql(order)} limit ${limit + 1 - rows.length}`
    rows.push(...(await select<(typeof rows)[number]>(reader, query)))
  }
  const last = rows.length > limit ? rows[limit - 1] : undefined
  const place = last && keys.map((_, index) => last[`key${index}`] as Place[number])
  return {
    records: rows.slice(0, limit).map((row) => toRecord(row, selection.collection)),
    next: place ? writeCursor(selection, place) : null,
  }
}

export async function* readAllPages(reader: Reader, selection: Selection): AsyncGenerator<PublicRecord[]> {
  const order = orderOf(reader, selection.sort)
  for await (const nums of numPages(reader, selectionSql(reader, selection), order, EXPORT_PAGE_SIZE)) {
    const rows = await rowsByNums(reader, nums)
    if (rows.size > 0)
      yield nums.flatMap((num) => rows.get(num) ?? []).map((row) => toRecord(row, selection.collection))
  }
}
