import { hash, timingSafeEqual } from 'node:crypto'
import rateLimit from '@fastify/rate-limit'
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify'
import Type, { type Static } from 'typebox'
import { GleaneryError } from '../errors.ts'
import type { Settings } from '../settings.ts'

export interface Keys {
  admin: string
  read: string
}

export const Role = Type.Enum(['admin', 'read', 'none'])
export type Role = Static<typeof Role>

declare module 'fastify' {
  interface FastifyRequest {
    role: Role
  }
  interface FastifyContextConfig {
    /** The least role that may call the route. Without it, only the admin may. */
    needs?: Role
  }
}

export function checkAccess(role: Role, needs: Role = 'admin'): GleaneryError | undefined {
  if (role === 'admin' || needs === 'none' || role === needs) return undefined
  return role === 'none'
    ? new GleaneryError('unauthorized', 'Send a valid key in the header "Authorization: Bearer <key>"')
    : new GleaneryError('forbidden', 'The read key may only query records; this needs the admin key')
}

// Digests have one length, so that a comparison gives away neither a key's text nor its length.
const sha256 = (key: string): Buffer => hash('sha256', key, 'buffer')

function createRoleLookup(keys: Keys, publicRead: boolean): (authorization?: string) => Role {
  const admin = sha256(keys.admin)
  const read = sha256(keys.read)
  return (authorization) => {
    const key = authorization?.match(/^bearer +(.+)/i)?.[1]
    if (key === undefined) return publicRead ? 'read' : 'none'
    const given = sha256(key)
    if (timingSafeEqual(given, admin)) return 'admin'
    return timingSafeEqual(given, read) ? 'read' : 'none'
  }
}

/** Settles who is calling, how often and whether they may, all before a body is read. */
export async function guardRoutes(app: FastifyInstance, keys: Keys, settings: Settings): Promise<void> {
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

  app.decorateRequest('role', 'none')
  app.addHook('onRequest', (request, reply, done) => {
    request.role = lookUpRole(request.headers.authorization)
    if (request.role === 'admin') return done()
    const denial = request.is404 ? undefined : checkAccess(request.role, request.routeOptions.config.needs)
    if (settings.rateLimit === 0) done(denial)
    else checkRate(request, reply).then(() => done(denial), done)
  })
}
