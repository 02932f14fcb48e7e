import pino, { type Logger } from 'pino'
import { fetchDefaults } from '../template/format/fetch.ts'
import type { Template } from '../template/format/template.ts'
import { USER_AGENT } from './auth/session-auth.ts'
import { describeError } from './errors.ts'
import { AddressGuard } from './http/address-guard.ts'
import { createDirectTransport } from './http/transport.ts'
import { Chromium } from './render/chromium.ts'
import { openSession } from './session.ts'
import { HostThrottles } from './throttle/host-throttles.ts'
import type { Session, SharedState } from './types.ts'
import { parseHttpUrl } from './url.ts'

const MAX_POST_RESPONSE_BYTES = 2 ** 20

export interface FetcherOptions {
  /** Private or loopback hosts that may be reached. */
  allowHosts: string[]
  /** In a cluster, shares rate limits and logins between processes. */
  shared?: SharedState
  /** Logs the errors that do not fail a page. */
  log?: Logger
}

export interface PostOptions {
  headers: Record<string, string>
  body: string
  timeoutMs: number
}

/** Opens a process's sessions, which share each host's rate limits. */
export interface Fetcher {
  /** Present in a cluster. */
  shared?: SharedState
  /** Throws `crawl_refused` if a secret is not set, the proxy is not allowed or the browser is missing. */
  openSession(template: Partial<Template>, options?: { crawlId?: string | number }): Session
  /** One guarded POST, with no redirects, retries or robots.txt. Rejects only if no status came. */
  post(url: string, options: PostOptions): Promise<{ status: number }>
  /** Closes the sessions too. */
  close(): Promise<void>
}

export function createFetcher({
  allowHosts,
  shared,
  log = pino({ enabled: false }),
}: FetcherOptions): Fetcher {
  const guard = new AddressGuard(allowHosts)
  const deps = {
    guard,
    hosts: new HostThrottles(shared && { shared, log }),
    chromium: new Chromium(log),
    shared,
    log,
  }
  const transport = createDirectTransport(guard, fetchDefaults.timeoutMs)
  const sessions = new Set<Session>()

  return {
    shared,

    openSession(template, { crawlId } = {}) {
      const session = openSession(deps, template, crawlId)
      sessions.add(session)
      return {
        ...session,
        close() {
          sessions.delete(session)
          return session.close()
        },
      }
    },

    async post(href, { headers, body, timeoutMs }) {
      const url = parseHttpUrl(href)
      if (!url) throw new Error('Only http and https URLs are allowed')
      const request = { url, body, timeoutMs, headers: { 'user-agent': USER_AGENT, ...headers } }
      try {
        const { status } = await transport.send({
          ...request,
          method: 'POST',
          maxBytes: MAX_POST_RESPONSE_BYTES,
          accepts: () => false,
        })
        return { status }
      } catch (error) {
        throw new Error(describeError(error), { cause: error })
      }
    },

    async close() {
      await Promise.all([transport, ...sessions].map((part) => part.close()))
    },
  }
}
