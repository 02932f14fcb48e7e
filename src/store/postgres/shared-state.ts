import { sql } from 'kysely'
import type { SharedState } from '../../fetch/types.ts'
import type { Store } from '../store.ts'

const PREFIX = 'shared:'
const KEPT_MS = 24 * 3600_000

/** Locks one row, not the whole store, so that pacing never waits for a commit of records. */
export function sharedStateIn({ db }: Store): SharedState {
  return {
    update: (name, change) =>
      db.transaction().execute(async (transaction) => {
        const key = PREFIX + name
        await sql`set local synchronous_commit = off`.execute(transaction)
        const row = await transaction
          .insertInto('notes')
          .values({ key, value: '{}' })
          .onConflict((conflict) => conflict.column('key').doUpdateSet({ key }))
          .returning('value')
          .executeTakeFirstOrThrow()
        const value = change(JSON.parse(row.value).value)
        await transaction
          .updateTable('notes')
          .set({ value: JSON.stringify({ value, at: Date.now() }) })
          .where('key', '=', key)
          .execute()
        return value
      }),
  }
}

/** Old login sessions are among what goes. */
export async function dropOldSharedState({ db }: Store): Promise<void> {
  const notes = await db.selectFrom('notes').selectAll().where('key', 'like', `${PREFIX}%`).execute()
  for (const { key, value } of notes.filter((note) => JSON.parse(note.value).at < Date.now() - KEPT_MS)) {
    await db.deleteFrom('notes').where('key', '=', key).where('value', '=', value).execute()
  }
}
