import { randomUUID } from 'node:crypto'
import type { DbContext, WriteContext } from '../../store/store.ts'
import type { WebhookRow } from '../../store/tables.ts'
import type { WebhookEvent, WebhookRequest } from './shapes.ts'

export type StoredWebhook = Omit<WebhookRow, 'definition'> & WebhookRequest

/** All webhooks, or just the one with this id. */
export async function loadWebhooks({ db }: DbContext, id?: string): Promise<StoredWebhook[]> {
  const rows = await db
    .selectFrom('webhooks')
    .selectAll()
    .$if(id !== undefined, (query) => query.where('id', '=', id as string))
    .orderBy('created_at')
    .execute()
  return rows.map(({ definition, ...row }) => ({ ...JSON.parse(definition), ...row }))
}

/** How the body of a message of this type starts. */
export function bodyPrefix(type: WebhookEvent): string {
  return `{"type":"${type}"`
}

export async function hasPendingDelivery(
  { db }: DbContext,
  webhook: string,
  type: WebhookEvent,
): Promise<boolean> {
  const delivery = await db
    .selectFrom('deliveries')
    .select('id')
    .where('webhook', '=', webhook)
    .where('due_at', 'is not', null)
    .where('body', 'like', `${bodyPrefix(type)}%`)
    .limit(1)
    .executeTakeFirst()
  return delivery !== undefined
}

/** A message commits with the event that it tells of, so neither exists without the other. */
export async function enqueueDelivery(
  writer: WriteContext,
  webhook: string,
  type: WebhookEvent,
  data: object,
): Promise<void> {
  const now = Date.now()
  const body = JSON.stringify({ type, timestamp: new Date(now).toISOString(), data })
  await writer.db
    .insertInto('deliveries')
    .values({
      id: `msg_${randomUUID()}`,
      webhook,
      body,
      attempts: 0,
      due_at: now,
      last_error: null,
      created_at: now,
    })
    .execute()
  writer.signal('webhooks')
}

export async function enqueueEvent(
  writer: WriteContext,
  type: WebhookEvent,
  template: string,
  data: object,
): Promise<void> {
  for (const webhook of await loadWebhooks(writer)) {
    if (webhook.events.includes(type) && template === (webhook.template ?? template)) {
      await enqueueDelivery(writer, webhook.id, type, data)
    }
  }
}
