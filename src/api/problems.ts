import { STATUS_CODES } from 'node:http'
import type { Socket } from 'node:net'
import type { ConnectionError, FastifyError, FastifyReply, FastifyRequest } from 'fastify'
import Type, { type Static } from 'typebox'
import { type ErrorCode, errorCatalogue, GleaneryError } from '../errors.ts'

export const PROBLEM_TYPE = 'application/problem+json'

export const Problem = Type.Object(
  {
    type: Type.String(),
    title: Type.String(),
    status: Type.Integer(),
    detail: Type.String(),
    code: Type.Enum(Object.keys(errorCatalogue) as ErrorCode[], { description: 'Stable: match on this' }),
    issues: Type.Array(
      Type.Object({
        path: Type.String({ description: 'The place in the input; empty for the input as a whole' }),
        message: Type.String(),
        line: Type.Optional(Type.Integer()),
        column: Type.Optional(Type.Integer()),
      }),
    ),
  },
  { description: 'A failure, as RFC 9457 describes' },
)
export type Problem = Static<typeof Problem>

function toProblem({ code, message, issues }: GleaneryError): Problem {
  const { title, status } = errorCatalogue[code]
  return { type: `urn:gleanery:problem:${code}`, title, status, detail: message, code, issues }
}

/** What a caller may know of a failure. An unexpected one is logged, and its message kept back. */
export function toPublicError(error: unknown, request: FastifyRequest): GleaneryError {
  const { statusCode = 500, message = '' } = (error ?? {}) as Partial<FastifyError>
  if (error instanceof GleaneryError && error.code !== 'internal') return error
  if (statusCode === 413) {
    const megabytes = request.routeOptions.bodyLimit / 1024 / 1024
    return new GleaneryError('too_large', `The body is larger than the limit of ${megabytes} MB`)
  }
  if (statusCode === 415)
    return new GleaneryError('unsupported_media_type', 'The content type cannot be read')
  if (statusCode >= 400 && statusCode < 500) return new GleaneryError('bad_request', message)
  request.log.error({ err: error, request: request.id }, 'request failed')
  return new GleaneryError('internal', `The server's log has the cause, under request ${request.id}`)
}

/** Sets the headers of a failure, in REST and GraphQL alike. */
export function setErrorHeaders(reply: FastifyReply, { code }: GleaneryError): FastifyReply {
  if (code === 'unauthorized') reply.header('www-authenticate', 'Bearer')
  // Fastify would close the connection under a caller that is still sending, which then never reads the answer.
  // Node discards the rest of the body instead, for as long as a request may take.
  if (code === 'too_large') reply.removeHeader('connection')
  return reply.removeHeader('content-disposition').code(errorCatalogue[code].status)
}

export function sendProblem(error: unknown, request: FastifyRequest, reply: FastifyReply): void {
  const failure = toPublicError(error, request)
  setErrorHeaders(reply, failure)
    .type(PROBLEM_TYPE)
    .send(JSON.stringify(toProblem(failure)))
}

export function sendNotFound(request: FastifyRequest, reply: FastifyReply): void {
  const route = `${request.method} ${request.url.split('?')[0]}`
  sendProblem(new GleaneryError('not_found', `There is no route ${route}; /docs lists them`), request, reply)
}

/** Answers what Node could not parse as a request at all. */
export function handleClientError(error: ConnectionError, socket: Socket): void {
  const problem = toProblem(
    error.code === 'HPE_HEADER_OVERFLOW'
      ? new GleaneryError('too_large', 'The URL and headers are too long; send a long search by POST')
      : new GleaneryError('bad_request', `The request could not be read as HTTP: ${error.message}`),
  )
  const body = JSON.stringify(problem)
  if (socket.writable) {
    socket.write(
      `HTTP/1.1 ${problem.status} ${STATUS_CODES[problem.status]}\r\nconnection: close\r\n` +
        `content-type: ${PROBLEM_TYPE}\r\ncontent-length: ${Buffer.byteLength(body)}\r\n\r\n${body}`,
    )
  }
  socket.destroy()
}
