import { sql } from 'kysely'
import type { SharedState } from '../../fetch/types.ts'
import type { Store } from '../store.ts'

const PREFIX = 'shared:'
const RETENTION_MS = 24 * 3600_000

interface Update {
  key: string
  change(before: unknown): unknown
  resolve(value: unknown): void
  reject(error: unknown): void
}

/** Locks only these rows, not the whole store, so that pacing never waits for a commit of records. */
function applyUpdates({ db }: Store, updates: Update[]): Promise<unknown[]> {
  // Every process locks in one order, so none can deadlock.
  const keys = [...new Set(updates.map(({ key }) => key))].sort()
  return db.transaction().execute(async (transaction) => {
    const { rows } = await sql<{ key: string; value: string }>`
      insert into notes (key, value) select unnest(${keys}::text[]), '{}'
      on conflict (key) do update set key = excluded.key
      returning key, value, set_config('synchronous_commit', 'off', true)`.execute(transaction)
    const values = new Map<string, unknown>(rows.map(({ key, value }) => [key, JSON.parse(value).value]))
    const results = updates.map(({ key, change }) => values.set(key, change(values.get(key))).get(key))
    const texts = keys.map((key) => JSON.stringify({ value: values.get(key), at: Date.now() }))
    await sql`update notes set value = new.value
      from unnest(${keys}::text[], ${texts}::text[]) as new (key, value) where notes.key = new.key`.execute(
      transaction,
    )
    return results
  })
}

/** Each host's pace is renewed several times a second, so updates that come during a transaction share the next. */
export function createSharedState(store: Store): SharedState {
  const waiting: Update[] = []
  let isBusy = false

  async function drain(): Promise<void> {
    isBusy = true
    while (waiting.length > 0) {
      const updates = waiting.splice(0)
      try {
        const results = await applyUpdates(store, updates)
        for (const [index, { resolve }] of updates.entries()) resolve(results[index])
      } catch (error) {
        for (const { reject } of updates) reject(error)
      }
    }
    isBusy = false
  }

  return {
    update: (name, change) =>
      new Promise((resolve, reject) => {
        waiting.push({ key: PREFIX + name, change, resolve, reject })
        if (!isBusy) void drain()
      }),
  }
}

/** Old login sessions are among what goes. */
export async function dropOldSharedState({ db }: Store): Promise<void> {
  const notes = await db.selectFrom('notes').selectAll().where('key', 'like', `${PREFIX}%`).execute()
  for (const { key, value } of notes.filter(
    (note) => JSON.parse(note.value).at < Date.now() - RETENTION_MS,
  )) {
    await db.deleteFrom('notes').where('key', '=', key).where('value', '=', value).execute()
  }
}
