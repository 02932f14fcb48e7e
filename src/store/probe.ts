import { sql } from 'kysely'
import type { DbContext } from './store.ts'

/** Resolves if a table can be read. After a failover, a PostgreSQL server may take reads and no writes. */
export async function probeStore({ db, engine }: DbContext): Promise<{ isReadOnly: boolean }> {
  const readOnly =
    engine === 'postgres' ? sql<string>`current_setting('transaction_read_only')` : sql.lit('off')
  const row = await db
    .selectFrom('counters')
    .select(readOnly.as('setting'))
    .limit(1)
    .executeTakeFirstOrThrow()
  return { isReadOnly: row.setting === 'on' }
}
