import { setMaxListeners } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { type FetchOptions, fetchDefaults } from '../template/format/fetch.ts'
import type { Secrets } from './auth/secrets.ts'
import type { SessionAuth } from './auth/session-auth.ts'
import { encodeBody } from './body.ts'
import { isTransientError, PermanentError, RedirectLoopError, RobotsDisallowedError } from './errors.ts'
import { encodeValue } from './form/encode.ts'
import { toMultipart } from './form/multipart.ts'
import type { HttpResponse } from './http/dispatch.ts'
import { findRedirect, type HttpRequest } from './http/redirect.ts'
import {
  backoffMs,
  isTransientStatus,
  retriesForError,
  retriesForStatus,
  retryAfterMs,
} from './http/retry.ts'
import type { Transport } from './http/transport.ts'
import { MAX_PAGE_BYTES } from './limits.ts'
import type { RobotsRules } from './robots.ts'
import { ALLOW_ALL, createRobotsCache } from './robots-cache.ts'
import type { HostThrottles } from './throttle/host-throttles.ts'
import type { FetchedPage } from './types.ts'
import { parseHttpUrl } from './url.ts'

const MAX_REDIRECTS = 20

/** The response at the end of a chain of redirects. */
export interface FinalResponse extends HttpResponse {
  url: string
  redirected: FetchedPage['redirected']
}

export interface HttpClientDeps {
  options: FetchOptions
  transport: Transport
  hosts: HostThrottles
  auth: SessionAuth
  secrets: Secrets
  isTrustedOrigin(origin: string): boolean
}

/** Sends one session's requests. It obeys robots.txt and the host's rate limits, follows redirects and retries. */
export class HttpClient {
  readonly #deps: HttpClientDeps
  readonly #options: FetchOptions & typeof fetchDefaults
  readonly #closing = new AbortController()
  readonly #getRobotsRules = createRobotsCache((url) => this.send({ url, purpose: 'robots' }))

  constructor(deps: HttpClientDeps) {
    this.#deps = deps
    this.#options = { ...fetchDefaults, ...deps.options }
    setMaxListeners(0, this.#closing.signal)
  }

  get signal(): AbortSignal {
    return this.#closing.signal
  }

  async send(first: HttpRequest): Promise<FinalResponse> {
    const { isTrustedOrigin, secrets } = this.#deps
    const obeysRobots =
      this.#options.robots !== false && first.purpose !== 'robots' && first.purpose !== 'login'
    let request = first
    let firstOrigin: string | undefined
    let redirected: FinalResponse['redirected']
    let isTrusted = !first.isAnonymous
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const url = parseHttpUrl(request.url)
      if (!url)
        throw new PermanentError(`Only http and https URLs are fetched, not ${request.url.slice(0, 200)}`)
      const { origin } = url
      const rules = obeysRobots ? await this.#getRobotsRules(origin) : ALLOW_ALL
      if (!rules.allows(url.href))
        throw new RobotsDisallowedError(`Disallowed by robots.txt${redirects ? `: ${url}` : ''}`)
      firstOrigin ??= origin
      isTrusted &&= origin === firstOrigin && isTrustedOrigin(origin)
      const response = await this.#sendWithRetries(request, url, rules, isTrusted)
      const next = findRedirect(request, url, response, { secrets, charset: this.#options.charset })
      if (!next) return Object.assign(response, { url: url.href, redirected })
      redirected = next.isPermanent && redirected !== 'temporary' ? 'permanent' : 'temporary'
      request = next.request
    }
    throw new RedirectLoopError(`Too many redirects: more than ${MAX_REDIRECTS}`)
  }

  async close(): Promise<void> {
    this.#closing.abort(new PermanentError('The crawl was stopped'))
    this.#deps.hosts.dropAborted()
    await this.#deps.transport.close()
  }

  async #sendWithRetries(
    request: HttpRequest,
    url: URL,
    rules: RobotsRules,
    isTrusted: boolean,
  ): Promise<HttpResponse> {
    const { concurrency, delayMs, retries } = this.#options
    const signal = request.signal ?? this.signal
    const isUrgent = request.purpose === 'resource'
    const slotRequest = {
      session: this,
      concurrency,
      signal,
      isUrgent,
      delayMs: isUrgent ? 0 : Math.max(delayMs, rules.delayMs),
    }
    for (let attempt = 0; ; attempt++) {
      const throttle = this.#deps.hosts.get(url.host)
      const start = await throttle.acquire(slotRequest)
      let pauseMs: number | undefined
      try {
        const response = await this.#sendOnce(request, url, isTrusted)
        const { status } = response
        if (isTransientStatus(status))
          pauseMs = retryAfterMs(response) ?? (status === 429 ? backoffMs(attempt) : undefined)
        if (pauseMs !== undefined) throttle.pause(pauseMs)
        throttle.release(start, isTransientStatus(status) ? 'fault' : 'success')
        if (attempt >= retriesForStatus(status, retries)) return response
      } catch (error) {
        throttle.release(start, isTransientError(error) && !signal.aborted ? 'fault' : 'none')
        signal.throwIfAborted()
        if (attempt >= retriesForError(error, retries)) throw error
      }
      if (!pauseMs) await sleep(backoffMs(attempt), undefined, { signal })
    }
  }

  async #sendOnce(request: HttpRequest, target: URL, isTrusted: boolean): Promise<HttpResponse> {
    const { transport, auth, secrets } = this.#deps
    let url = target
    let { body } = request
    const contentType = request.headers?.['content-type']
    if (isTrusted) {
      const charset = request.charset ?? this.#options.charset
      const href = secrets.reveal(url.href, (value) => encodeValue(value, charset))
      if (href !== url.href) url = new URL(href)
      if (typeof body === 'string') body = secrets.revealInBody(body, contentType, charset)
    }
    const headers = auth.headersFor(url, isTrusted, request)
    if (request.multipart && typeof body === 'string') {
      const multipart = toMultipart(body, request.multipart.fileFields)
      headers['content-type'] = multipart.type
      body = multipart.body
    } else if (typeof body === 'string') body = encodeBody(body, contentType)
    const response = await transport.send({
      url,
      method: request.method ?? 'GET',
      headers,
      body,
      timeoutMs: this.#options.timeoutMs,
      maxBytes: request.maxBytes ?? MAX_PAGE_BYTES,
      spool: request.spool,
      accepts: request.accepts,
      signal: request.signal,
    })
    auth.storeCookies(url.href, response.headers['set-cookie'])
    return response
  }
}
