import { sql } from 'kysely'
import type { Migration } from './schema.ts'

/** Only a cluster hands out its pages through the database. */
export const createQueues: Migration = async (db, engine) => {
  if (engine !== 'postgres') return
  for (const statement of [
    'create table queues (id text primary key, crawl bigint not null unique)',
    `create table batches (
      id bigint generated always as identity primary key,
      queue text not null references queues on delete cascade,
      pages text not null,
      leased_until timestamptz not null default '-infinity'
    )`,
    'create index batches_by_queue on batches (queue, id)',
  ]) {
    await sql.raw(statement).execute(db)
  }
}
