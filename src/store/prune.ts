// Deletes old history. Each record keeps its last old version, so a reader who starts afresh still gets every record.
import { takeWhile, uniq } from 'es-toolkit'
import { sql } from 'kysely'
import { deleteAliases } from './aliases.ts'
import { loadPrunedPoint, savePrunedPoint } from './pruned.ts'
import { entityAtChangeSql } from './query/feed/membership.ts'
import { notifyRecordsChanged } from './records.ts'
import { BATCH_ROWS, scanByKey } from './scan.ts'
import type { DbContext, WriteContext } from './store.ts'
import type { ChangeRow } from './tables.ts'

/** The first changes after the pruned point. */
export async function listUnpruned(
  reader: DbContext,
  limit: number,
): Promise<Pick<ChangeRow, 'seq' | 'record' | 'at'>[]> {
  return reader.db
    .selectFrom('changes')
    .select(['seq', 'record', 'at'])
    .where('seq', '>', (await loadPrunedPoint(reader)).seq)
    .orderBy('seq')
    .limit(limit)
    .execute()
}

/** Moves the pruned point over a batch of the changes before `cutoff`, up to `maxSeq`. Tells whether it has moved. */
export async function pruneChanges(writer: WriteContext, cutoff: number, maxSeq: number): Promise<boolean> {
  const batch = takeWhile(
    await listUnpruned(writer, BATCH_ROWS),
    ({ seq, at }) => at < cutoff && seq <= maxSeq,
  )
  const seq = batch.at(-1)?.seq
  if (seq === undefined) return false
  const isOfBatch = writer.isIn('record', uniq(batch.map(({ record }) => record)))
  const keptSeq = sql`(select max(versions.seq) from changes as versions
    where versions.record = changes.record and versions.role is null and versions.seq <= ${seq})`
  // The entry that says which entity a record is in may be among those that go.
  await sql`update changes set new_entity = ${entityAtChangeSql}
    where ${isOfBatch} and seq = ${keptSeq} and ${entityAtChangeSql} is not null`.execute(writer.db)
  await sql`delete from changes where ${isOfBatch} and seq < ${keptSeq}`.execute(writer.db)
  const before = await loadPrunedPoint(writer)
  await savePrunedPoint(writer, { seq, at: Math.max(before.at, ...batch.map(({ at }) => at)) })
  await notifyRecordsChanged(writer)
  return true
}

/**
 * Whether a record was removed before `seq`, and nothing needs it: no later child, no person's decision, and not the
 * next health check, which counts the expired records of the last full crawl.
 */
function isForgettableSql(seq: number) {
  return sql<boolean>`removed_at is not null and seq < ${seq}
    and not exists (select 1 from records as child
      where child.parent_id = records.id and (child.removed_at is null or child.seq >= ${seq}))
    and num not in (select a from match_decisions union all select b from match_decisions)
    and coalesce(crawl < (select max(id) from crawls
      where crawls.template = records.template and status = 'done' and params is null), true)`
}

/** The numbers of the records that `forgetRecords` would delete, in batches. */
export async function* scanForgettable({ db }: DbContext, seq: number): AsyncIterable<number[]> {
  for await (const rows of scanByKey(
    db.selectFrom('records').select('num').where(isForgettableSql(seq)),
    'num',
  ))
    yield rows.map(({ num }) => num)
}

/** Deletes those of these records that are still forgettable, with all that is kept about them. */
export async function forgetRecords(writer: WriteContext, candidates: number[], seq: number): Promise<void> {
  const { db, isIn } = writer
  const rows = await db
    .selectFrom('records')
    .select(['num', 'id'])
    .where(isIn('num', candidates))
    .where(isForgettableSql(seq))
    .execute()
  const nums = rows.map(({ num }) => num)
  await db.deleteFrom('records').where(isIn('num', nums)).execute()
  for (const table of ['changes', 'absences'] as const)
    await db.deleteFrom(table).where(isIn('record', nums)).execute()
  await deleteAliases(
    writer,
    rows.map(({ id }) => id),
  )
  await notifyRecordsChanged(writer)
}
