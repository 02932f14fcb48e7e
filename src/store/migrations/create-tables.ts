import { sql } from 'kysely'
import { createTable, type Migration } from './schema.ts'

export const createTables: Migration = async (db, engine) => {
  const create = createTable.bind(null, db, engine)
  await create('templates', ['name'], { name: 'text', version: 'int', due_at: 'int?' })
  await create('template_versions', ['name', 'version'], {
    name: 'text',
    version: 'int',
    body: 'text',
    origin: 'text',
    created_at: 'int',
  })
  await create('collections', ['name'], { name: 'text', definition: 'text' })
  await create('records', ['num'], {
    num: 'int',
    id: 'text',
    collection: 'text',
    template: 'text',
    parent_id: 'text?',
    removed_at: 'int?',
    seq: 'int',
    crawl: 'int',
    first_seen: 'int',
    last_seen: 'int',
    page_key: 'text',
    url: 'text',
    fields: 'json',
  })
  await create('changes', ['seq'], {
    seq: 'int',
    record: 'int',
    kind: 'text',
    at: 'int',
    crawl: 'int?',
    fields: 'json',
    previous: 'text?',
  })
  await create('crawls', ['id'], {
    id: 'int',
    template: 'text',
    version: 'int',
    status: 'text',
    params: 'text?',
    created_at: 'int',
    started_at: 'int?',
    ended_at: 'int?',
    progress: 'text',
    repair: 'text?',
  })
  await create('frontier', ['crawl', 'position'], {
    crawl: 'int',
    position: 'int',
    key: 'text',
    state: 'text',
    depth: 'int',
    chain: 'text?',
    harvest: 'int',
    empty_groups: 'text?',
    cause: 'text?',
    task: 'text',
  })
  await create('pages', ['template', 'key'], {
    template: 'text',
    key: 'text',
    version: 'int',
    request: 'text',
    chain: 'text?',
    etag: 'text?',
    last_modified: 'text?',
    digest: 'text',
    reading: 'text',
  })
  await create('staged', ['crawl', 'id'], {
    crawl: 'int',
    id: 'text',
    waits_for: 'text?',
    page_key: 'text',
    sighting: 'text',
  })
  await create('webhooks', ['id'], {
    id: 'text',
    definition: 'text',
    secret: 'text',
    after_seq: 'int',
    created_at: 'int',
  })
  await create('deliveries', ['id'], {
    id: 'text',
    webhook: 'text',
    attempts: 'int',
    due_at: 'int?',
    last_error: 'text?',
    created_at: 'int',
    body: 'text',
  })
  await create('counters', ['name'], { name: 'text', value: 'int' })
  await create('notes', ['key'], { key: 'text', value: 'text' })

  for (const statement of [
    'create unique index records_by_id on records (id)',
    'create index records_by_seq on records (collection, seq)',
    'create index records_live on records (collection, num) where removed_at is null',
    'create index records_by_parent on records (parent_id) where parent_id is not null',
    'create index changes_by_record on changes (record, seq)',
    'create index crawls_by_template on crawls (template, id)',
    'create index crawls_by_status on crawls (status, id)',
    'create unique index frontier_by_key on frontier (crawl, key)',
    'create index staged_by_detail on staged (crawl, waits_for)',
    'create index deliveries_by_due on deliveries (due_at)',
  ]) {
    await sql.raw(statement).execute(db)
  }
  await db
    .insertInto('counters')
    .values((['seq', 'records', 'catalog', 'crawl'] as const).map((name) => ({ name, value: 0 })))
    .execute()
}
