import { type DbContext, upsertClause, type WriteContext } from './store.ts'

/** How far history has been pruned. Both are 0 until it has been. */
export interface PrunedPoint {
  /** Up to this change, only each record's last version is kept. The change itself is always there. */
  seq: number
  /** Every version that is later than this time is kept. */
  at: number
}

export async function loadPrunedPoint({ db }: DbContext): Promise<PrunedPoint> {
  const rows = await db
    .selectFrom('counters')
    .selectAll()
    .where('name', 'in', ['pruned_at', 'pruned_seq'])
    .orderBy('name')
    .execute()
  const [at = 0, seq = 0] = rows.map(({ value }) => value)
  return { seq, at }
}

export function savePrunedPoint(writer: WriteContext, { seq, at }: PrunedPoint): Promise<void> {
  const rows = [
    ['pruned_at', at],
    ['pruned_seq', seq],
  ]
  return writer.insertRows('counters', ['name', 'value'], rows, upsertClause('name', ['value']))
}
