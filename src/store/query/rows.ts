import { sql } from 'kysely'
import { LRUCache } from 'lru-cache'
import { GleaneryError } from '../../errors.ts'
import { getValue } from '../../extract/record-values.ts'
import type { Value, Values } from '../../extract/types.ts'
import { formatEntity, type QueryCollection, type QueryField } from '../../query/fields.ts'
import { MAX_RESPONSE_BYTES } from '../../query/limits.ts'
import { convertAmounts } from '../../query/money.ts'
import { isFiltered } from '../../query/scope.ts'
import { CELL_END, packCells } from '../packed-cells.ts'
import type { PublicRecord } from '../shapes.ts'
import type { DbContext, QueryContext } from '../store.ts'
import type { RecordRow } from '../tables.ts'
import { dialects, type Sql } from './dialect.ts'
import { findColumn } from './field-sql.ts'
import { checkCollectionSql, filterSql } from './filter-sql.ts'

const COLUMNS = [
  'num',
  'seq',
  'id',
  'parent_id',
  'entity',
  'template',
  'url',
  'first_seen',
  'last_seen',
  'fields',
] as const

export type ResultRow = Pick<RecordRow, (typeof COLUMNS)[number]>

export const rowColumns: Sql = sql.raw(COLUMNS.join(', '))

export async function select<Result = ResultRow>({ db }: DbContext, query: Sql): Promise<Result[]> {
  return (await query.execute(db)).rows as Result[]
}

/** Records that were stored together share their times. */
const instants = new LRUCache<number, string>({ max: 4000, memoMethod: (at) => new Date(at).toISOString() })

export function readEntity({ entity, num }: Pick<RecordRow, 'entity' | 'num'>): string {
  return formatEntity(entity ?? num)
}

export function toRecord(row: Omit<ResultRow, 'seq'>, collection: QueryCollection): PublicRecord {
  const values: Values = JSON.parse(row.fields)
  const record = { _id: row.id, _parent: row.parent_id } as PublicRecord
  if (collection.match) record._entity = readEntity(row)
  for (const { name } of collection.fields) record[name] = getValue(values, name)
  const converted = convertAmounts(collection, row.template, values)
  if (converted) record._converted = converted
  record._meta = {
    url: row.url,
    template: row.template,
    firstSeen: instants.memo(row.first_seen),
    lastSeen: instants.memo(row.last_seen),
  }
  return record
}

/** A field's value as the store holds it. `values` is the row's parsed `fields`. */
export function getRowValue(row: ResultRow, values: Values, field: QueryField): Value {
  const column = findColumn(field)
  if (column === 'entity') return readEntity(row)
  return column ? row[column as keyof ResultRow] : getValue(values, field.name)
}

/** For reads that have no `where`: the records of a collection that the caller may see. */
export function scopeSql({ engine }: DbContext, { scope }: Pick<QueryCollection, 'scope'>): Sql {
  return isFiltered(scope) ? filterSql(dialects[engine], scope) : sql`true`
}

/** The live records with these values in an indexed column. */
export function byKeysSql(
  reader: DbContext,
  collection: QueryCollection,
  column: string,
  keys: readonly string[],
): Sql {
  // PostgreSQL refuses a NUL, which no key holds.
  const possible = keys.filter((key) => !key.includes('\0'))
  return sql`${reader.isIn(column, possible)} and ${checkCollectionSql(collection.name)} and removed_at is null`
}

const packedRow = packCells(COLUMNS, ['parent_id', 'entity'])

function unpack(packedRows: string[]): Map<number, ResultRow> {
  const rows = new Map<number, ResultRow>()
  for (const packed of packedRows) {
    const [num, seq, id = '', parentId, entity, template = '', url = '', firstSeen, lastSeen, fields = ''] =
      packed.split(CELL_END)
    rows.set(Number(num), {
      num: Number(num),
      seq: Number(seq),
      id,
      parent_id: parentId || null,
      entity: entity ? Number(entity) : null,
      template,
      url,
      first_seen: Number(firstSeen),
      last_seen: Number(lastSeen),
      fields,
    })
  }
  return rows
}

/** The live records among `nums`. If they pass `maxBytes`, only some of them. */
export async function rowsByNumsWithin(
  reader: QueryContext,
  nums: number[],
  maxBytes: number,
): Promise<{ rows: Map<number, ResultRow>; isCut: boolean; bytes: number }> {
  const { rows, isCut } = await reader.selectWithin<{ packed: string }>(
    sql`select ${packedRow} as packed from records where ${reader.isIn('num', nums)} and removed_at is null`,
    maxBytes,
  )
  const texts = rows.map(({ packed }) => packed)
  return { rows: unpack(texts), isCut, bytes: texts.reduce((sum, text) => sum + text.length, 0) }
}

/** For rows that cannot come in pages. Throws `too_large`. */
export async function selectUnpaged<Result = ResultRow>(
  reader: QueryContext,
  query: Sql,
  collection: QueryCollection,
): Promise<Result[]> {
  const { rows, isCut } = await reader.selectWithin<Result>(query, MAX_RESPONSE_BYTES)
  if (!isCut) return rows
  const limit = `${MAX_RESPONSE_BYTES / 1024 / 1024} MB`
  throw new GleaneryError(
    'too_large',
    `The request needs more than ${limit} of ${collection.name}; ask for less at once`,
  )
}

export async function recordsByIds(
  reader: QueryContext,
  collection: QueryCollection,
  ids: readonly string[],
): Promise<Map<string, PublicRecord>> {
  const rows = await selectUnpaged(
    reader,
    sql`select ${rowColumns} from records where ${byKeysSql(reader, collection, 'id', ids)} and ${scopeSql(reader, collection)}`,
    collection,
  )
  return new Map(rows.map((row) => [row.id, toRecord(row, collection)]))
}
