import { setTimeout as sleep } from 'node:timers/promises'
import type { Logger } from 'pino'
import type { Page, Request, Route } from 'playwright-core'
import { getPublicSuffix } from 'tough-cookie'
import { decodePage } from '../../document/decode.ts'
import type { SessionAuth } from '../auth/session-auth.ts'
import { describeError, describeFailure, PermanentError } from '../errors.ts'
import type { HttpRequest, Send } from '../http/redirect.ts'
import { isTransientStatus } from '../http/retry.ts'
import type { FetchedPage, FetchResult, ListRequest } from '../types.ts'
import { BrowserCookies } from './cookies.ts'
import { classifyResponse, type DataRequest, DataRequests, toListRequest } from './data-requests.ts'
import { type ResourceLoader, toHttpRequest } from './resources.ts'

const FETCHED_TYPES = new Set(['script', 'stylesheet', 'xhr', 'fetch', 'other'])
const DATA_TYPES = new Set(['script', 'xhr', 'fetch'])
const MAX_LIST_REQUESTS = 10
const POLL_MS = 25
// A request that is still open after this fraction of the timeout is treated as a long poll.
const LONG_POLL_SHARE = 0.75

const withoutQuery = (request: Request): string => request.url().split('?')[0] as string

export interface TabDeps {
  charset: string | undefined
  log: Logger
  auth: SessionAuth
  resources: ResourceLoader
  sendPage: Send
  timeoutMs: number
  /** URLs (without the query) that this session has found to be long polls, and no longer waits for. */
  longPollUrls: Set<string>
  isTrustedOrigin(origin: string): boolean
}

/** One page in the browser. Its requests are intercepted and sent through the session. */
export class Tab {
  /** The most recent request that failed, with its cause. */
  lastFailure: string | undefined
  /** The page has navigated to another URL. */
  hasNavigated = false
  readonly dataRequests = new DataRequests()
  readonly listRequests: ListRequest[] = []
  readonly #page: Page
  readonly #deps: TabDeps
  readonly #controller: AbortController
  readonly #cookies: BrowserCookies
  #fetched: FetchedPage | undefined
  readonly #pending = new Set<Request>()
  #stepStartedAt = Date.now()
  #lastActive = 0

  /** The tab aborts `controller`, with the cause, when the page would be incomplete. */
  constructor(page: Page, deps: TabDeps, controller: AbortController) {
    this.#page = page
    this.#deps = deps
    this.#controller = controller
    this.#cookies = new BrowserCookies(page.context(), deps.auth, deps.log)
  }

  async open(fetched: FetchedPage): Promise<void> {
    this.#fetched = fetched
    await this.#page.context().route('**/*', (route) => this.#handleRoute(route))
    await this.#page.goto(fetched.url, { waitUntil: 'commit' })
  }

  /** Call it before each action, so that the requests that follow are taken for that action's. */
  beginStep(): void {
    this.#stepStartedAt = Date.now()
    this.dataRequests.reset()
  }

