import { chunk } from 'es-toolkit'
import { sql } from 'kysely'
import type { Values } from '../extract/types.ts'
import type { SqlValue } from './backend.ts'
import { BATCH_ROWS, scanByKey } from './scan.ts'
import { NewRecordBatch } from './sqlite/new-record-batch.ts'
import { upsertClause, type WriteContext } from './store.ts'
import type { ChangeKind, RecordRow } from './tables.ts'

const CHANGE_COLUMNS = ['seq', 'record', 'kind', 'at', 'crawl', 'fields', 'previous', 'role'] as const
const IMMUTABLE_COLUMNS = ['num', 'collection', 'template', 'first_seen'] as const
const WRITTEN_COLUMNS = [
  'id',
  'parent_id',
  'fields',
  'url',
  'page_key',
  'crawl',
  'last_seen',
  'removed_at',
  'seq',
] as const
const RECORD_COLUMNS = [...IMMUTABLE_COLUMNS, ...WRITTEN_COLUMNS]
const OVERWRITE = upsertClause('num', WRITTEN_COLUMNS)

/** A record as it is to be. Without `num` it is new; with `seq`, nothing that is searched has changed. */
export interface RecordWrite extends Omit<RecordRow, 'num' | 'seq' | 'entity'> {
  num?: number
  seq?: number
  /** For a stored record, what goes into its history. */
  change?: { kind: ChangeKind; previous?: Values; role?: 'rekeyed' }
}

/** Invalidates cached responses, and wakes the indexer. */
export async function notifyRecordsChanged(writer: WriteContext): Promise<void> {
  await writer.reserve('records')
  writer.signal('records')
}

function toRow(num: number, seq: number, write: RecordWrite): SqlValue[] {
  const { collection, template, first_seen, id, parent_id, fields, url, page_key, crawl, last_seen } = write
  return [
    num,
    collection,
    template,
    first_seen,
    id,
    parent_id,
    fields,
    url,
    page_key,
    crawl,
    last_seen,
    write.removed_at,
    seq,
  ]
}

/** Copying inside the database spares sending each new record twice. */
async function startHistories({ db }: WriteContext, firstNum: number): Promise<void> {
  await db
    .insertInto('changes')
    .columns(['seq', 'record', 'kind', 'at', 'crawl', 'fields'])
    .expression((query) =>
      query
        .selectFrom('records')
        .select(['seq', 'num', sql.lit('added').as('kind'), 'first_seen', 'crawl', 'fields'])
        .where('num', '>=', firstNum),
    )
    .execute()
}

/** Writes records and their history, and returns their numbers. `crawl` is null for an admin's change. */
export async function writeRecords(
  writer: WriteContext,
  writes: RecordWrite[],
  crawl: number | null,
): Promise<number[]> {
  if (writes.length === 0) return []
  const firstSeq = await writer.reserve('seq', writes.length)
  const now = Date.now()
  const rows: SqlValue[][] = []
  const changes: SqlValue[][] = []
  const batch = writer.engine === 'sqlite' ? new NewRecordBatch() : undefined
  const nums = writes.map((write, index) => {
    const { seq = firstSeq + index, num = seq, change, fields } = write
    if (batch && write.num === undefined) batch.add(num, write)
    else rows.push(toRow(num, seq, write))
    if (change) {
      const previous = change.previous ? JSON.stringify(change.previous) : null
      changes.push([seq, num, change.kind, now, crawl, fields, previous, change.role ?? null])
    }
    return num
  })
  await writer.insertRows('records', RECORD_COLUMNS, rows, OVERWRITE)
  await batch?.insert(writer.db)
  await writer.insertRows('changes', CHANGE_COLUMNS, changes)
  await startHistories(writer, firstSeq)
  await notifyRecordsChanged(writer)
  return nums
}

/** Notes that records were seen again just as they are. Without a time, `lastSeen` stays. */
export async function touchRecords(
  writer: WriteContext,
  nums: number[],
  crawl: number,
  at: number | undefined,
): Promise<void> {
  if (nums.length === 0) return
  await writer.db
    .updateTable('records')
    .set({ crawl, last_seen: at })
    .where(writer.isIn('num', nums))
    .execute()
  await notifyRecordsChanged(writer)
}

export async function removeRecords(
  writer: WriteContext,
  nums: number[],
  crawl: number | null,
): Promise<void> {
  const removed_at = Date.now()
  for (const batch of chunk(nums, BATCH_ROWS)) {
    const rows = await writer.db.selectFrom('records').selectAll().where(writer.isIn('num', batch)).execute()
    await writeRecords(
      writer,
      rows.map((row) => ({ ...row, seq: undefined, removed_at, change: { kind: 'removed' } })),
      crawl,
    )
  }
}

/** A template's records in one collection, the removed ones too. Those rewritten meanwhile do not come again. */
export async function* scanRecords(
  writer: WriteContext,
  collection: string,
  template: string,
): AsyncIterable<RecordRow[]> {
  const end = await writer.reserve('seq', 0)
  const query = writer.db
    .selectFrom('records')
    .selectAll()
    .where('collection', '=', collection)
    .where('seq', '<', end)
    .where('template', '=', template)
  yield* scanByKey(query, 'seq')
}

/** Erases values and history. An empty stub stays, through which the index and the feed learn of it. */
export async function eraseRecords(
  writer: WriteContext,
  collection: string,
  template: string,
): Promise<void> {
  const now = Date.now()
  for await (const rows of scanRecords(writer, collection, template)) {
    const nums = rows.map((row) => row.num)
    await writer.db
      .updateTable('changes')
      .set({ role: 'erased', fields: '{}', previous: null })
      .where(writer.isIn('record', nums))
      .execute()
    const stubs = rows.map(
      (row): RecordWrite => ({
        ...row,
        seq: undefined,
        fields: '{}',
        url: '',
        removed_at: row.removed_at ?? now,
        change: { kind: 'removed' },
      }),
    )
    await writeRecords(writer, stubs, null)
  }
}
