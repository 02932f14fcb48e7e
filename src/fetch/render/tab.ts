import { setTimeout as sleep } from 'node:timers/promises'
import type { Logger } from 'pino'
import type { Page, Request, Route } from 'playwright-core'
import type { Identity } from '../access/identity.ts'
import { decodePage } from '../decode.ts'
import { causeOf, Refusal, whyNoPage } from '../failure.ts'
import type { Outgoing, Send } from '../http/redirect.ts'
import { isStrained } from '../http/retry.ts'
import type { FetchedPage, FetchResult } from '../types.ts'
import { ScriptCookies } from './cookies.ts'
import { outgoingOf, type Resources } from './resources.ts'

const FETCHED_TYPES = new Set(['script', 'stylesheet', 'xhr', 'fetch', 'other'])
const DATA_TYPES = new Set(['script', 'xhr', 'fetch'])
const POLL_MS = 25

export interface TabParts {
  charset: string | undefined
  log: Logger
  identity: Identity
  resources: Resources
  sendPage: Send
  isHome(origin: string): boolean
}

/** One page in the browser, with everything that it asks for. */
export class Tab {
  /** The latest thing that the page asked for in vain. */
  missing: string | undefined
  /** The page has gone on to another by itself. */
  hasNavigated = false
  readonly #page: Page
  readonly #parts: TabParts
  readonly #ending: AbortController
  readonly #cookies: ScriptCookies
  #fetched: FetchedPage | undefined
  #underWay = 0
  #lastActive = 0

  /** The tab aborts `ending` with the cause when the page cannot be right. */
  constructor(page: Page, parts: TabParts, ending: AbortController) {
    this.#page = page
    this.#parts = parts
    this.#ending = ending
    this.#cookies = new ScriptCookies(page.context(), parts.identity, parts.log)
  }

  async open(fetched: FetchedPage): Promise<void> {
    this.#fetched = fetched
    await this.#page.context().route('**/*', (route) => this.#answer(route))
    await this.#page.goto(fetched.url, { waitUntil: 'commit' })
  }

  /** Waits until nothing has been asked for in `quietMs`. */
  async settle(quietMs: number, patienceMs = Number.POSITIVE_INFINITY): Promise<void> {
    await this.#page.waitForLoadState('domcontentloaded')
    const start = Date.now()
    const isQuiet = (): boolean =>
      this.#underWay === 0 && Date.now() - Math.max(this.#lastActive, start) >= quietMs
    while (!isQuiet() && Date.now() - start < patienceMs) {
      await sleep(POLL_MS, undefined, { signal: this.#ending.signal })
      // A script that is still running has not yet had the chance to ask.
      await this.#page
        .evaluate('0')
        .catch((error) => this.#parts.log.debug({ err: error }, 'the page left while it was awaited'))
    }
    await this.#cookies.collect(this.#page.url())
  }

  async #answer(route: Route): Promise<void> {
    const request = route.request()
    this.#underWay++
    try {
      if (request.isNavigationRequest()) await this.#navigate(route)
      else if (FETCHED_TYPES.has(request.resourceType())) await this.#supply(route)
      else await route.abort()
    } catch (error) {
      this.#noteMissing(request, causeOf(error), !(error instanceof Refusal))
      await route.abort().catch((late) => this.#parts.log.debug({ err: late }, 'a request outlived its page'))
    } finally {
      this.#underWay--
      this.#lastActive = Date.now()
    }
  }

  /** Frames and pop-ups are not part of the page's text, so they stay empty. */
  async #navigate(route: Route): Promise<void> {
    const request = route.request()
    if (request.frame() !== this.#page.mainFrame()) return route.abort()
    const result = this.#fetched ?? (await this.#fetchNext(request))
    if (result.outcome !== 'page') {
      return this.#ending.abort(new Refusal(`The page went on to ${request.url()}: ${whyNoPage(result)}`))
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
    await this.#cookies.collect(this.#page.url())
    return this.#parts.sendPage({ ...outgoingOf(request), ...this.#terms() })
  }

  async #supply(route: Route): Promise<void> {
    const request = route.request()
    await this.#cookies.collect(request.url())
    const resource = await this.#parts.resources.load(request, this.#terms())
    if (resource.status >= 400)
      this.#noteMissing(request, `HTTP ${resource.status}`, isStrained(resource.status))
    await this.#lendCookies(this.#page.url())
    await route.fulfill(resource)
  }

  #terms(): Pick<Outgoing, 'signal' | 'isAnonymous'> {
    return { signal: this.#ending.signal, isAnonymous: !this.#parts.isHome(this.#origin) }
  }

  get #origin(): string {
    return new URL(this.#page.url()).origin
  }

  #lendCookies(address: string): Promise<void> {
    const url = new URL(address)
    return this.#cookies.lend(url, this.#parts.isHome(url.origin))
  }

  /** A page whose own site fails to send its data would look like a page with no records. */
  #noteMissing(request: Request, cause: string, isPassing: boolean): void {
    this.missing = `${request.url()}: ${cause}`
    const isOwnData = DATA_TYPES.has(request.resourceType()) && request.url().startsWith(`${this.#origin}/`)
    if (isPassing && isOwnData && !request.failure()) {
      this.#ending.abort(new Refusal(`The page could not load ${this.missing}`))
    }
  }
}
