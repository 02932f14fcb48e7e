import { GleaneryError } from '../../errors.ts'
import { ExchangeRates } from '../../query/exchange-rates.ts'
import type { Filter } from '../../query/filter.ts'
import { Conversion, readCurrency, withConversion } from '../../query/money.ts'
import { parseWhere } from '../../query/where.ts'
import { loadCollections } from '../../store/catalog.ts'
import { readChangesAfter } from '../../store/query/feed/changes.ts'
import { writeFeedCursor } from '../../store/query/feed/cursor.ts'
import { parseFeedScope } from '../../store/query/feed/scope.ts'
import { loadExchangeRates } from '../../store/query/rates.ts'
import type { Collection } from '../../store/shapes.ts'
import type { Store } from '../../store/store.ts'
import { advanceWebhook, hasPendingDelivery } from '../../store/webhooks.ts'
import { checkAlert, matchesAlert } from './alerts.ts'
import { bodyPrefix, enqueueDelivery, loadWebhooks } from './outbox.ts'
import type { WebhookRequest } from './shapes.ts'

const MAX_CHANGES_PER_MESSAGE = 100

/** Throws if the collection or the `where` does not fit the collections as they are. */
export function parseWebhookFilter(webhook: WebhookRequest, collections: Collection[]): Filter | undefined {
  const { collection: name, where } = webhook
  const collection = collections.find((candidate) => candidate.name === name)
  if (!collection && (name ?? where) !== undefined) {
    throw new GleaneryError(
      'bad_request',
      name === undefined ? '`where` needs a `collection`' : `There is no collection "${name}"`,
    )
  }
  checkAlert(webhook, collection)
  if (webhook.currency) readCurrency(webhook.currency)
  return collection && where && parseWhere(where, collection, collections, { isFeed: true })
}

/**
 * Turns the next changes that a webhook has not yet seen into a message. It waits until the one before has
 * arrived, so that an old value never overtakes a new one; the feed keeps the rest meanwhile.
 */
export async function enqueueChanges(store: Store, id: string): Promise<void> {
  const webhook = (await loadWebhooks(store, id))[0]
  if (!webhook?.events.includes('records.changed') || webhook.after_seq === (await store.counter('seq')))
    return
  if (await hasPendingDelivery(store, id, bodyPrefix('records.changed'))) return
  const collections = await loadCollections(store)
  const collection = collections.find(({ name }) => name === webhook.collection)
  // A `change` on a field that has gone would let nothing through, so the changes wait, as they do for a `where`.
  if (collection) checkAlert(webhook, collection)
  const needsRates = (webhook.currency ?? webhook.change) !== undefined
  const rates = needsRates ? await loadExchangeRates(store, collections) : new ExchangeRates([])
  const conversion = webhook.currency && new Conversion(webhook.currency, rates)
  const converted = conversion ? collections.map((each) => withConversion(each, conversion)) : collections
  const scope = await parseFeedScope(store, webhook, converted)
  const {
    changes: all,
    reached,
    more,
  } = await readChangesAfter(store, scope, webhook.after_seq, MAX_CHANGES_PER_MESSAGE)
  const changes = all.filter((change) => matchesAlert(webhook, collection, rates, change))
  const next = await writeFeedCursor(store, reached)
  await store.write(async (writer) => {
    const hasAdvanced = await advanceWebhook(writer, id, webhook.after_seq, reached)
    if (hasAdvanced && changes.length > 0)
      await enqueueDelivery(writer, id, 'records.changed', { changes, next })
    else if (more) writer.signal('webhooks')
  })
}
