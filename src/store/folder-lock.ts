import { existsSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from '@photostructure/sqlite'
import { GleaneryError } from '../errors.ts'

const SQLITE_BUSY = 5
/** `isLocked` in another process holds a free lock for an instant. */
const WAIT_MS = 200

/** Whoever uses the folder holds `lock`. `migration` says that nothing else may write to the store meanwhile. */
type LockName = 'lock' | 'migration'

export function makeDataFolder(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 })
}

/** The lock is the operating system's, on an empty database, so it ends with the process however that ends. */
function tryLock(
  folder: string,
  name: LockName,
  timeout: number,
): InstanceType<typeof DatabaseSync> | undefined {
  const lock = new DatabaseSync(join(folder, name), { timeout })
  try {
    lock.exec('pragma journal_mode = memory; begin exclusive')
    return lock
  } catch (error) {
    lock.close()
    if ((error as { errcode?: number }).errcode !== SQLITE_BUSY) throw error
    return undefined
  }
}

/** Takes the data folder for this process, and returns the way to give it up. */
export function lockDataFolder(folder: string, name: LockName = 'lock'): () => void {
  const lock = tryLock(folder, name, WAIT_MS)
  if (!lock) {
    throw new GleaneryError(
      'data_folder_in_use',
      `Another Gleanery is using the data folder ${folder}. Stop it, or set GLEANERY_DATA.`,
    )
  }
  return () => lock.close()
}

export function isLocked(folder: string, name: LockName = 'lock'): boolean {
  if (!existsSync(join(folder, name))) return false
  const lock = tryLock(folder, name, 0)
  lock?.close()
  return !lock
}
