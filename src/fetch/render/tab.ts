import { setTimeout as sleep } from 'node:timers/promises'
import type { Logger } from 'pino'
import type { Page, Request, Route } from 'playwright-core'
import { getPublicSuffix } from 'tough-cookie'
import type { SessionAuth } from '../auth/session-auth.ts'
import { decodePage } from '../decode.ts'
import { describeError, describeFailure, PermanentError } from '../errors.ts'
import type { HttpRequest, Send } from '../http/redirect.ts'
import { isTransientStatus } from '../http/retry.ts'
import type { FetchedPage, FetchResult } from '../types.ts'
import { BrowserCookies } from './cookies.ts'
import { type ResourceLoader, toHttpRequest } from './resources.ts'

const FETCHED_TYPES = new Set(['script', 'stylesheet', 'xhr', 'fetch', 'other'])
const DATA_TYPES = new Set(['script', 'xhr', 'fetch'])
const POLL_MS = 25
// A request that is still open after this share of the time-out is taken for a long poll.
const LONG_POLL_SHARE = 0.75

export interface TabDeps {
  charset: string | undefined
  log: Logger
  auth: SessionAuth
  resources: ResourceLoader
  sendPage: Send
  timeoutMs: number
  /** The session's URLs, less their queries, that have not answered in time, as a long poll never does. */
  longPollUrls: Set<string>
  isTrustedOrigin(origin: string): boolean
}

/** One page in the browser, with everything that it asks for. */
export class Tab {
  /** The latest thing that the page asked for in vain. */
  lastFailure: string | undefined
  /** The page has gone on to another by itself. */
  hasNavigated = false
  readonly #page: Page
  readonly #parts: TabDeps
  readonly #ending: AbortController
  readonly #cookies: BrowserCookies
  #fetched: FetchedPage | undefined
  readonly #underWay = new Set<Request>()
  readonly #openedAt = Date.now()
  #lastActive = 0

  /** The tab aborts `ending` with the cause when the page cannot be right. */
  constructor(page: Page, deps: TabDeps, controller: AbortController) {
    this.#page = page
    this.#parts = deps
    this.#ending = controller
    this.#cookies = new BrowserCookies(page.context(), deps.auth, deps.log)
  }

  async open(fetched: FetchedPage): Promise<void> {
    this.#fetched = fetched
    await this.#page.context().route('**/*', (route) => this.#answer(route))
    await this.#page.goto(fetched.url, { waitUntil: 'commit' })
  }

