import type { FastifyInstance, FastifyRequest } from 'fastify'
import { GleaneryError } from '../errors.ts'
import type { TemplateSource } from '../service/load-template.ts'
import { readJson } from './json.ts'

const utf8 = new TextDecoder('utf-8', { fatal: true })

// curl labels a body as a form unless it is told otherwise.
const UNSPECIFIC_TYPES = ['', 'text/plain', 'application/octet-stream', 'application/x-www-form-urlencoded']

function readMediaType(request: FastifyRequest): string {
  return request.headers['content-type']?.split(';')[0]?.trim().toLowerCase() ?? ''
}

function unsupported(mediaType: string, expected: string): GleaneryError {
  const given = mediaType ? `not ${mediaType}` : 'but it is missing'
  return new GleaneryError('unsupported_media_type', `The Content-Type must be ${expected}, ${given}`)
}

function decodeUtf8(bytes: Buffer): string {
  try {
    return utf8.decode(bytes)
  } catch {
    throw new GleaneryError('bad_request', 'The body is not in UTF-8')
  }
}

function acceptBodies(app: FastifyInstance, read: (bytes: Buffer, mediaType: string) => unknown): void {
  app.removeAllContentTypeParsers()
  app.addContentTypeParser('*', { parseAs: 'buffer' }, async (request: FastifyRequest, bytes: Buffer) =>
    bytes.length === 0 ? undefined : read(bytes, readMediaType(request)),
  )
}

/** Bodies are JSON. An empty one is no body, whatever its content type. */
export function acceptJson(app: FastifyInstance): void {
  acceptBodies(app, (bytes, mediaType) => {
    if (!/[/+]json$/.test(mediaType)) throw unsupported(mediaType, 'application/json')
    return readJson(decodeUtf8(bytes), 'body')
  })
}

/** Bodies stay bytes, so that the template's reader can name the line of a fault. */
export function acceptTemplates(app: FastifyInstance): void {
  acceptBodies(app, (content, mediaType): TemplateSource => {
    const format = (['json', 'yaml', 'xml'] as const).find((name) => mediaType.endsWith(name))
    if (format || UNSPECIFIC_TYPES.includes(mediaType)) return { content, format }
    throw unsupported(mediaType, 'application/json, application/yaml or application/xml')
  })
}
