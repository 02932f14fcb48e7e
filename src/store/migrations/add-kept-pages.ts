import { createTable, type Migration } from './schema.ts'

export const addKeptPages: Migration = async (db, engine) => {
  await createTable(db, engine, 'kept_pages', ['template', 'key', 'kind'], {
    template: 'text',
    key: 'text',
    kind: 'text',
    id: 'text',
    crawl: 'int',
    position: 'int',
    crawled_at: 'int',
    fetched_at: 'int',
    task: 'text',
    chain: 'text?',
    requested_url: 'text',
    url: 'text',
    content_type: 'text?',
    site_encoding: 'text?',
    digest: 'text',
    size: 'int',
    body: 'text',
  })
  await db.schema.createIndex('kept_pages_id').on('kept_pages').column('id').execute()
  // With the sizes in it, the budget is checked without reading any page.
  await db.schema
    .createIndex('kept_pages_age')
    .on('kept_pages')
    .columns(['fetched_at', 'size', 'id'])
    .execute()
}
