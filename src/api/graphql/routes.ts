import type { FastifyReply, FastifyRequest } from 'fastify'
import type { GraphQLError } from 'graphql'
import Type from 'typebox'
import { GleaneryError } from '../../errors.ts'
import type { Services } from '../../service/services.ts'
import { Nullable } from '../../store/shapes.ts'
import { setErrorHeaders, toPublicError } from '../problems.ts'
import { needs } from '../rest/common.ts'
import type { Api } from '../types.ts'
import type { EngineProvider, GraphqlRequest } from './engine.ts'
import { RequestContext } from './request-context.ts'

const STRICT_TYPE = 'application/graphql-response+json'

const AnyObject = Type.Record(Type.String(), Type.Unknown())

const Body = Type.Object({
  query: Type.String(),
  operationName: Type.Optional(Nullable(Type.String())),
  variables: Type.Optional(Nullable(AnyObject)),
  extensions: Type.Optional(Nullable(AnyObject)),
})

const Query = Type.Object({
  query: Type.String(),
  operationName: Type.Optional(Type.String()),
  variables: Type.Optional(AnyObject),
  extensions: Type.Optional(AnyObject),
})

type ReportedError = Partial<Pick<GraphQLError, 'locations' | 'path'>> & {
  message: string
  extensions: Pick<GleaneryError, 'code' | 'issues'>
}

function formatError({ message, code, issues }: GleaneryError): ReportedError {
  return { message, extensions: { code, issues } }
}

/** An error with a path arose while a field ran. Any other is an error in the document or its variables. */
function formatGraphqlError(error: GraphQLError, request: FastifyRequest): ReportedError {
  const { message, locations, path, originalError } = error
  const cause = path
    ? toPublicError(originalError ?? error, request)
    : new GleaneryError('query_invalid', message)
  return { ...formatError(cause), locations, path }
}

/** GraphQL over HTTP, as https://graphql.github.io/graphql-over-http/ describes it. */
export function graphqlRoutes(app: Api, { catalog }: Services): void {
  let loading: Promise<EngineProvider> | undefined

  async function handle(
    operation: GraphqlRequest,
    request: FastifyRequest,
    reply: FastifyReply,
  ): Promise<unknown> {
    loading ??= import('./engine.ts').then(({ createEngineProvider }) => createEngineProvider(catalog))
    const { services, principal } = request
    const engine = await (await loading)(services.catalog.all())
    if (request.method !== 'POST' && engine.isMutation(operation)) {
      const error = new GleaneryError('bad_request', 'A mutation must be sent by POST')
      return reply
        .code(405)
        .header('allow', 'POST')
        .send({ errors: [formatError(error)] })
    }
    const isStrict = request.headers.accept?.includes(STRICT_TYPE)
    reply.type(`${isStrict ? STRICT_TYPE : 'application/json'}; charset=utf-8`)

    const work = new RequestContext(services, principal, reply.startJob())
    const { data, errors } = await engine.run(operation, work)
    const json = data ? await work.serialize(data) : JSON.stringify(data)
    if (work.limitError) return { data: null, errors: [formatError(toPublicError(work.limitError, request))] }
    if (!errors) return `{"data":${json}}`
    const reports = errors.map((error) => formatGraphqlError(error, request))
    if (data === undefined && isStrict) reply.code(400)
    if (reports.some(({ extensions }) => extensions.code === 'forbidden')) reply.code(403)
    return { data, errors: reports }
  }

  app.setErrorHandler((thrown, request, reply) => {
    const error = toPublicError(thrown, request)
    setErrorHeaders(reply, error).send({ errors: [formatError(error)] })
  })
  app.get('/graphql', {
    ...needs('read'),
    schema: { querystring: Query },
    handler: (request, reply) => handle(request.query, request, reply),
  })
  app.post('/graphql', {
    ...needs('read'),
    schema: { body: Body },
    handler: (request, reply) => handle(request.body, request, reply),
  })
}
