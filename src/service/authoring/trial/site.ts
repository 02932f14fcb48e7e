import { setTimeout as sleep } from 'node:timers/promises'
import type { DiscoveryModel } from '../../../discover/types.ts'
import { GleaneryError } from '../../../errors.ts'
import type { Page } from '../../../extract/types.ts'
import { describeFailure } from '../../../fetch/errors.ts'
import { requestKey } from '../../../fetch/request-key.ts'
import type { FetchedPage, FetchResult, PageOrigin, PageRequest, Session } from '../../../fetch/types.ts'
import type { Params } from '../../../template/format/common.ts'
import type { FetchOptions } from '../../../template/format/fetch.ts'
import type { Template } from '../../../template/format/template.ts'
import type { RunTask } from '../authoring-thread.ts'
import { type OpenResponse, openFetchedPage } from '../pages.ts'
import { listSeeds } from '../preview-request.ts'

const MAX_REQUESTS = 80
/** Only the time spent waiting for the site counts, so that a busy server does not test less. */
const MAX_WAIT_MS = 90_000
const QUICK_FETCH = { retries: 1, timeoutMs: 20_000 }

export interface TrialDeps {
  run: RunTask
  open: OpenResponse
  models: ReadonlyMap<string, DiscoveryModel>
  openSession(template: Partial<Template>): Session
}

export interface Loaded {
  page: Page & Pick<FetchedPage, 'nextLink'>
  response: FetchedPage
}

/** `gone` is the site's word that there is no such page. After `unread`, nothing is known. */
export type Outcome = Loaded | { failure: 'gone' | 'unread'; cause: string }

/** What all the sessions of one trial may still spend. */
export class Budget {
  requests = 0
  stoppedBecause: string | undefined
  readonly sessions: Session[] = []
  #waitedMs = 0

  async spend(send: () => Promise<FetchResult>): Promise<FetchResult> {
    if (this.requests >= MAX_REQUESTS)
      this.stoppedBecause ??= `A trial asks for at most ${MAX_REQUESTS} pages`
    if (this.stoppedBecause) return { outcome: 'failed', cause: this.stoppedBecause }
    this.requests++
    const [start, timer] = [performance.now(), new AbortController()]
    const timeUp = sleep(Math.max(0, MAX_WAIT_MS - this.#waitedMs), undefined, timer).then(
      (): FetchResult => {
        this.stoppedBecause = `A trial waits for the site for at most ${MAX_WAIT_MS / 1000} s`
        return { outcome: 'failed', cause: this.stoppedBecause }
      },
    )
    try {
      return await Promise.race([send(), timeUp])
    } finally {
      timer.abort()
      this.#waitedMs += performance.now() - start
    }
  }
}

/** A site as a trial sees it: one request at a time, each only once, and within a budget. */
export class TrialSite {
  readonly run: RunTask
  readonly budget: Budget
  /** What a template needs in order to get the same responses. */
  readonly fetch: FetchOptions | undefined
  readonly session: Session
  readonly #deps: TrialDeps
  readonly #responses = new Map<string, FetchResult>()
  #lastKey: string | undefined

  /** `session` stays the caller's to close. */
  constructor(deps: TrialDeps, session: Session, budget = new Budget(), fetch?: FetchOptions) {
    this.run = deps.run
    this.budget = budget
    this.fetch = fetch
    this.#deps = deps
    this.session = {
      ...session,
      fetch: async (request, _validators, via) => {
        const key = TrialSite.#getKey(request)
        const known = this.#responses.get(key)
        if (known) return known
        const result = await budget.spend(() => session.fetch(request, undefined, via))
        this.#responses.set(key, result)
        this.#lastKey = key
        return result
      },
      submit: (...what) => budget.spend(() => session.submit(...what)),
      fetchFile: (url) => budget.spend(() => session.fetchFile(url)),
    }
  }

  /** Searches that a site keeps in its session share their next pages' URLs. */
  static #getKey(request: PageRequest): string {
    return `${requestKey(request)} ${JSON.stringify(request.params ?? {})}`
  }

  /** The same site through another session, such as a browser's. Throws `crawl_refused` if that needs one and there is none. */
  with(more: FetchOptions, template: Partial<Template> = {}): TrialSite {
    const fetch = { ...this.fetch, ...more }
    const session = this.#deps.openSession({ ...template, fetch: { ...QUICK_FETCH, ...fetch } })
    this.budget.sessions.push(session)
    return new TrialSite(this.#deps, session, this.budget, fetch)
  }

  async get(request: PageRequest, via: PageOrigin = 'seed'): Promise<Outcome> {
    return this.#open(await this.session.fetch(request, undefined, via), request.params)
  }

  /** Like `get`, but the site has seen no other request since. */
  getLatest(request: PageRequest): Promise<Outcome> {
    const key = TrialSite.#getKey(request)
    if (key !== this.#lastKey) this.#responses.delete(key)
    return this.get(request)
  }

  async submit({ response, page }: Loaded, selector: string): Promise<Outcome> {
    this.#lastKey = undefined
    return this.#open(await this.session.submit(response, selector, page.params), page.params)
  }

  /** The request with which a crawl would begin, if it were narrowed to these parameters. */
  async findFirstRequest(template: Template, params?: Params): Promise<PageRequest | undefined> {
    return (await this.listSeeds(template, { params }).catch(ignoreRefusal))?.[0]
  }

  listSeeds(template: Template, options: Parameters<typeof listSeeds>[3]): Promise<PageRequest[]> {
    return listSeeds(
      this.#deps.models.get(template.discover.type) as DiscoveryModel,
      template,
      this.session,
      options,
    )
  }

  async close(): Promise<void> {
    await Promise.all(this.budget.sessions.map((session) => session.close()))
  }

  async #open(response: FetchResult, params: Params | undefined): Promise<Outcome> {
    if (response.outcome !== 'page')
      return { failure: response.outcome === 'gone' ? 'gone' : 'unread', cause: describeFailure(response) }
    const page = await openFetchedPage(this.#deps.open, response, { tables: 'auto' }).catch(ignoreRefusal)
    return page
      ? { page: { ...page, params }, response }
      : { failure: 'unread', cause: 'It cannot be opened' }
  }
}

/** A guess that the site or the page refuses is only a wrong guess. */
export function ignoreRefusal(error: unknown): undefined {
  if (!(error instanceof GleaneryError)) throw error
  return undefined
}
