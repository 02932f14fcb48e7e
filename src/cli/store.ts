import { existsSync } from 'node:fs'
import { GleaneryError } from '../errors.ts'
import { openStore, type Store, type StoreLocation, sqliteFilePath } from '../store/store.ts'

/** Opens a store that exists, beside any server that uses it. */
export async function withStore<Result>(
  location: StoreLocation,
  work: (store: Store) => Promise<Result>,
): Promise<Result> {
  if (!location.databaseUrl && !existsSync(sqliteFilePath(location.dataFolder))) {
    throw new GleaneryError(
      'not_found',
      `There is no store in ${location.dataFolder}. GLEANERY_DATA names the data folder.`,
    )
  }
  const store = await openStore(location, 1)
  try {
    return await work(store)
  } finally {
    await store.close()
  }
}
