import type { FastifyInstance } from 'fastify'
import { Histogram, type Registry } from 'prom-client'

/** Counts and times every request. Refusals are logged at `info`, successes only at `debug`. */
export function observeRequests(app: FastifyInstance, metrics: Registry): void {
  const durations = new Histogram({
    name: 'gleanery_http_request_duration_seconds',
    help: 'Time taken to answer HTTP requests',
    labelNames: ['method', 'route', 'status'],
    buckets: [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10],
    registers: [metrics],
  })
  app.addHook('onResponse', (request, { statusCode: status, elapsedTime: ms }, done) => {
    const { method } = request
    const route = request.routeOptions.url ?? 'unknown'
    durations.observe({ method, route, status }, ms / 1000)
    // The route stands in for the URL, into which a caller may have pasted a key.
    app.log[status < 400 ? 'debug' : 'info']({ request: request.id, method, route, status, ms }, 'answered')
    done()
  })
}
