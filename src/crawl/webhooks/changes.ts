import { GleaneryError } from '../../errors.ts'
import { loadCollections } from '../../store/catalog.ts'
import { changesAfter } from '../../store/query/changes.ts'
import { type Filter, parseWhere } from '../../store/query/where.ts'
import type { Collection } from '../../store/shapes.ts'
import type { Store } from '../../store/store.ts'
import { enqueueDelivery, type StoredWebhook } from './outbox.ts'
import type { WebhookRequest } from './shapes.ts'

const CHANGES_IN_A_MESSAGE = 100
/** The history keeps the rest until a slow receiver has caught up. */
const WAITING_MESSAGES = 20

/** Throws if the collection or the `where` does not fit the collections as they are. */
export function filterOf(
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
  return where && parseWhere(where, collection, collections)
}

/** Turns the changes that a webhook has not yet seen into messages. */
export async function enqueueChanges(store: Store, webhook: StoredWebhook): Promise<void> {
  const { id, collection, template } = webhook
  if (webhook.after_seq === (await store.counter('seq'))) return
  const filter = filterOf(webhook, await loadCollections(store))
  const waiting = await store.db
    .selectFrom('deliveries')
    .select('id')
    .where('webhook', '=', id)
    .where('due_at', 'is not', null)
    .execute()

  let after = webhook.after_seq
  for (let messages = waiting.length; messages < WAITING_MESSAGES; messages++) {
    const { changes, reached, more } = await changesAfter(store, {
      after,
      limit: CHANGES_IN_A_MESSAGE,
      collection,
      template,
      filter,
    })
    await store.write(async (writer) => {
      const { numUpdatedRows } = await writer.db
        .updateTable('webhooks')
        .set({ after_seq: reached })
        .where('id', '=', id)
        .where('after_seq', '=', after)
        .executeTakeFirstOrThrow()
      if (numUpdatedRows > 0 && changes.length > 0)
        await enqueueDelivery(writer, id, 'records.changed', { changes })
    })
    if (!more) return
    after = reached
  }
}
