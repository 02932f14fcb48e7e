import { createTable, type Migration } from './schema.ts'

/** What a crawl needs in order to judge each missing record by its own evidence. */
export const addRemovalEvidence: Migration = async (db, engine) => {
  for (const column of ['role', 'doubt', 'fingerprint', 'target', 'evidence', 'first_state', 'second_look'])
    await db.schema.alterTable('frontier').addColumn(column, 'text').execute()
  await db.schema.alterTable('staged').addColumn('kind', 'text').execute()
  await createTable(db, engine, 'absences', ['record'], { record: 'int', seen_in: 'int', crawls: 'int' })
  // Values are now read more strictly, so no page may count as unchanged until it has been read again.
  await db.updateTable('pages').set({ digest: '', etag: null, last_modified: null }).execute()
}
