import type { FastifyReply } from 'fastify'
import {
  SearchAllAnswer,
  SearchAllRequest,
  SearchAnswer,
  SearchRequest,
} from '../../service/queries/shapes.ts'
import { ByName } from '../shapes.ts'
import type { Api } from '../types.ts'
import { validatorCompiler } from '../validation.ts'
import { needs } from './common.ts'

const tags = ['Search']

// A repeated search gets the same object from the cache, which need not be written out again.
const written = new WeakMap<object, string>()

function send(reply: FastifyReply, answer: object): void {
  const json = written.get(answer) ?? JSON.stringify(answer)
  written.set(answer, json)
  reply.type('application/json; charset=utf-8').send(json)
}

export function searchRoutes(app: Api): void {
  app.setValidatorCompiler(validatorCompiler('query_invalid'))

  app.get('/v1/collections/:name/search', {
    ...needs('search'),
    schema: {
      operationId: 'search',
      summary: 'Search a collection',
      tags,
      params: ByName,
      querystring: SearchRequest,
      response: { 200: SearchAnswer },
    },
    handler: async ({ params, query, services }, reply) =>
      send(reply, await services.queries.forJob(reply.startJob()).search(params.name, query)),
  })

  app.post('/v1/collections/:name/search', {
    ...needs('search'),
    schema: {
      operationId: 'searchByPost',
      summary: 'Search a collection, with the query as JSON',
      tags,
      params: ByName,
      body: SearchRequest,
      response: { 200: SearchAnswer },
    },
    handler: async ({ params, body, services }, reply) =>
      send(reply, await services.queries.forJob(reply.startJob()).search(params.name, body)),
  })

  app.get('/v1/search', {
    ...needs('search'),
    schema: {
      operationId: 'searchAll',
      summary: 'Search all collections',
      tags,
      querystring: SearchAllRequest,
      response: { 200: SearchAllAnswer },
    },
    handler: async ({ query, services }, reply) =>
      send(reply, await services.queries.forJob(reply.startJob()).searchAll(query)),
  })
}
