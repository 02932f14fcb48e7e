import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from '@photostructure/sqlite'
import { GleaneryError } from '../errors.ts'

const SQLITE_BUSY = 5

export function makeDataFolder(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 })
}

/**
 * Takes the data folder for this process, and returns the way to give it up. The lock is the operating
 * system's, on an empty database, so it ends with the process however that ends.
 */
export function lockDataFolder(folder: string): () => void {
  const lock = new DatabaseSync(join(folder, 'lock'), { timeout: 0 })
  try {
    lock.exec('pragma journal_mode = memory; begin exclusive')
  } catch (error) {
    lock.close()
    if ((error as { errcode?: number }).errcode !== SQLITE_BUSY) throw error
    throw new GleaneryError(
      'data_folder_in_use',
      `Another Gleanery is using the data folder ${folder}. Stop it, or set GLEANERY_DATA.`,
    )
  }
  return () => lock.close()
}
