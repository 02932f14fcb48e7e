import { randomBytes, randomUUID } from 'node:crypto'
import { parseWebhookFilter } from '../crawl/webhooks/changes.ts'
import { loadWebhooks, type StoredWebhook } from '../crawl/webhooks/outbox.ts'
import type { Webhook, WebhookRequest } from '../crawl/webhooks/shapes.ts'
import { errorFromIssues, errorMessage, GleaneryError } from '../errors.ts'
import { parseHttpUrl } from '../fetch/url.ts'
import type { Catalog } from '../store/catalog.ts'
import type { Store } from '../store/store.ts'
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
    const own = store.db.selectFrom('deliveries').where('webhook', '=', webhook.id)
    const { all, waiting } = await own
      .select(({ fn }) => [fn.countAll<number>().as('all'), fn.count<number>('due_at').as('waiting')])
      .executeTakeFirstOrThrow()
    const failed = await own
      .select('last_error')
      .where('last_error', 'is not', null)
      .orderBy('created_at', 'desc')
      .limit(1)
      .executeTakeFirst()
    const deliveries = {
      waiting,
      abandoned: all - waiting,
      lastError: findFilterError(webhook) ?? failed?.last_error ?? null,
    }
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
        await writer.db
          .insertInto('webhooks')
          .values({ id, definition: JSON.stringify(request), secret, after_seq, created_at: Date.now() })
          .execute()
      })
      return { ...(await get(id)), secret }
    },

    async remove(id) {
      await get(id)
      await store.write(async ({ db }) => {
        await db.deleteFrom('deliveries').where('webhook', '=', id).execute()
        await db.deleteFrom('webhooks').where('id', '=', id).execute()
      })
    },
  }
}
