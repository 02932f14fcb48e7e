import { sql } from 'kysely'
import { createTable, type Migration } from './schema.ts'

export const addMatching: Migration = async (db, engine) => {
  await createTable(db, engine, 'match_pairs', ['a', 'b'], {
    a: 'int',
    b: 'int',
    collection: 'text',
    status: 'text',
    details: 'text',
  })
  await createTable(db, engine, 'match_decisions', ['a', 'b'], {
    a: 'int',
    b: 'int',
    collection: 'text',
    same: 'int?',
    seq: 'int',
  })
  for (const statement of [
    'alter table records add column entity bigint',
    'alter table changes add column new_entity bigint',
    'create index records_by_entity on records (entity) where entity is not null',
    'create index changes_of_entity on changes (record, seq) where new_entity is not null',
    'create index match_pairs_by_status on match_pairs (collection, status, a, b)',
  ]) {
    await sql.raw(statement).execute(db)
  }
}
