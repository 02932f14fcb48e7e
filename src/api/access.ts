import { hash, timingSafeEqual } from 'node:crypto'
import rateLimit from '@fastify/rate-limit'
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify'
import { GleaneryError } from '../errors.ts'
import {
  describeRefusal,
  isPermitted,
  type Permission,
  type Principal,
} from '../service/access/permissions.ts'
import { SCOPED_KEY_PREFIX } from '../service/access/scoped-keys.ts'
import { restrictServices } from '../service/access/scoped-services.ts'
import type { Services } from '../service/services.ts'
import type { Settings } from '../settings.ts'

export interface Keys {
  admin: string
  read: string
}

declare module 'fastify' {
  interface FastifyRequest {
    principal: Principal
    /** The services within the limits of the caller's key. Every route that is not the admin's alone must use these. */
    services: Services
  }
  interface FastifyContextConfig {
    /** What the route asks of its caller. Without it, only the admin may call. */
    needs?: Permission
  }
}

function readKey({ headers }: FastifyRequest): string | undefined {
  return headers.authorization?.match(/^bearer +(.+)/i)?.[1]
}

/** What the request presents as a scoped key, valid or not. */
export function readScopedKey(request: FastifyRequest): string | undefined {
  const key = readKey(request)
  return key?.startsWith(SCOPED_KEY_PREFIX) ? key : undefined
}

// Digests have one length, so that a comparison gives away neither a key's text nor its length.
const sha256 = (key: string): Buffer => hash('sha256', key, 'buffer')

function createRoleLookup(keys: Keys, publicRead: boolean): (key?: string) => 'admin' | 'read' | 'none' {
  const admin = sha256(keys.admin)
  const read = sha256(keys.read)
  return (key) => {
    if (key === undefined) return publicRead ? 'read' : 'none'
    const given = sha256(key)
    if (timingSafeEqual(given, admin)) return 'admin'
    return timingSafeEqual(given, read) ? 'read' : 'none'
  }
}

/** Settles who is calling, how often and whether they may, all before a body is read. */
export async function guardRoutes(
  app: FastifyInstance,
  services: Services,
  keys: Keys,
  settings: Settings,
): Promise<void> {
  const lookUpRole = createRoleLookup(keys, settings.publicRead)
  await app.register(rateLimit, { global: false, max: settings.rateLimit, timeWindow: 60_000 })
  const count = app.createRateLimit()

  async function checkRate(request: FastifyRequest, reply: FastifyReply): Promise<void> {
    const usage = await count(request)
    if (usage.isAllowed || !usage.isExceeded) return
    reply.header('retry-after', usage.ttlInSeconds)
    throw new GleaneryError(
      'rate_limited',
      `More than ${usage.max} requests in a minute; try again in ${usage.ttlInSeconds} s`,
    )
  }

  async function admit(request: FastifyRequest, reply: FastifyReply): Promise<void> {
    // First, so that guesses at a key cannot keep the store busy.
    if (settings.rateLimit > 0) await checkRate(request, reply)
    const presented = request.principal.role === 'none' && readScopedKey(request)
    const key = presented && (await services.keys.authenticate(presented))
    if (key) {
      request.principal = { role: 'scoped', key }
      request.services = restrictServices(services, key)
    }
    const { needs } = request.routeOptions.config
    if (request.is404 || isPermitted(request.principal, needs)) return
    if (presented && !key)
      throw new GleaneryError('unauthorized', 'The key is not known: it is mistyped, revoked or expired')
    throw describeRefusal(request.principal, needs)
  }

  app.decorateRequest('principal')
  app.decorateRequest('services')
  app.addHook('onRequest', (request, reply, done) => {
    request.principal = { role: lookUpRole(readKey(request)) }
    request.services = services
    if (request.principal.role === 'admin') done()
    else admit(request, reply).then(() => done(), done)
  })
}
