// The records that matching reads, and the entities that it writes.
import { sql } from 'kysely'
import type { Member } from '../../match/entities.ts'
import { formatEntity } from '../../query/fields.ts'
import type { Values } from '../../types/value.ts'
import { checkCollectionSql, liveSql } from '../query/filter-sql.ts'
import { notifyRecordsChanged } from '../records.ts'
import { scanByKey } from '../scan.ts'
import type { DbContext, WriteContext } from '../store.ts'
import type { RecordRow } from '../tables.ts'

const COLUMNS = ['num', 'seq', 'template', 'fields', 'removed_at'] as const

export type MatchRow = Pick<RecordRow, (typeof COLUMNS)[number]>

export interface StoredMember extends Member {
  /** Whether its `entity` column is set. */
  isStored: boolean
}

export function scanLiveRecords({ db }: DbContext, collection: string): AsyncIterable<MatchRow[]> {
  return scanByKey(db.selectFrom('records').select(COLUMNS).where(liveSql(collection)), 'num')
}

/** The records that were last written in a range of the sequence, removed ones too. */
export function scanWrittenRecords(
  { db }: DbContext,
  collection: string,
  after: number,
  last: number,
): AsyncIterable<MatchRow[]> {
  const query = db.selectFrom('records').select(COLUMNS).where('collection', '=', collection)
  return scanByKey(query.where('seq', '>', after).where('seq', '<=', last), 'seq')
}

/** The number of live records, and the first `limit` of each template's. */
export async function sampleRecords(
  { db }: DbContext,
  collection: string,
  limit: number,
): Promise<{ size: number; samples: Values[][] }> {
  const live = db.selectFrom('records').where(liveSql(collection))
  const templates = await live
    .select(({ fn }) => ['template', fn.min('num').as('first'), fn.countAll().as('count')])
    .groupBy('template')
    .orderBy('template')
    .execute()
  let size = 0
  const samples: Values[][] = []
  for (const { template, first, count } of templates) {
    const rows = await live
      .select('fields')
      .where('template', '=', template)
      .where('num', '>=', first)
      .orderBy('num')
      .limit(Math.min(limit, Number(count)))
      .execute()
    size += Number(count)
    samples.push(rows.map(({ fields }) => JSON.parse(fields)))
  }
  return { size, samples }
}

/** The live records with these values in a column. */
export async function loadMembers(
  { db, isIn }: DbContext,
  collection: string,
  column: 'num' | 'entity',
  values: number[],
): Promise<StoredMember[]> {
  if (values.length === 0) return []
  const rows = await db
    .selectFrom('records')
    .select(['num', 'entity', 'seq'])
    .where(isIn(column, values))
    .where(checkCollectionSql(collection))
    .where('removed_at', 'is', null)
    .execute()
  return rows.map(({ num, entity, seq }) => ({ num, seq, entity: entity ?? num, isStored: entity !== null }))
}

export interface EntityChange {
  num: number
  entity: number
  /** Null for a record that had no `_entity`, as matching was off. */
  previous: number | null
}

/** Moves records to other entities, and tells the feed. `firstSeq` starts a range that the caller has reserved. */
export async function writeEntities(
  writer: WriteContext,
  changes: EntityChange[],
  firstSeq: number,
): Promise<void> {
  if (changes.length === 0) return
  const nums = changes.map(({ num }) => num)
  const rows = await writer.db
    .selectFrom('records')
    .select(['num', 'fields'])
    .where(writer.isIn('num', nums))
    .execute()
  const fields = new Map(rows.map((row) => [row.num, row.fields]))
  const now = Date.now()
  await writer.insertRows(
    'changes',
    ['seq', 'record', 'kind', 'at', 'fields', 'previous', 'role', 'new_entity'],
    changes.map(({ num, entity, previous }, index) => [
      firstSeq + index,
      num,
      'changed',
      now,
      fields.get(num) as string,
      JSON.stringify({ _entity: previous === null ? null : formatEntity(previous) }),
      'matched',
      entity,
    ]),
  )
  await sql`update records set entity = changes.new_entity, seq = changes.seq from changes
    where changes.seq >= ${firstSeq} and records.num = changes.record and ${writer.isIn('records.num', nums)}`.execute(
    writer.db,
  )
  await notifyRecordsChanged(writer)
}

/** Stores the entity that these records have by default, so that the records that join them can find them. */
export async function storeOwnEntities(writer: WriteContext, nums: number[]): Promise<void> {
  if (nums.length === 0) return
  await writer.db
    .updateTable('records')
    .set(({ ref }) => ({ entity: ref('num') }))
    .where(writer.isIn('num', nums))
    .execute()
}
