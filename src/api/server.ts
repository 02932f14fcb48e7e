import Fastify, { type FastifyBaseLogger, type FastifyInstance, LogController } from 'fastify'
import type { Logger } from 'pino'
import type { Services } from '../service/services.ts'
import type { Settings } from '../settings.ts'
import { guardRoutes, type Keys } from './access.ts'
import { acceptJson } from './bodies.ts'
import { allowOrigins } from './cors.ts'
import { drainOnClose } from './drain.ts'
import { graphqlRoutes } from './graphql/routes.ts'
import { provideJobs } from './jobs.ts'
import { serializeLargeResponsesInTurns } from './large-responses.ts'
import { limits } from './limits.ts'
import { mcpRoutes } from './mcp/routes.ts'
import { describeRoutes } from './openapi/document.ts'
import { handleClientError, sendNotFound, sendProblem } from './problems.ts'
import { observeRequests } from './request-metrics.ts'
import { authoringRoutes } from './rest/authoring.ts'
import { collectionRoutes } from './rest/collections.ts'
import { crawlRoutes } from './rest/crawls.ts'
import { keptPageRoutes } from './rest/kept-pages.ts'
import { keyRoutes } from './rest/keys.ts'
import { recordRoutes } from './rest/records.ts'
import { searchRoutes } from './rest/search.ts'
import { systemRoutes } from './rest/system.ts'
import { templateRoutes } from './rest/templates.ts'
import { webhookRoutes } from './rest/webhooks.ts'
import { servePages } from './static-pages.ts'
import { validatorCompiler } from './validation.ts'

export interface ApiOptions {
  services: Services
  settings: Settings
  keys: Keys
  log: Logger
}

const ROUTES = [
  systemRoutes,
  templateRoutes,
  authoringRoutes,
  crawlRoutes,
  keptPageRoutes,
  collectionRoutes,
  searchRoutes,
  recordRoutes,
  webhookRoutes,
  keyRoutes,
  graphqlRoutes,
  mcpRoutes,
]

// Helmet computes its headers for each request, so it is used for the web pages only. JSON needs just these two.
const DATA_HEADERS = {
  'content-security-policy': "default-src 'none'; frame-ancestors 'none'",
  'x-content-type-options': 'nosniff',
}

export async function buildApi({ services, settings, keys, log }: ApiOptions): Promise<FastifyInstance> {
  const app = Fastify({
    loggerInstance: log as FastifyBaseLogger,
    childLoggerFactory: (logger) => logger,
    logController: new LogController({ disableRequestLogging: true }),
    bodyLimit: limits.bodyBytes,
    requestTimeout: 120_000,
    trustProxy: settings.trustProxy.length > 0 && settings.trustProxy,
    routerOptions: { ignoreTrailingSlash: true, maxParamLength: 1024 },
    return503OnClosing: false,
    frameworkErrors: sendProblem,
    clientErrorHandler: handleClientError,
  })
  app.setValidatorCompiler(validatorCompiler('bad_request'))
  app.setSerializerCompiler(() => JSON.stringify)
  app.setErrorHandler(sendProblem)
  app.setNotFoundHandler(sendNotFound)
  acceptJson(app)
  observeRequests(app, services.metrics)
  drainOnClose(app)
  serializeLargeResponsesInTurns(app)
  provideJobs(app, settings.queryTimeoutMs)
  await allowOrigins(app, settings.corsOrigins)
  await guardRoutes(app, services, keys, settings)
  await describeRoutes(app)

  await app.register(servePages)
  await app.register(async (data) => {
    data.addHook('onRequest', (_request, reply, done) => {
      reply.headers(DATA_HEADERS)
      done()
    })
    for (const routes of ROUTES) await data.register(async (scope) => routes(scope, services))
  })
  return app
}
