import Type from 'typebox'
import { CreatedKey, KeyRequest, ScopedKey } from '../../service/access/shapes.ts'
import type { Services } from '../../service/services.ts'
import { ById } from '../shapes.ts'
import type { Api } from '../types.ts'
import { NoContent } from './common.ts'

const tags = ['Keys']

export function keyRoutes(app: Api, { keys }: Services): void {
  app.post('/v1/keys', {
    schema: {
      operationId: 'createKey',
      summary: 'Create a scoped key; only this answer shows it',
      tags,
      body: KeyRequest,
      response: { 201: CreatedKey },
    },
    handler: async ({ body }, reply) => reply.code(201).send(await keys.create(body)),
  })

  app.get('/v1/keys', {
    schema: {
      operationId: 'listKeys',
      summary: 'List the scoped keys, with their limits',
      tags,
      response: { 200: Type.Object({ keys: Type.Array(ScopedKey) }) },
    },
    handler: async () => ({ keys: await keys.list() }),
  })

  app.delete('/v1/keys/:id', {
    schema: {
      operationId: 'revokeKey',
      summary: 'Revoke a scoped key, at once and on every server',
      tags,
      params: ById,
      response: { 204: NoContent },
    },
    handler: async ({ params }, reply) => {
      await keys.revoke(params.id)
      return reply.code(204).send(null)
    },
  })
}
