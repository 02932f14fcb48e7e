import { pick } from 'es-toolkit'
import Type from 'typebox'
import { Me } from '../../service/access/shapes.ts'
import { SearchEngine } from '../../service/queries/shapes.ts'
import type { Services } from '../../service/services.ts'
import type { Api } from '../types.ts'
import { needs } from './common.ts'

const tags = ['Server']

export function systemRoutes(app: Api, { queries, metrics, checkReadiness }: Services): void {
  app.get('/health', {
    ...needs('none'),
    schema: {
      operationId: 'getHealth',
      summary: 'Whether the server is up, and what answers searches',
      tags,
      response: { 200: Type.Object({ status: Type.Literal('ok'), search: SearchEngine }) },
    },
    handler: async () => ({ status: 'ok' as const, search: await queries.engine() }),
  })

  app.get('/ready', {
    ...needs('none'),
    schema: {
      operationId: 'getReadiness',
      summary: 'Whether the store answers, the index moves and the engine runs; 503 names what does not',
      tags,
      response: { 200: Type.Object({ status: Type.Literal('ok') }) },
    },
    handler: () => checkReadiness().then(() => ({ status: 'ok' as const })),
  })

  app.get('/v1/me', {
    ...needs('none'),
    schema: {
      operationId: 'getRole',
      summary: "What the caller's key, or the lack of one, allows",
      tags,
      response: { 200: Me },
    },
    handler: ({ principal: { role, key } }) => ({
      role,
      limits: key && pick(key, ['collections', 'actions', 'expiresAt']),
    }),
  })

  app.get('/metrics', {
    schema: {
      operationId: 'getMetrics',
      summary: 'Metrics for Prometheus',
      tags,
      produces: ['text/plain'],
      response: { 200: Type.String({ description: "Prometheus's text format" }) },
    },
    handler: async (_request, reply) => reply.type(metrics.contentType).send(await metrics.metrics()),
  })
}
