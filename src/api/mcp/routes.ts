import { GleaneryError } from '../../errors.ts'
import { needs } from '../rest/common.ts'
import type { Api } from '../types.ts'

/** The Model Context Protocol over streamable HTTP. It keeps no sessions, so any server of a cluster can answer. */
export function mcpRoutes(app: Api): void {
  app.post('/mcp', {
    ...needs('read'),
    handler: async (request, reply) => {
      // The protocol has dropped batches, which would get round the limits on rate and size.
      if (Array.isArray(request.body))
        throw new GleaneryError('bad_request', 'Send one JSON-RPC message in each request, not a batch')
      const { handleMessage } = await import('./server.ts')
      return handleMessage(request, reply.startJob())
    },
  })

  // So a client learns that there is no stream to open, and no session to end.
  app.route({
    ...needs('read'),
    method: ['GET', 'DELETE'],
    url: '/mcp',
    handler: (_request, reply) => reply.code(405).header('allow', 'POST').send(),
  })
}
