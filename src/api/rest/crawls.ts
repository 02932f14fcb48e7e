import Type from 'typebox'
import { Crawl, CrawlRequest } from '../../crawl/shapes.ts'
import { RepairProposal } from '../../induce/examples/shapes.ts'
import type { Services } from '../../service/services.ts'
import {
  AcceptedRepair,
  ById,
  CrawlList,
  CrawlListRequest,
  CrawlPageList,
  CrawlPagesRequest,
} from '../shapes.ts'
import type { Api } from '../types.ts'
import { needs } from './common.ts'
import { createEventSender } from './events.ts'

const tags = ['Crawls']

export function crawlRoutes(app: Api, { crawls }: Services): void {
  const sendEvents = createEventSender(app)

  app.post('/v1/crawls', {
    ...needs('crawl'),
    schema: {
      operationId: 'startCrawl',
      summary: 'Start a crawl, which runs in the background',
      tags,
      body: CrawlRequest,
      response: { 202: Crawl },
    },
    handler: async ({ body, services }, reply) => {
      const crawl = await services.crawls.start(body)
      reply.code(202).header('location', `/v1/crawls/${crawl.id}`)
      return crawl
    },
  })

  app.get('/v1/crawls', {
    ...needs('crawl'),
    schema: {
      operationId: 'listCrawls',
      summary: 'List crawls, newest first',
      tags,
      querystring: CrawlListRequest,
      response: { 200: CrawlList },
    },
    handler: ({ query, services }) => services.crawls.list(query),
  })

  app.get('/v1/crawls/:id', {
    ...needs('crawl'),
    schema: { operationId: 'getCrawl', summary: 'Get a crawl', tags, params: ById, response: { 200: Crawl } },
    handler: ({ params, services }) => services.crawls.get(params.id),
  })

  app.get('/v1/crawls/:id/pages', {
    schema: {
      operationId: 'listCrawlPages',
      summary: "List a crawl's pages, with the cause of each failure",
      tags,
      params: ById,
      querystring: CrawlPagesRequest,
      response: { 200: CrawlPageList },
    },
    handler: ({ params, query }) => crawls.pages(params.id, query),
  })

  app.get('/v1/crawls/:id/events', {
    ...needs('crawl'),
    exposeHeadRoute: false,
    schema: {
      operationId: 'watchCrawl',
      summary: 'Follow a crawl to its end, as server-sent events',
      tags,
      params: ById,
      produces: ['text/event-stream'],
      response: { 200: Type.String({ description: "Each event's data is the whole crawl, as JSON" }) },
    },
    handler: async ({ params, services }, reply) => {
      const { id } = await services.crawls.get(params.id)
      return sendEvents(reply, (signal) => services.crawls.watch(id, signal))
    },
  })

  app.post('/v1/crawls/:id/cancel', {
    ...needs('crawl'),
    schema: {
      operationId: 'cancelCrawl',
      summary: 'Cancel a crawl',
      tags,
      params: ById,
      response: { 200: Crawl },
    },
    handler: ({ params, services }) => services.crawls.cancel(params.id),
  })

  app.post('/v1/crawls/:id/accept', {
    schema: {
      operationId: 'acceptCrawl',
      summary: 'Apply the changes that a held crawl kept back',
      tags,
      params: ById,
      response: { 200: Crawl },
    },
    handler: ({ params }) => crawls.accept(params.id),
  })

  app.get('/v1/crawls/:id/repair', {
    schema: {
      operationId: 'getRepair',
      summary: "Get the repair proposed for a held crawl's template",
      tags,
      params: ById,
      response: { 200: RepairProposal },
    },
    handler: ({ params }) => crawls.getRepair(params.id),
  })

  app.post('/v1/crawls/:id/repair', {
    schema: {
      operationId: 'acceptRepair',
      summary: 'Store the proposed repair as a new version, and crawl again',
      tags,
      params: ById,
      response: { 200: AcceptedRepair },
    },
    handler: ({ params }) => crawls.acceptRepair(params.id),
  })
}