  /** Waits until nothing has been asked for in `quietMs`. Past `patienceMs`, only data that is on its way counts. */
  async waitForNetworkIdle(quietMs: number, maxWaitMs = Number.POSITIVE_INFINITY): Promise<void> {
    await this.#page.waitForLoadState('domcontentloaded')
    const start = Date.now()
    const isQuiet = (): boolean =>
      this.#underWay.size === 0 && Date.now() - Math.max(this.#lastActive, start) >= quietMs
    let isLoading: (() => boolean) | undefined
    while (!isQuiet()) {
      if (Date.now() - start >= maxWaitMs) {
        isLoading ??= this.#watchLoading(quietMs)
        if (!isLoading()) break
      }
      await sleep(POLL_MS, undefined, { signal: this.#ending.signal })
      // A script that is still running has not yet had the chance to ask.
      await this.#page
        .evaluate('0')
        .catch((error) => this.#parts.log.debug({ err: error }, 'the page left while it was awaited'))
    }
    await this.#cookies.copyFromBrowser(this.#page.url())
  }

  /** Tells whether the data that the page awaits now, and needs for its records, has yet to be drawn. */
  #watchLoading(quietMs: number): () => boolean {
    const { longPollUrls: endless, timeoutMs } = this.#parts
    const withoutQuery = (request: Request): string => request.url().split('?')[0] as string
    const awaited = [...this.#underWay].filter(
      (request) => this.#isOwnData(request) && !endless.has(withoutQuery(request)),
    )
    let lastLoading = 0
    return () => {
      const loading = awaited.filter((request) => this.#underWay.has(request))
      if (loading.length > 0) lastLoading = Date.now()
      if (Date.now() - this.#openedAt < timeoutMs * LONG_POLL_SHARE)
        return Date.now() - lastLoading <= quietMs
      for (const request of loading) endless.add(withoutQuery(request))
      return false
    }
  }

  /** A site's API often has a host of its own, such as `api.shop.example`. */
  #isOwnData(request: Request): boolean {
    if (!DATA_TYPES.has(request.resourceType())) return false
    const [asked, own] = [new URL(request.url()), new URL(this.#page.url())]
    const domain = ({ hostname }: URL): string | undefined =>
      getPublicSuffix(hostname, { allowSpecialUseDomain: true, ignoreError: true })
    const isSibling =
      request.resourceType() !== 'script' && domain(own) !== undefined && domain(own) === domain(asked)
    return asked.origin === own.origin || isSibling
  }

  async #answer(route: Route): Promise<void> {
    const request = route.request()
    this.#underWay.add(request)
    try {
      if (request.isNavigationRequest()) await this.#navigate(route)
      else if (FETCHED_TYPES.has(request.resourceType())) await this.#supply(route)
      else await route.abort()
    } catch (error) {
      this.#noteMissing(request, describeError(error), !(error instanceof PermanentError))
      await route.abort().catch((late) => this.#parts.log.debug({ err: late }, 'a request outlived its page'))
    } finally {
      this.#underWay.delete(request)
      this.#lastActive = Date.now()
    }
  }

  /** Frames and pop-ups are not part of the page's text, so they stay empty. */
  async #navigate(route: Route): Promise<void> {
    const request = route.request()
    if (request.frame() !== this.#page.mainFrame()) return route.abort()
    const result = this.#fetched ?? (await this.#fetchNext(request))
    if (result.outcome !== 'page') {
      return this.#ending.abort(
        new PermanentError(`The page went on to ${request.url()}: ${describeFailure(result)}`),
      )
    }
    // The browser would follow a redirect by itself, past the guard, so it is sent on by a script.
    const mustMove = !this.#fetched && result.url.split('#')[0] !== request.url()
    this.#fetched = mustMove ? result : undefined
    if (mustMove) {
      const script = `location.replace(${JSON.stringify(result.url).replaceAll('<', '%3C')})`
      return route.fulfill({ contentType: 'text/html', body: `<script>${script}</script>` })
    }
    await this.#lendCookies(result.url)
    const { encoding } = decodePage(result.body, result.contentType, this.#parts.charset)
    await route.fulfill({
      contentType: `text/html; charset=${encoding}`,
      body: Buffer.from(result.body.buffer),
    })
  }

  async #fetchNext(request: Request): Promise<FetchResult> {
    this.hasNavigated = true
    await this.#cookies.copyFromBrowser(this.#page.url())
    return this.#parts.sendPage({ ...toHttpRequest(request), ...this.#terms() })
  }

  async #supply(route: Route): Promise<void> {
    const request = route.request()
    await this.#cookies.copyFromBrowser(request.url())
    const resource = await this.#parts.resources.load(request, this.#terms())
    if (resource.status >= 400)
      this.#noteMissing(request, `HTTP ${resource.status}`, isTransientStatus(resource.status))
    await this.#lendCookies(this.#page.url())
    await route.fulfill(resource)
  }

  #terms(): Pick<HttpRequest, 'signal' | 'isAnonymous'> {
    return { signal: this.#ending.signal, isAnonymous: !this.#parts.isTrustedOrigin(this.#origin) }
  }

  get #origin(): string {
    return new URL(this.#page.url()).origin
  }

  #lendCookies(href: string): Promise<void> {
    const url = new URL(href)
    return this.#cookies.copyToBrowser(url, this.#parts.isTrustedOrigin(url.origin))
  }

  /** A page whose own site fails to send its data would look like a page with no records. */
  #noteMissing(request: Request, cause: string, isTransient: boolean): void {
    this.lastFailure = `${request.url()}: ${cause}`
    if (isTransient && this.#isOwnData(request) && !request.failure()) {
      this.#ending.abort(new PermanentError(`The page could not load ${this.lastFailure}`))
    }
  }
}
