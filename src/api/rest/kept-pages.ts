import type { FastifyReply } from 'fastify'
import Type from 'typebox'
import type { Services } from '../../service/services.ts'
import type { KeptPageQuery } from '../../service/shapes.ts'
import { StrictObject } from '../../template/format/common.ts'
import { ById, ByName } from '../shapes.ts'
import type { Api } from '../types.ts'

const common = {
  tags: ['Crawls'],
  produces: ['text/plain'],
  response: { 200: Type.String({ description: "The page's source, with its credentials removed" }) },
}

export function keptPageRoutes(app: Api, { keptPages }: Services): void {
  /** A site's markup must never run on this server's origin. */
  async function sendAsText(reply: Pick<FastifyReply, 'headers'>, query: KeptPageQuery): Promise<string> {
    const { id, crawl, fetchedAt, text } = await keptPages.get(query)
    reply.headers({
      'content-type': 'text/plain; charset=utf-8',
      'x-content-type-options': 'nosniff',
      'content-security-policy': "default-src 'none'; sandbox",
      'cache-control': 'no-store',
      'gleanery-kept-page': id,
      'gleanery-crawl': crawl,
      'gleanery-fetched-at': fetchedAt,
    })
    return text
  }

  app.get('/v1/collections/:name/records/:id/page', {
    schema: {
      ...common,
      operationId: 'getRecordPage',
      summary: 'Get the kept page that a record came from, as text',
      params: Type.Object({ ...ByName.properties, ...ById.properties }),
    },
    handler: ({ params }, reply) => sendAsText(reply, { collection: params.name, record: params.id }),
  })

  app.get('/v1/crawls/:id/page', {
    schema: {
      ...common,
      operationId: 'getCrawlPage',
      summary: "Get the kept page behind a URL in a crawl's report, as text",
      params: ById,
      querystring: StrictObject({ url: Type.String() }),
    },
    handler: ({ params, query }, reply) => sendAsText(reply, { crawl: params.id, url: query.url }),
  })

  app.get('/v1/kept-pages/:id', {
    schema: {
      ...common,
      operationId: 'getKeptPage',
      summary: "Get a kept page by the id in a crawl's list of pages, as text",
      params: ById,
    },
    handler: ({ params }, reply) => sendAsText(reply, { id: params.id }),
  })
}
