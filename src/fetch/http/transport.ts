import { setMaxListeners } from 'node:events'
import { LRUCache } from 'lru-cache'
import { Agent, type Dispatcher, Pool, ProxyAgent } from 'undici'
import { describeError, PermanentError } from '../errors.ts'
import { basicAuthorization } from '../url.ts'
import { type AddressGuard, bareHost } from './address-guard.ts'
import { createGuardedConnector, resolveHost, TLS_OPTIONS } from './connect.ts'
import { dispatchRequest, type HttpResponse, type TransportRequest } from './dispatch.ts'

/** Connections behind the address guard. Every outgoing request goes through one of these. */
export interface Transport {
  send(request: TransportRequest): Promise<HttpResponse>
  /** Aborts in-flight requests. */
  close(): Promise<void>
}

// `dispatchRequest` sets one deadline for the whole response. Headers may be as large as in Chromium.
const CLIENT_OPTIONS = { headersTimeout: 0, bodyTimeout: 0, maxHeaderSize: 256 * 1024 }

function openTransport(
  guard: AddressGuard,
  timeoutMs: number,
  createAgent: (options: Pool.Options) => Dispatcher,
): Transport {
  const closing = new AbortController()
  setMaxListeners(0, closing.signal)
  const connect = createGuardedConnector(guard, { timeoutMs, signal: closing.signal })
  const agent = createAgent({ ...CLIENT_OPTIONS, connect })
  return {
    send: (request) => dispatchRequest(agent, request),
    async close() {
      await agent.destroy()
      closing.abort()
    },
  }
}

export function createDirectTransport(
  guard: AddressGuard,
  timeoutMs: number,
  connections?: number,
): Transport {
  return openTransport(guard, timeoutMs, (options) => new Agent({ ...options, connections }))
}

/** The proxy makes the real connection, so each target is resolved and checked here first. */
export function createProxyTransport(guard: AddressGuard, timeoutMs: number, proxy: URL): Transport {
  // A forbidden IP address is refused at once.
  guard.lookupFor(proxy)
  const transport = openTransport(
    guard,
    timeoutMs,
    (toProxy) =>
      new ProxyAgent({
        ...CLIENT_OPTIONS,
        uri: proxy.origin,
        token: basicAuthorization(proxy),
        proxyTunnel: false,
        requestTls: { ...TLS_OPTIONS, timeout: timeoutMs },
        clientFactory: (origin) => new Pool(origin, toProxy),
        factory: (origin, tunnelled) =>
          new Pool(origin, new URL(origin).origin === proxy.origin ? toProxy : tunnelled),
      }),
  )
  const checked = new LRUCache<string, true>({ max: 1000, ttl: 10_000 })

  async function check(url: URL): Promise<void> {
    try {
      await resolveHost(guard.lookupFor(url), bareHost(url))
    } catch (error) {
      if (error instanceof PermanentError) throw error
      const advice = 'list it in GLEANERY_ALLOW_HOSTS to leave it to the proxy'
      throw new PermanentError(`${url.hostname} cannot be checked: ${describeError(error)}; ${advice}`)
    }
    checked.set(url.origin, true)
  }

  return {
    async send(request) {
      if (!guard.allows(request.url) && !checked.has(request.url.origin)) await check(request.url)
      return transport.send(request)
    },
    close: transport.close,
  }
}
