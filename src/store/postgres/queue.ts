// The cluster's work queue. Nothing here takes the write lock, or needs to: a batch only names pages of the
// frontier, so a lost one is sent again, and a repeated one commits nothing.
import { sql } from 'kysely'
import type { Topic } from '../backend.ts'
import type { DbContext } from '../store.ts'
import { CHANNEL } from './server.ts'

/** How soon a killed worker's batches go to another. */
export const LEASE_MS = 10_000

/** One leader's handing out of one crawl's pages. */
export interface QueueRow {
  id: string
  crawl: number
}

export interface LeasedBatch {
  id: number
  queue: string
  /** Its last lease ran out, and was not given back. */
  wasAbandoned: boolean
  /** JSON. */
  pages: string
}

const leaseEnd = sql`now() + ${sql.lit(`${LEASE_MS} ms`)}::interval`
const notify = sql`select pg_notify(${CHANNEL}, ${'batches' satisfies Topic})`

/** Takes the place of the crawl's earlier queue, and clears away those of crawls that have ended. */
export async function openQueue({ db }: DbContext, { id, crawl }: QueueRow): Promise<void> {
  await sql`delete from queues
    where crawl = ${crawl} or crawl not in (select id from crawls where status = 'running')`.execute(db)
  await sql`insert into queues (id, crawl) values (${id}, ${crawl})`.execute(db)
}

export async function closeQueue({ db }: DbContext, id: string): Promise<void> {
  await sql`with closed as (delete from queues where id = ${id}) ${notify}`.execute(db)
}

export async function listQueues({ db }: DbContext): Promise<QueueRow[]> {
  const query = sql<QueueRow>`select queues.id, crawl from queues
    join crawls on crawls.id = crawl where status = 'running'`
  return (await query.execute(db)).rows
}

export async function addBatches({ db }: DbContext, queue: string, pages: string[]): Promise<void> {
  await sql`with added as (insert into batches (queue, pages) select ${queue}, unnest(${pages}::text[]))
    ${notify}`.execute(db)
}

export async function countBatches(
  { db }: DbContext,
  queue: string,
): Promise<{ all: number; leased: number }> {
  const query = sql<{ all: number; leased: number }>`select count(*) as all,
    count(*) filter (where leased_until > now()) as leased from batches where queue = ${queue}`
  return (await query.execute(db)).rows[0] ?? { all: 0, leased: 0 }
}

/** Leases the oldest free batches of each queue, as many as `wanted` says, other than those `held` already. */
export async function leaseBatches(
  { db }: DbContext,
  wanted: Map<string, number>,
  held: number[],
): Promise<LeasedBatch[]> {
  const query = sql<LeasedBatch>`with taken as materialized (
      select free.id, free.leased_until from unnest(${[...wanted.keys()]}::text[], ${[...wanted.values()]}::int[]) as wanted (queue, count),
      lateral (
        select id, leased_until from batches where queue = wanted.queue and leased_until < now() and id <> all(${held})
        order by id limit wanted.count for update skip locked
      ) as free
    )
    update batches set leased_until = ${leaseEnd} from taken where batches.id = taken.id
    returning batches.id, queue, pages, taken.leased_until > '-infinity' as "wasAbandoned"`
  return (await query.execute(db)).rows.sort((a, b) => a.id - b.id)
}

/** Skips locked rows, which are being deleted: waiting for them could deadlock with the closing of a queue. */
export async function setLeases({ db }: DbContext, ids: number[], lease: 'renewed' | 'ended'): Promise<void> {
  await sql`update batches set leased_until = ${lease === 'renewed' ? leaseEnd : sql`'-infinity'`}
    where id in (select id from batches where id = any(${ids}) for update skip locked)`.execute(db)
}

export async function deleteBatch({ db }: DbContext, id: number): Promise<void> {
  await sql`delete from batches where id = ${id}`.execute(db)
}
