import { LRUCache } from 'lru-cache'
import type { Request } from 'playwright-core'
import type { Secrets } from '../access/secrets.ts'
import type { Client } from '../client.ts'
import type { Outgoing } from '../http/redirect.ts'

const CACHED_TYPES = new Set(['script', 'stylesheet'])
const CACHE_BYTES = 32 * 2 ** 20
const CACHE_MS = 10 * 60_000

// These belong to the connection or the session, not to the page.
const OWN_REQUEST_HEADER =
  /^(?:cookie|user-agent|accept-(?:encoding|language)|content-length|host|sec-ch-.*)$/
const OWN_REPLY_HEADER = /^(?:set-cookie|content-(?:encoding|length)|transfer-encoding|connection|location)$/

export interface Resource {
  status: number
  headers: Record<string, string>
  body: Buffer
}

export function outgoingOf(request: Request): Outgoing {
  const headers = Object.entries(request.headers()).filter(([name]) => !OWN_REQUEST_HEADER.test(name))
  return {
    url: request.url(),
    method: request.method(),
    headers: Object.fromEntries(headers),
    body: request.postDataBuffer() ?? undefined,
  }
}

/** Fetches what rendered pages ask for. Scripts and styles are kept, as a browser's cache would. */
export class Resources {
  readonly #client: Client
  readonly #secrets: Secrets
  readonly #cache = new LRUCache<string, Resource>({
    maxSize: CACHE_BYTES,
    sizeCalculation: ({ body }, url) => body.length + url.length + 1024,
    ttl: CACHE_MS,
  })

  constructor(client: Client, secrets: Secrets) {
    this.#client = client
    this.#secrets = secrets
  }

  async load(request: Request, terms: Pick<Outgoing, 'signal' | 'isAnonymous'>): Promise<Resource> {
    const isStatic = CACHED_TYPES.has(request.resourceType())
    const cached = isStatic && this.#cache.get(request.url())
    if (cached) return cached
    const reply = await this.#client.send({ ...outgoingOf(request), ...terms, purpose: 'resource' })
    const headers = Object.entries(reply.headers).filter(([name]) => !OWN_REPLY_HEADER.test(name))
    const resource = {
      status: reply.status,
      headers: Object.fromEntries(headers.map(([name, value]) => [name, String(value)])),
      body: this.#secrets.concealIn(reply.body ?? Buffer.alloc(0)),
    }
    const mayKeep = !/no-store|no-cache|max-age=0/.test(resource.headers['cache-control'] ?? '')
    if (isStatic && mayKeep && reply.status === 200) this.#cache.set(request.url(), resource)
    return resource
  }
}
