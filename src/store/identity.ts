import { stat } from 'node:fs/promises'
import { sql } from 'kysely'
import { select } from './query/rows.ts'
import type { DbContext } from './store.ts'

/** Tells a store from a copy of it. Nothing in its tables can, so this comes from where the tables are kept. */
export async function identifyStore(reader: DbContext): Promise<string> {
  if (reader.engine === 'postgres') {
    const [row] = await select<{ identity: string }>(
      reader,
      sql`select concat_ws(':', datname, oid, 'notes'::regclass::oid) as identity
        from pg_database where datname = current_database()`,
    )
    return row?.identity as string
  }
  const [row] = await select<{ file: string }>(
    reader,
    sql`select file from pragma_database_list where name = 'main'`,
  )
  const file = row?.file as string
  return `${file}:${(await stat(file, { bigint: true })).ino}`
}
