import type { DbContext, WriteContext } from './store.ts'
import type { ScopedKeyRow } from './tables.ts'

/** Oldest first. */
export function loadKeyRows({ db }: DbContext): Promise<ScopedKeyRow[]> {
  return db.selectFrom('scoped_keys').selectAll().orderBy('created_at').orderBy('id').execute()
}

export function findKeyRow({ db }: DbContext, hash: string): Promise<ScopedKeyRow | undefined> {
  return db.selectFrom('scoped_keys').selectAll().where('hash', '=', hash).executeTakeFirst()
}

export async function insertKey({ db }: WriteContext, row: ScopedKeyRow): Promise<void> {
  await db.insertInto('scoped_keys').values(row).execute()
}

/** Tells whether there was one. */
export async function deleteKey({ db }: WriteContext, id: string): Promise<boolean> {
  return (
    (await db.deleteFrom('scoped_keys').where('id', '=', id).executeTakeFirstOrThrow()).numDeletedRows > 0
  )
}