  /** Waits for `quietMs` without a request. After `maxWaitMs`, only pending data requests are waited for. */
  async waitForNetworkIdle(quietMs: number, maxWaitMs = Number.POSITIVE_INFINITY): Promise<void> {
    await this.#page.waitForLoadState('domcontentloaded')
    const start = Date.now()
    const isQuiet = (): boolean =>
      this.#pending.size === 0 && Date.now() - Math.max(this.#lastActive, start) >= quietMs
    let isLoading: (() => boolean) | undefined
    while (!isQuiet()) {
      if (Date.now() - start >= maxWaitMs) {
        isLoading ??= this.#watchLoading(quietMs)
        if (!isLoading()) break
      }
      await sleep(POLL_MS, undefined, { signal: this.#controller.signal })
      // This round trip waits for a running script, which may still send a request.
      await this.#page
        .evaluate('0')
        .catch((error) => this.#deps.log.debug({ err: error }, 'the page left while it was awaited'))
    }
    await this.#cookies.copyFromBrowser(this.#page.url())
  }

  /** Returns a test for whether the data requests that are pending now still have to be rendered. */
  #watchLoading(quietMs: number): () => boolean {
    const { longPollUrls: endless, timeoutMs } = this.#deps
    const awaited = [...this.#pending].filter(
      (request) => this.#isSiteData(request) && !endless.has(withoutQuery(request)),
    )
    let lastLoading = 0
    return () => {
      const loading = awaited.filter((request) => this.#pending.has(request))
      if (loading.length > 0) lastLoading = Date.now()
      if (Date.now() - this.#stepStartedAt < timeoutMs * LONG_POLL_SHARE)
        return Date.now() - lastLoading <= quietMs
      for (const request of loading) endless.add(withoutQuery(request))
      return false
    }
  }

  /** A site's API often has a host of its own, such as `api.shop.example`. */
  #isSiteData(request: Request): boolean {
    if (!DATA_TYPES.has(request.resourceType())) return false
    const [asked, own] = [new URL(request.url()), new URL(this.#page.url())]
    const domain = ({ hostname }: URL): string | undefined =>
      getPublicSuffix(hostname, { allowSpecialUseDomain: true, ignoreError: true })
    const isSibling =
      request.resourceType() !== 'script' && domain(own) !== undefined && domain(own) === domain(asked)
    return asked.origin === own.origin || isSibling
  }

  async #handleRoute(route: Route): Promise<void> {
    const request = route.request()
    const isData = /^(xhr|fetch)$/.test(request.resourceType())
    const data = isData ? this.dataRequests.add(request.url(), this.#isSiteData(request)) : undefined
    this.#pending.add(request)
    try {
      if (request.isNavigationRequest()) await this.#navigate(route)
      else if (FETCHED_TYPES.has(request.resourceType())) await this.#loadResource(route, data)
      else await route.abort()
    } catch (error) {
      if (data) data.result ??= { cause: describeError(error) }
      this.#recordFailure(request, describeError(error), !(error instanceof PermanentError))
      await route.abort().catch((late) => this.#deps.log.debug({ err: late }, 'a request outlived its page'))
    } finally {
      this.#pending.delete(request)
      this.#lastActive = Date.now()
    }
  }

  /** Frames and pop-ups are not extracted from, so they are not loaded. */
  async #navigate(route: Route): Promise<void> {
    const request = route.request()
    if (request.frame() !== this.#page.mainFrame()) return route.abort()
    const result = this.#fetched ?? (await this.#fetchNext(request))
    if (result.outcome !== 'page') {
      return this.#controller.abort(
        new PermanentError(`The page went on to ${request.url()}: ${describeFailure(result)}`),
      )
    }
    // The browser would follow an HTTP redirect without interception, so a script navigates instead.
    const mustMove = !this.#fetched && result.url.split('#')[0] !== request.url()
    this.#fetched = mustMove ? result : undefined
    if (mustMove) {
      const script = `location.replace(${JSON.stringify(result.url).replaceAll('<', '%3C')})`
      return route.fulfill({ contentType: 'text/html', body: `<script>${script}</script>` })
    }
    await this.#copyCookiesToBrowser(result.url)
    const { encoding } = decodePage(result.body, result.contentType, this.#deps.charset)
    await route.fulfill({
      contentType: `text/html; charset=${encoding}`,
      body: Buffer.from(result.body.buffer),
    })
  }

  async #fetchNext(request: Request): Promise<FetchResult> {
    this.hasNavigated = true
    await this.#cookies.copyFromBrowser(this.#page.url())
    return this.#deps.sendPage({ ...toHttpRequest(request), ...this.#requestOptions() })
  }

  async #loadResource(route: Route, data: DataRequest | undefined): Promise<void> {
    const request = route.request()
    await this.#cookies.copyFromBrowser(request.url())
    const resource = await this.#deps.resources.load(request, this.#requestOptions())
    const { status } = resource
    if (data) data.result = classifyResponse(resource)
    if (data?.result === 'ok' && this.listRequests.length < MAX_LIST_REQUESTS)
      this.listRequests.push(...toListRequest(request, resource))
    if (status >= 400) this.#recordFailure(request, `HTTP ${status}`, isTransientStatus(status))
    await this.#copyCookiesToBrowser(this.#page.url())
    await route.fulfill(resource)
  }

  #requestOptions(): Pick<HttpRequest, 'signal' | 'isAnonymous'> {
    return { signal: this.#controller.signal, isAnonymous: !this.#deps.isTrustedOrigin(this.#origin) }
  }

  get #origin(): string {
    return new URL(this.#page.url()).origin
  }

  #copyCookiesToBrowser(href: string): Promise<void> {
    const url = new URL(href)
    return this.#cookies.copyToBrowser(url, this.#deps.isTrustedOrigin(url.origin))
  }

  /** A transient failure of the site's own data fails the page, which would otherwise look empty. */
  #recordFailure(request: Request, cause: string, isTransient: boolean): void {
    this.lastFailure = `${request.url()}: ${cause}`
    if (isTransient && this.#isSiteData(request) && !request.failure()) {
      this.#controller.abort(new PermanentError(`The page could not load ${this.lastFailure}`))
    }
  }
}
