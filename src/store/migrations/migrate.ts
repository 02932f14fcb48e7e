import { sql } from 'kysely'
import { GleaneryError } from '../../errors.ts'
import type { DbEngine } from '../backend.ts'
import type { Db } from '../tables.ts'
import { addCrawlScope } from './add-crawl-scope.ts'
import { addFeedRows } from './add-feed-rows.ts'
import { addKeptPages } from './add-kept-pages.ts'
import { addMatching } from './add-matching.ts'
import { addReceipts } from './add-receipts.ts'
import { addRemovalEvidence } from './add-removal-evidence.ts'
import { addScopedKeys } from './add-scoped-keys.ts'
import { createQueues } from './create-queues.ts'
import { createTables } from './create-tables.ts'
import { redactCredentials } from './redact-credentials.ts'
import type { Migration } from './schema.ts'
import { trackEdits } from './track-edits.ts'

/** The store's format version is the number of migrations applied. Never edit a released one. */
const migrations: Migration[] = [
  createTables,
  createQueues,
  trackEdits,
  redactCredentials,
  addRemovalEvidence,
  addMatching,
  addScopedKeys,
  addReceipts,
  addFeedRows,
  addCrawlScope,
  addKeptPages,
]

/** Runs inside a write transaction, so that of several processes only one migrates. */
export async function migrate(db: Db, engine: DbEngine): Promise<void> {
  // PostgreSQL wants the right to create tables even for one that exists, and a role may have lost it since.
  const exists =
    engine === 'postgres' &&
    (await sql`select where to_regclass('migrations') is not null`.execute(db)).rows[0]
  if (!exists) await sql`create table if not exists migrations (version integer primary key)`.execute(db)
  const { rows } = await sql<{ version: number }>`select version from migrations`.execute(db)
  if (rows.length > migrations.length) {
    throw new GleaneryError(
      'setting_invalid',
      `The store has format ${rows.length}, but this Gleanery knows only up to ${migrations.length}. Upgrade Gleanery.`,
    )
  }
  for (const [index, migration] of migrations.entries()) {
    if (index < rows.length) continue
    await migration(db, engine)
    await sql`insert into migrations values (${index + 1})`.execute(db)
  }
}
