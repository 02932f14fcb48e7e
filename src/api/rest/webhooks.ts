import Type from 'typebox'
import { Webhook, WebhookRequest } from '../../crawl/webhooks/shapes.ts'
import type { Services } from '../../service/services.ts'
import { ById } from '../shapes.ts'
import type { Api } from '../types.ts'
import { NoContent } from './common.ts'

const tags = ['Webhooks']

export function webhookRoutes(app: Api, { webhooks }: Services): void {
  app.post('/v1/webhooks', {
    schema: {
      operationId: 'createWebhook',
      summary: 'Create a webhook; only this answer shows its signing secret',
      tags,
      body: WebhookRequest,
      response: { 201: Webhook },
    },
    handler: async ({ body }, reply) => {
      const webhook = await webhooks.create(body)
      reply.code(201).header('location', `/v1/webhooks/${webhook.id}`)
      return webhook
    },
  })

  app.get('/v1/webhooks', {
    schema: {
      operationId: 'listWebhooks',
      summary: 'List the webhooks',
      tags,
      response: { 200: Type.Object({ webhooks: Type.Array(Webhook) }) },
    },
    handler: async () => ({ webhooks: await webhooks.list() }),
  })

  app.get('/v1/webhooks/:id', {
    schema: {
      operationId: 'getWebhook',
      summary: 'Get a webhook, with the state of its deliveries',
      tags,
      params: ById,
      response: { 200: Webhook },
    },
    handler: ({ params }) => webhooks.get(params.id),
  })

  app.delete('/v1/webhooks/:id', {
    schema: {
      operationId: 'deleteWebhook',
      summary: 'Delete a webhook',
      tags,
      params: ById,
      response: { 204: NoContent },
    },
    handler: async ({ params }, reply) => {
      await webhooks.remove(params.id)
      return reply.code(204).send(null)
    },
  })
}
