import { randomUUID } from 'node:crypto'
import type { DbContext, WriteContext } from '../../store/store.ts'
import type { WebhookRow } from '../../store/tables.ts'
import { insertDelivery, loadWebhookRows } from '../../store/webhooks.ts'
import type { WebhookEvent, WebhookRequest } from './shapes.ts'

export type StoredWebhook = Omit<WebhookRow, 'definition'> & WebhookRequest

/** All webhooks, or just the one with this id. */
export async function loadWebhooks(reader: DbContext, id?: string): Promise<StoredWebhook[]> {
  const rows = await loadWebhookRows(reader, id)
  return rows.map(({ definition, ...row }) => ({ ...JSON.parse(definition), ...row }))
}

/** How the body of a message of this type starts. */
export function bodyPrefix(type: WebhookEvent): string {
  return `{"type":"${type}"`
}

/** A message commits with its event, so neither exists without the other. */
export async function enqueueDelivery(
  writer: WriteContext,
  webhook: string,
  type: WebhookEvent,
  data: object,
): Promise<void> {
  const now = Date.now()
  const body = JSON.stringify({ type, timestamp: new Date(now).toISOString(), data })
  const id = `msg_${randomUUID()}`
  await insertDelivery(writer, {
    id,
    webhook,
    body,
    attempts: 0,
    due_at: now,
    last_error: null,
    created_at: now,
  })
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
