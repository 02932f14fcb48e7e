import { describeValue, readText, rejectQuery } from '../../../query/input.ts'
import type { DbContext } from '../../store.ts'
import type { CounterName } from '../../tables.ts'

// A cursor is a position in the write sequence, then the `seq` and time of the newest change when it was given.
// A restored store reuses sequence numbers, but at other times, so it needs no notice that it was restored.
// A reader who has started afresh in pruned history also carries the pruned point, and can go on until that moves.

const CURSOR = /^(\d{1,15})(?:-(\d{1,15})-([\da-z]+)(?:-(\d{1,15}))?)?$/

export async function readCounter({ db }: DbContext, name: CounterName): Promise<number> {
  return (await db.selectFrom('counters').select('value').where('name', '=', name).executeTakeFirstOrThrow())
    .value
}

export async function writeFeedCursor({ db }: DbContext, reached: number, pruned = 0): Promise<string> {
  const newest = await db
    .selectFrom('changes')
    .select(['seq', 'at'])
    .orderBy('seq', 'desc')
    .limit(1)
    .executeTakeFirst()
  if (!newest) return '0'
  const cursor = `${Math.min(reached, newest.seq)}-${newest.seq}-${newest.at.toString(36)}`
  return reached < pruned ? `${cursor}-${pruned}` : cursor
}

async function isFromThisStore(
  reader: DbContext,
  after: number,
  newest?: string,
  time?: string,
): Promise<boolean> {
  // Version 0.1 gave the position alone.
  if (newest === undefined) return after <= (await readCounter(reader, 'plain_cursors'))
  const change = await reader.db
    .selectFrom('changes')
    .select('at')
    .where('seq', '=', Number(newest))
    .executeTakeFirst()
  return after <= Number(newest) && change?.at.toString(36) === time
}

/** The `seq` of the newest change at the time when a cursor was given, if it says so. */
export function readCursorOrigin(cursor: unknown): number | undefined {
  const newest = CURSOR.exec(String(cursor))?.[2]
  return newest === undefined ? undefined : Number(newest)
}

/** The `seq` after which the feed goes on. `pruned` is that of the pruned point. */
export async function readFeedCursor(reader: DbContext, cursor: unknown, pruned: number): Promise<number> {
  const text = readText(cursor ?? '', 'cursor')
  if (text === '') return 0
  if (text === 'now') return readCounter(reader, 'seq')
  const [, after, newest, time, prunedThen] =
    CURSOR.exec(text) ??
    rejectQuery('cursor', `must be the \`next\` of an earlier answer, not ${describeValue(text)}`)
  if (Number(after) < pruned && Number(prunedThen) !== pruned)
    rejectQuery(
      'cursor',
      'is from before the point to which history has been pruned. Empty your copy, and start again without a cursor',
    )
  if (await isFromThisStore(reader, Number(after), newest, time)) return Number(after)
  return rejectQuery(
    'cursor',
    'is not from the past of this store, as after a restore. Empty your copy, and start again without a cursor',
  )
}
