import { copyFileSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { sql } from 'kysely'
import { GleaneryError } from '../errors.ts'
import { type Store, sqliteFilePath } from './store.ts'

/** Makes `folder` a data folder of its own: the store as it is at one instant, and the keys. */
export async function backUpStore(store: Store, dataFolder: string, folder: string): Promise<void> {
  if (store.engine !== 'sqlite')
    throw new GleaneryError('setting_invalid', 'Back up a PostgreSQL store with pg_dump')
  if (existsSync(folder) && readdirSync(folder).length > 0)
    throw new GleaneryError('bad_request', `${folder} is not empty`)
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  // An interrupted copy must not pass for a backup.
  const unfinished = join(folder, 'unfinished')
  try {
    await sql`vacuum into ${unfinished}`.execute(store.db)
    renameSync(unfinished, sqliteFilePath(folder))
  } finally {
    rmSync(unfinished, { force: true })
  }
  for (const name of readdirSync(dataFolder).filter((file) => file.endsWith('.key'))) {
    copyFileSync(join(dataFolder, name), join(folder, name))
  }
}
