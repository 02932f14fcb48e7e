import { createTable, type Migration } from './schema.ts'

export const addScopedKeys: Migration = (db, engine) =>
  createTable(db, engine, 'scoped_keys', ['hash'], {
    hash: 'text',
    id: 'text',
    definition: 'text',
    created_at: 'int',
  })
