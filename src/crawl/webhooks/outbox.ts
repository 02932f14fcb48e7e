import { randomUUID } from 'node:crypto'
import type { Reader, Writer } from '../../store/store.ts'
import type { WebhookRow } from '../../store/tables.ts'
import type { WebhookEvent, WebhookRequest } from './shapes.ts'

export type StoredWebhook = Omit<WebhookRow, 'definition'> & WebhookRequest

export async function loadWebhooks({ db }: Reader): Promise<StoredWebhook[]> {
  const rows = await db.selectFrom('webhooks').selectAll().orderBy('created_at').execute()
  return rows.map(({ definition, ...row }) => ({ ...JSON.parse(definition), ...row }))
}

/** A message commits with the event that it tells of, so neither exists without the other. */
export async function enqueueDelivery(
  writer: Writer,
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
  writer: Writer,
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
