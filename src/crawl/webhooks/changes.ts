import { GleaneryError } from '../../errors.ts'
import type { Filter } from '../../query/filter.ts'
import { parseWhere } from '../../query/where.ts'
import { loadCollections } from '../../store/catalog.ts'
import { parseFeedScope, readChangesAfter } from '../../store/query/feed/changes.ts'
import { writeFeedCursor } from '../../store/query/feed/cursor.ts'
import type { Collection } from '../../store/shapes.ts'
import type { Store } from '../../store/store.ts'
import { advanceWebhook, hasPendingDelivery } from '../../store/webhooks.ts'
import { bodyPrefix, enqueueDelivery, loadWebhooks } from './outbox.ts'
import type { WebhookRequest } from './shapes.ts'

const MAX_CHANGES_PER_MESSAGE = 100

/** Throws if the collection or the `where` does not fit the collections as they are. */
export function parseWebhookFilter(
  { collection: name, where }: WebhookRequest,
  collections: Collection[],
): Filter | undefined {
  if (name === undefined && where === undefined) return undefined
  const collection = collections.find((candidate) => candidate.name === name)
  if (!collection) {
    throw new GleaneryError(
      'bad_request',
      name === undefined ? '`where` needs a `collection`' : `There is no collection "${name}"`,
    )
  }
  return where && parseWhere(where, collection, collections, { isFeed: true })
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
  const scope = await parseFeedScope(store, webhook, await loadCollections(store))
  const { changes, reached, more } = await readChangesAfter(
    store,
    scope,
    webhook.after_seq,
    MAX_CHANGES_PER_MESSAGE,
  )
  const next = await writeFeedCursor(store, reached)
  await store.write(async (writer) => {
    const hasAdvanced = await advanceWebhook(writer, id, webhook.after_seq, reached)
    if (hasAdvanced && changes.length > 0)
      await enqueueDelivery(writer, id, 'records.changed', { changes, next })
    else if (more) writer.signal('webhooks')
  })
}
