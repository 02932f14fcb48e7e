import { setMaxListeners } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { type FetchOptions, fetchDefaults } from '../template/format/fetch.ts'
import type { Identity } from './access/identity.ts'
import { inJson, type Secrets } from './access/secrets.ts'
import { parseAddress } from './address.ts'
import { Disallowed, isPassing, RedirectLoop, Refusal } from './failure.ts'
import { encodeValue } from './form/encode.ts'
import { asMultipart } from './form/multipart.ts'
import type { Reply } from './http/exchange.ts'
import { findRedirect, type Outgoing } from './http/redirect.ts'
import { backOffMs, isStrained, retriesForError, retriesForStatus, retryAfterMs } from './http/retry.ts'
import type { Transport } from './http/transport.ts'
import { MAX_PAGE_BYTES } from './limits.ts'
import type { Hosts } from './pace/hosts.ts'
import type { RobotsRules } from './robots.ts'
import { noRules, robotsCache } from './robots-cache.ts'
import type { FetchedPage } from './types.ts'

const MAX_REDIRECTS = 20

/** The last reply of a chain of redirects. */
export interface Arrival extends Reply {
  url: string
  redirected: FetchedPage['redirected']
}

export interface ClientParts {
  options: FetchOptions
  transport: Transport
  hosts: Hosts
  identity: Identity
  secrets: Secrets
  isHome(origin: string): boolean
}

/** Sends one session's requests: by robots.txt, at the host's pace, through redirects, with retries. */
export class Client {
  readonly #parts: ClientParts
  readonly #options: FetchOptions & typeof fetchDefaults
  readonly #closing = new AbortController()
  readonly #rulesOf = robotsCache((url) => this.send({ url, purpose: 'robots' }))

  constructor(parts: ClientParts) {
    this.#parts = parts
    this.#options = { ...fetchDefaults, ...parts.options }
    setMaxListeners(0, this.#closing.signal)
  }

  get signal(): AbortSignal {
    return this.#closing.signal
  }

  async send(first: Outgoing): Promise<Arrival> {
    const { isHome, secrets } = this.#parts
    const obeysRobots =
      this.#options.robots !== false && first.purpose !== 'robots' && first.purpose !== 'login'
    let request = first
    let firstOrigin: string | undefined
    let redirected: Arrival['redirected']
    let isTrusted = !first.isAnonymous
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const url = parseAddress(request.url)
      if (!url)
        throw new Refusal(`Only http and https addresses are fetched, not ${request.url.slice(0, 200)}`)
      const { origin } = url
      const rules = obeysRobots ? await this.#rulesOf(origin) : noRules
      if (!rules.allows(url.href))
        throw new Disallowed(`Disallowed by robots.txt${redirects ? `: ${url}` : ''}`)
      firstOrigin ??= origin
      isTrusted &&= origin === firstOrigin && isHome(origin)
      const reply = await this.#sendWithRetries(request, url, rules, isTrusted)
      const next = findRedirect(request, url, reply, { secrets, charset: this.#options.charset })
      if (!next) return Object.assign(reply, { url: url.href, redirected })
      redirected = next.isPermanent && redirected !== 'temporary' ? 'permanent' : 'temporary'
      request = next.request
    }
    throw new RedirectLoop(`Too many redirects: more than ${MAX_REDIRECTS}`)
  }

  async close(): Promise<void> {
    this.#closing.abort(new Refusal('The crawl was stopped'))
    this.#parts.hosts.dropAborted()
    await this.#parts.transport.close()
  }

  async #sendWithRetries(
    request: Outgoing,
    url: URL,
    rules: RobotsRules,
    isTrusted: boolean,
  ): Promise<Reply> {
    const { concurrency, delayMs, retries } = this.#options
    const signal = request.signal ?? this.signal
    const isUrgent = request.purpose === 'resource'
    const terms = {
      session: this,
      concurrency,
      signal,
      isUrgent,
      delayMs: isUrgent ? 0 : Math.max(delayMs, rules.delayMs),
    }
    for (let tried = 0; ; tried++) {
      const pace = this.#parts.hosts.paceOf(url.host)
      const start = await pace.enter(terms)
      let pauseMs: number | undefined
      try {
        const reply = await this.#sendOnce(request, url, isTrusted)
        const { status } = reply
        if (isStrained(status))
          pauseMs = retryAfterMs(reply) ?? (status === 429 ? backOffMs(tried) : undefined)
        if (pauseMs !== undefined) pace.pause(pauseMs)
        pace.leave(start, isStrained(status) ? 'fault' : 'success')
        if (tried >= retriesForStatus(status, retries)) return reply
      } catch (error) {
        pace.leave(start, isPassing(error) && !signal.aborted ? 'fault' : 'none')
        signal.throwIfAborted()
        if (tried >= retriesForError(error, retries)) throw error
      }
      if (!pauseMs) await sleep(backOffMs(tried), undefined, { signal })
    }
  }

  async #sendOnce(request: Outgoing, address: URL, isTrusted: boolean): Promise<Reply> {
    const { transport, identity, secrets } = this.#parts
    let url = address
    let { body } = request
    if (isTrusted) {
      const inAddress = (value: string): string =>
        encodeValue(value, request.charset ?? this.#options.charset)
      const href = secrets.reveal(url.href, inAddress)
      if (href !== url.href) url = new URL(href)
      const isJson = request.headers?.['content-type']?.includes('json')
      if (typeof body === 'string') body = secrets.reveal(body, isJson ? inJson : inAddress)
    }
    const headers = Object.assign(identity.headersFor(url, isTrusted), request.headers)
    if (request.multipart && typeof body === 'string') {
      const multipart = asMultipart(body, request.multipart.fileFields)
      headers['content-type'] = multipart.type
      body = multipart.body
    }
    const reply = await transport.send({
      url,
      method: request.method ?? 'GET',
      headers,
      body,
      timeoutMs: this.#options.timeoutMs,
      maxBytes: request.maxBytes ?? MAX_PAGE_BYTES,
      wants: request.wants,
      signal: request.signal,
    })
    identity.keepCookies(url.href, reply.headers['set-cookie'])
    return reply
  }
}
