import { statSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { sql } from 'kysely'
import type { Maintenance } from '../backend.ts'
import type { Db } from '../tables.ts'

const MAX_LOG_GROWTH_BYTES = 256 * 1024 * 1024
/** Time for a running crawl to commit twice: once to finish the checkpoint, and once to restart the log. */
const RESTART_MS = 500

/**
 * SQLite restarts its write-ahead log only when no reader uses it. Under one long query after another the log
 * would grow for as long as a crawl writes, and fill the disk.
 */
export function createWalMaintenance(
  file: string,
  db: Db,
  maxGrowthBytes = MAX_LOG_GROWTH_BYTES,
): Maintenance {
  const measure = (): number => statSync(`${file}-wal`, { throwIfNoEntry: false })?.size ?? 0
  let baseline = 0
  return {
    isDue() {
      const size = measure()
      baseline = Math.min(baseline, size)
      return size - baseline > maxGrowthBytes
    },
    async run() {
      // The other kinds of checkpoint would keep the writer waiting.
      await sql`pragma wal_checkpoint(passive)`.execute(db)
      await sleep(RESTART_MS)
      baseline = measure()
    },
  }
}
