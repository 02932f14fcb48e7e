import { createTable, type Migration } from './schema.ts'

export const addFeedRows: Migration = (db, engine) =>
  createTable(db, engine, 'feed_rows', ['template', 'key', 'piece'], {
    template: 'text',
    key: 'text',
    piece: 'int',
    crawl: 'int',
    entries: 'text',
  })
