import { LRUCache } from 'lru-cache'
import type { Request } from 'playwright-core'
import type { Secrets } from '../auth/secrets.ts'
import type { HttpClient } from '../client.ts'
import type { HttpRequest } from '../http/redirect.ts'

const CACHED_TYPES = new Set(['script', 'stylesheet'])
const CACHE_BYTES = 32 * 2 ** 20
const CACHE_MS = 10 * 60_000

// These belong to the connection or the session, not to the page.
const MANAGED_REQUEST_HEADER =
  /^(?:cookie|user-agent|accept-(?:encoding|language)|content-length|host|sec-ch-.*)$/
const MANAGED_RESPONSE_HEADER =
  /^(?:set-cookie|content-(?:encoding|length)|transfer-encoding|connection|location)$/

export interface Resource {
  status: number
  headers: Record<string, string>
  body: Buffer
}

export function toHttpRequest(request: Request): HttpRequest {
  const headers = Object.entries(request.headers()).filter(([name]) => !MANAGED_REQUEST_HEADER.test(name))
  return {
    url: request.url(),
    method: request.method(),
    headers: Object.fromEntries(headers),
    body: request.postDataBuffer() ?? undefined,
  }
}

/** Fetches the subresources of rendered pages. Scripts and stylesheets are cached. */
export class ResourceLoader {
  readonly #client: HttpClient
  readonly #secrets: Secrets
  readonly #cache = new LRUCache<string, Resource>({
    maxSize: CACHE_BYTES,
    sizeCalculation: ({ body }, url) => body.length + url.length + 1024,
    ttl: CACHE_MS,
  })

  constructor(client: HttpClient, secrets: Secrets) {
    this.#client = client
    this.#secrets = secrets
  }

  async load(request: Request, options: Pick<HttpRequest, 'signal' | 'isAnonymous'>): Promise<Resource> {
    const isStatic = CACHED_TYPES.has(request.resourceType())
    const cached = isStatic && this.#cache.get(request.url())
    if (cached) return cached
    const response = await this.#client.send({ ...toHttpRequest(request), ...options, purpose: 'resource' })
    const headers = Object.entries(response.headers).filter(([name]) => !MANAGED_RESPONSE_HEADER.test(name))
    const resource = {
      status: response.status,
      headers: Object.fromEntries(headers.map(([name, value]) => [name, String(value)])),
      body: this.#secrets.concealInBody(response.body ?? Buffer.alloc(0)),
    }
    const mayKeep = !/no-store|no-cache|max-age=0/.test(resource.headers['cache-control'] ?? '')
    if (isStatic && mayKeep && response.status === 200) this.#cache.set(request.url(), resource)
    return resource
  }
}
