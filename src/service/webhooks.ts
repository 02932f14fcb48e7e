import { randomBytes, randomUUID } from 'node:crypto'
import { parseWebhookFilter } from '../crawl/webhooks/changes.ts'
import { loadWebhooks, type StoredWebhook } from '../crawl/webhooks/outbox.ts'
import type { Webhook, WebhookRequest } from '../crawl/webhooks/shapes.ts'
import { errorFromIssues, errorMessage, GleaneryError } from '../errors.ts'
import { parseHttpUrl } from '../fetch/url.ts'
import type { Catalog } from '../store/catalog.ts'
import type { Store } from '../store/store.ts'
import { deleteWebhook, insertWebhook, summarizeDeliveries } from '../store/webhooks.ts'
import type { WebhookService } from './services.ts'
import { getTemplate } from './templates.ts'

const MAX_WEBHOOKS = 200

function checkUrl(text: string): void {
  const url = parseHttpUrl(text)
  if (url && !url.username && !url.password) return
  const message = url
    ? 'cannot hold a user or password, which would not be sent. Verify the signature instead'
    : 'must be an http or https URL'
  throw errorFromIssues('bad_request', [{ path: 'url', message }])
}

export function createWebhookService(store: Store, catalog: Catalog): WebhookService {
  /** Its changes wait for as long as its filter does not fit the collection. */
  function findFilterError(webhook: WebhookRequest): string | undefined {
    try {
      parseWebhookFilter(webhook, catalog.all())
    } catch (error) {
      return errorMessage(error)
    }
    return undefined
  }

  async function present({
    secret: _secret,
    after_seq: _after,
    created_at,
    ...webhook
  }: StoredWebhook): Promise<Webhook> {
    const deliveries = await summarizeDeliveries(store, webhook.id)
    deliveries.lastError = findFilterError(webhook) ?? deliveries.lastError
    return { ...webhook, createdAt: new Date(created_at).toISOString(), deliveries }
  }

  async function get(id: string): Promise<Webhook> {
    const webhook = (await loadWebhooks(store)).find((candidate) => candidate.id === id)
    if (!webhook) throw new GleaneryError('not_found', `There is no webhook "${id}"`)
    return present(webhook)
  }

  return {
    get,
    list: async () => Promise.all((await loadWebhooks(store)).map(present)),

    async create(request) {
      checkUrl(request.url)
      parseWebhookFilter(request, catalog.all())
      const id = randomUUID()
      const secret = `whsec_${randomBytes(32).toString('base64')}`
      await store.write(async (writer) => {
        if (request.template !== undefined) await getTemplate(writer, request.template)
        if ((await loadWebhooks(writer)).length >= MAX_WEBHOOKS)
          throw new GleaneryError('too_large', `There may be ${MAX_WEBHOOKS} webhooks at most`)
        const after_seq = (await writer.reserve('seq', 0)) - 1
        const definition = JSON.stringify(request)
        await insertWebhook(writer, { id, definition, secret, after_seq, created_at: Date.now() })
      })
      return { ...(await get(id)), secret }
    },

    async remove(id) {
      await get(id)
      await store.write((writer) => deleteWebhook(writer, id))
    },
  }
}
