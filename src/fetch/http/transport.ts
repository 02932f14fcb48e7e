import { promisify } from 'node:util'
import { LRUCache } from 'lru-cache'
import { Agent, buildConnector, type Dispatcher, ProxyAgent } from 'undici'
import { causeOf, Refusal } from '../failure.ts'
import { type AddressGuard, bareHost } from './address-guard.ts'
import { type Exchange, exchange, type Reply } from './exchange.ts'

/** Guarded connections: every request of the product leaves through one of these. */
export interface Transport {
  send(request: Exchange): Promise<Reply>
  /** Aborts what is under way. */
  close(): Promise<void>
}

// An exchange has one deadline of its own. Headers may be as large as in Chromium.
const CLIENT_OPTIONS = { headersTimeout: 0, bodyTimeout: 0, maxHeaderSize: 256 * 1024 }

export function directTransport(guard: AddressGuard, connections?: number): Transport {
  const connect: buildConnector.connector = (target, callback) => {
    try {
      const lookup = guard.lookupFor(new URL(`${target.protocol}//${target.host}`))
      buildConnector({ lookup })(target, callback)
    } catch (error) {
      queueMicrotask(() => callback(error as Error, null))
    }
  }
  const agent: Dispatcher = new Agent({ ...CLIENT_OPTIONS, connections, connect })
  return { send: (request) => exchange(agent, request), close: () => agent.destroy() }
}

/** The proxy makes the real connection, so each target is resolved and checked here first. */
export function proxyTransport(guard: AddressGuard, proxy: URL): Transport {
  const agent = new ProxyAgent({
    ...CLIENT_OPTIONS,
    uri: proxy.href,
    proxyTunnel: false,
    proxyTls: { lookup: guard.lookupFor(proxy) },
  })
  const checked = new LRUCache<string, true>({ max: 1000, ttl: 10_000 })

  async function check(url: URL): Promise<void> {
    try {
      await promisify(guard.lookupFor(url))(bareHost(url), { all: true })
    } catch (error) {
      if (error instanceof Refusal) throw error
      const advice = 'list it in GLEANERY_ALLOW_HOSTS to leave it to the proxy'
      throw new Refusal(`${url.hostname} cannot be checked: ${causeOf(error)}; ${advice}`)
    }
    checked.set(url.origin, true)
  }

  return {
    async send(request) {
      if (!guard.allows(request.url) && !checked.has(request.url.origin)) await check(request.url)
      return exchange(agent, request)
    },
    close: () => agent.destroy(),
  }
}
