import type { Logger } from 'pino'
import { Webhook as Signer } from 'standardwebhooks'
import { errorMessage } from '../../errors.ts'
import type { Fetcher } from '../../fetch/fetcher.ts'
import { reportFailures } from '../../log.ts'
import type { Store } from '../../store/store.ts'
import type { DeliveryRow } from '../../store/tables.ts'
import { watch } from '../../store/watch.ts'
import { deleteDelivery, findDueDelivery, updateDelivery } from '../../store/webhooks.ts'
import { untilAborted } from '../../threads/until-aborted.ts'
import { enqueueChanges } from './changes.ts'
import { bodyPrefix, loadWebhooks, type StoredWebhook } from './outbox.ts'

const TIMEOUT_MS = 15_000
const RETRY_SECONDS = [1, 5, 30, 300, 1800, 7200, 18_000, 36_000, 86_400]
const GONE = 410

/** Resolves to why the message did not arrive, and whether to try again. */
async function post(
  fetcher: Fetcher,
  webhook: StoredWebhook,
  { id, body }: DeliveryRow,
): Promise<{ error: string; final: boolean } | undefined> {
  const now = new Date()
  const headers = {
    'content-type': 'application/json',
    'webhook-id': id,
    'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
    'webhook-signature': new Signer(webhook.secret).sign(id, now, body),
  }
  try {
    const { status } = await fetcher.post(webhook.url, { headers, body, timeoutMs: TIMEOUT_MS })
    return status >= 200 && status < 300 ? undefined : { error: `HTTP ${status}`, final: status === GONE }
  } catch (error) {
    return { error: errorMessage(error), final: false }
  }
}

/** Changes are never given up, as the receiver's copy would be wrong for good. */
function secondsUntilRetry({ attempts, body }: DeliveryRow): number | undefined {
  const isKept = body.startsWith(bodyPrefix('records.changed'))
  return RETRY_SECONDS[attempts] ?? (isKept ? RETRY_SECONDS.at(-1) : undefined)
}

/** Sends a webhook's due messages, oldest first. */
async function sendDueMessages(
  store: Store,
  fetcher: Fetcher,
  log: Logger,
  webhook: StoredWebhook,
  enqueue: () => Promise<void>,
  stop: AbortSignal,
): Promise<void> {
  while (!stop.aborted) {
    await enqueue()
    const delivery = await findDueDelivery(store, webhook.id)
    if (!delivery) return
    const failure = await untilAborted(post(fetcher, webhook, delivery), stop)
    if (stop.aborted) return
    await store.write((writer) => {
      if (!failure) return deleteDelivery(writer, delivery.id)
      log.warn({ webhook: webhook.id, message: delivery.id }, `webhook not delivered: ${failure.error}`)
      const seconds = failure.final ? undefined : secondsUntilRetry(delivery)
      const due_at = seconds === undefined ? null : Date.now() + seconds * 1000
      // One that is given up stays to be counted, without its content.
      const change = {
        attempts: delivery.attempts + 1,
        due_at,
        last_error: failure.error,
        ...(due_at === null && { body: '' }),
      }
      return updateDelivery(writer, delivery.id, change)
    })
  }
}

/** Delivers each message at least once, until stopped. A slow receiver delays only its own messages. */
export async function deliverWebhooks(
  store: Store,
  fetcher: Fetcher,
  log: Logger,
  stop: AbortSignal,
): Promise<void> {
  const sending = new Map<string, Promise<void>>()
  const unreadable = reportFailures(log, 'webhooks cannot be loaded')
  const lastErrors = new Map<string, string>()
  const report =
    (webhook: string) =>
    (error: unknown): void => {
      if (lastErrors.get(webhook) !== errorMessage(error))
        log.error({ webhook }, `webhook stalled: ${errorMessage(error)}`)
      lastErrors.set(webhook, errorMessage(error))
    }

  for await (const _ of watch(store, ['webhooks', 'records'], stop)) {
    const webhooks = await loadWebhooks(store).catch(unreadable.report)
    if (webhooks) unreadable.clear()
    for (const webhook of webhooks ?? []) {
      const { id } = webhook
      if (sending.has(id)) continue
      const enqueue = (): Promise<void> => enqueueChanges(store, id).catch(report(id))
      sending.set(
        id,
        sendDueMessages(store, fetcher, log, webhook, enqueue, stop)
          .catch(report(id))
          .finally(() => sending.delete(id)),
      )
    }
  }
  await Promise.all(sending.values())
}
