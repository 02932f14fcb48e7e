import type { Reader } from './store.ts'

/** Resolves if a table can be read. */
export async function probeStore({ db }: Reader): Promise<void> {
  await db.selectFrom('counters').select('value').limit(1).executeTakeFirstOrThrow()
}
