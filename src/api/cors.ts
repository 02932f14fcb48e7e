import cors, { type FastifyCorsOptions } from '@fastify/cors'
import type { FastifyInstance, FastifyRequest } from 'fastify'
import { readScopedKey } from './access.ts'

const OPTIONS: FastifyCorsOptions = {
  methods: ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE'],
  exposedHeaders: ['content-disposition', 'etag', 'gleanery-unconverted', 'location', 'retry-after'],
  strictPreflight: false,
  maxAge: 3600,
}

const FOR_SCOPED_KEYS: FastifyCorsOptions = { ...OPTIONS, origin: '*', methods: ['GET', 'HEAD', 'POST'] }
const FOR_OTHERS: FastifyCorsOptions = { origin: false }

/** A preflight does not carry the key, and says only that one will be sent. */
function mayHaveScopedKey(request: FastifyRequest): boolean {
  if (request.method !== 'OPTIONS') return readScopedKey(request) !== undefined
  return /\bauthorization\b/i.test(request.headers['access-control-request-headers'] ?? '')
}

/** With a list of origins, their pages may use any key. Without one, any page may use a scoped key, and no other. */
export async function allowOrigins(app: FastifyInstance, origins: string[]): Promise<void> {
  if (origins.length > 0) await app.register(cors, { ...OPTIONS, origin: origins })
  else
    await app.register(cors, {
      delegator: (request, done) => done(null, mayHaveScopedKey(request) ? FOR_SCOPED_KEYS : FOR_OTHERS),
    })
}
