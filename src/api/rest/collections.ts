import Type from 'typebox'
import type { Services } from '../../service/services.ts'
import { CollectionUpdate, CountedCollection } from '../../service/shapes.ts'
import { MatchDecision } from '../../store/query/shapes.ts'
import { ByName } from '../shapes.ts'
import type { Api } from '../types.ts'
import { NoContent, needs } from './common.ts'

const tags = ['Collections']

export function collectionRoutes(app: Api, { collections }: Services): void {
  app.get('/v1/collections', {
    ...needs('read'),
    schema: {
      operationId: 'listCollections',
      summary: 'List the collections, with their fields and counts',
      tags,
      response: { 200: Type.Object({ collections: Type.Array(CountedCollection) }) },
    },
    handler: async ({ services }) => ({ collections: await services.collections.list() }),
  })

  app.get('/v1/collections/:name', {
    ...needs('read'),
    schema: {
      operationId: 'getCollection',
      summary: 'Get a collection',
      tags,
      params: ByName,
      response: { 200: CountedCollection },
    },
    handler: ({ params, services }) => services.collections.get(params.name),
  })

  app.patch('/v1/collections/:name', {
    schema: {
      operationId: 'retypeCollection',
      summary:
        "Change a collection's settings; or retype, rename or drop fields, in its records and templates",
      tags,
      params: ByName,
      body: CollectionUpdate,
      response: { 200: CountedCollection },
    },
    handler: ({ params, body }) => collections.update(params.name, body),
  })

  app.delete('/v1/collections/:name', {
    schema: {
      operationId: 'deleteCollection',
      summary: 'Erase a collection that no template uses, with its children and their history',
      tags,
      params: ByName,
      response: { 204: NoContent },
    },
    handler: async ({ params }, reply) => {
      await collections.remove(params.name)
      return reply.code(204).send(null)
    },
  })

  app.post('/v1/collections/:name/matches', {
    schema: {
      operationId: 'decideMatch',
      summary: 'Say whether two records are one thing',
      tags,
      params: ByName,
      body: MatchDecision,
      response: { 200: MatchDecision },
    },
    handler: ({ params, body }) => collections.decideMatch(params.name, body),
  })
}
