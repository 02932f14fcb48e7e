// Webhooks, and the outbox of messages that wait to be delivered to them.
import type { DbContext, WriteContext } from './store.ts'
import type { DeliveryRow, WebhookRow } from './tables.ts'

/** All webhooks, or just the one with this id. */
export function loadWebhookRows({ db }: DbContext, id?: string): Promise<WebhookRow[]> {
  const query = db.selectFrom('webhooks').selectAll().orderBy('created_at')
  return (id === undefined ? query : query.where('id', '=', id)).execute()
}

export async function insertWebhook({ db }: WriteContext, row: WebhookRow): Promise<void> {
  await db.insertInto('webhooks').values(row).execute()
}

export async function deleteWebhook({ db }: WriteContext, id: string): Promise<void> {
  await db.deleteFrom('deliveries').where('webhook', '=', id).execute()
  await db.deleteFrom('webhooks').where('id', '=', id).execute()
}

/** Moves a webhook's place in the change feed. Returns false if another process has moved it meanwhile. */
export async function advanceWebhook(
  { db }: WriteContext,
  id: string,
  from: number,
  to: number,
): Promise<boolean> {
  const { numUpdatedRows } = await db
    .updateTable('webhooks')
    .set({ after_seq: to })
    .where('id', '=', id)
    .where('after_seq', '=', from)
    .executeTakeFirstOrThrow()
  return numUpdatedRows > 0
}

export async function insertDelivery(writer: WriteContext, row: DeliveryRow): Promise<void> {
  await writer.db.insertInto('deliveries').values(row).execute()
  writer.signal('webhooks')
}

export async function updateDelivery(
  writer: WriteContext,
  id: string,
  change: Partial<DeliveryRow>,
): Promise<void> {
  await writer.db.updateTable('deliveries').set(change).where('id', '=', id).execute()
  writer.signal('webhooks')
}

export async function deleteDelivery(writer: WriteContext, id: string): Promise<void> {
  await writer.db.deleteFrom('deliveries').where('id', '=', id).execute()
  writer.signal('webhooks')
}

/** The oldest of a webhook's messages that are due. */
export function findDueDelivery({ db }: DbContext, webhook: string): Promise<DeliveryRow | undefined> {
  return db
    .selectFrom('deliveries')
    .selectAll()
    .where('webhook', '=', webhook)
    .where('due_at', '<=', Date.now())
    .orderBy('created_at')
    .limit(1)
    .executeTakeFirst()
}

export async function hasPendingDelivery(
  { db }: DbContext,
  webhook: string,
  bodyPrefix: string,
): Promise<boolean> {
  const delivery = await db
    .selectFrom('deliveries')
    .select('id')
    .where('webhook', '=', webhook)
    .where('due_at', 'is not', null)
    .where('body', 'like', `${bodyPrefix}%`)
    .limit(1)
    .executeTakeFirst()
  return delivery !== undefined
}

export async function countWaitingDeliveries({ db }: DbContext): Promise<number> {
  const query = db.selectFrom('deliveries').select(({ fn }) => fn.count<number>('due_at').as('count'))
  return (await query.executeTakeFirstOrThrow()).count
}

export async function summarizeDeliveries(
  { db }: DbContext,
  webhook: string,
): Promise<{ waiting: number; abandoned: number; lastError: string | null }> {
  const own = db.selectFrom('deliveries').where('webhook', '=', webhook)
  const { all, waiting } = await own
    .select(({ fn }) => [fn.countAll<number>().as('all'), fn.count<number>('due_at').as('waiting')])
    .executeTakeFirstOrThrow()
  const failed = await own
    .select('last_error')
    .where('last_error', 'is not', null)
    .orderBy('created_at', 'desc')
    .limit(1)
    .executeTakeFirst()
  return { waiting, abandoned: all - waiting, lastError: failed?.last_error ?? null }
}
