import { sql } from 'kysely'
import { createTable, type Migration } from './schema.ts'

/** What the change feed, and records with no key, need to outlive the edits of a template. */
export const trackEdits: Migration = async (db, engine) => {
  await createTable(db, engine, 'aliases', ['id'], { id: 'text', computed_id: 'text', template: 'text' })
  await createTable(db, engine, 'field_edits', ['collection', 'field'], {
    collection: 'text',
    field: 'text',
    seq: 'int',
  })
  for (const statement of [
    'alter table changes add column role text',
    'alter table changes add column former_id text',
    'alter table changes add column former_parent_id text',
    'alter table changes add column former_collection text',
    'create index changes_by_former_id on changes (former_collection, former_id) where former_id is not null',
    'create unique index aliases_by_computed_id on aliases (template, computed_id)',
    `insert into counters (name, value) select 'plain_cursors', value from counters where name = 'seq'`,
  ]) {
    await sql.raw(statement).execute(db)
  }
}
