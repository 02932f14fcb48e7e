import type { FastifyInstance } from 'fastify'

const SWEEP_MS = 20
const GRACE_MS = 5000

/**
 * On closing, answers that are under way get a little time to finish. Left alone, Node would wait for the
 * slowest download, and then for each of those connections to time out.
 */
export function drainOnClose(app: FastifyInstance): void {
  app.addHook('preClose', async () => {
    const { server } = app
    const sweep = setInterval(() => server.closeIdleConnections(), SWEEP_MS).unref()
    const deadline = setTimeout(() => server.closeAllConnections(), GRACE_MS).unref()
    server.once('close', () => {
      clearInterval(sweep)
      clearTimeout(deadline)
    })
  })
}
