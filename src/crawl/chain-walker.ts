import { isSearch } from '../discover/next-request.ts'
import { requestKey } from '../fetch/request-key.ts'
import type { FetchResult, PageRequest, SharedState } from '../fetch/types.ts'
import { type FrontierEntry, findStillWaiting, loadWaitingEntry } from '../store/crawl/frontier.ts'
import { loadCachedPages } from '../store/crawl/page-cache.ts'
import type { Store } from '../store/store.ts'
import { pause } from '../threads/pause.ts'
import { ChainLocks } from './chain-locks.ts'
import type { PageKeeper } from './kept/keeper.ts'
import { findNextOfVisit } from './policy/paging.ts'
import { copyBody, fetchNext, replay, type VisitDeps } from './visit/replay.ts'
import { processResponse, type Visit } from './visit/visit.ts'

const LOCK_POLL_MS = 100
/** A site's session holds one search at a time, so all searches share this lock. */
const SEARCH_LOCK = 'search'

export interface ChainWalkerDeps extends VisitDeps {
  store: Store
  keeper: PageKeeper
  shared: SharedState | undefined
  commit(visit: Visit): Promise<void>
}

/**
 * Reads pages that can only be reached from the page before them: postbacks, searches that the site keeps in its
 * session, and cursors that have expired. One lane takes the chain's lock, replays the chain up to its page, and then
 * reads and commits the rest page by page. The lanes that are handed those pages only wait until they are done.
 */
export class ChainWalker {
  readonly #deps: ChainWalkerDeps
  readonly #locks: ChainLocks
  readonly #closing = new AbortController()
  readonly #unlockedSearches = new Set<Promise<unknown>>()
  /** By chain, where a recheck found it to end or to fail. This spares a replay for each page behind that. */
  readonly #deadEnds = new Map<string | null, { page: number; result: FetchResult }>()
  /** Whether the site keeps searches in its session. Undefined until a next page shows it. */
  #keepsSearches: boolean | undefined

  constructor(deps: ChainWalkerDeps) {
    this.#deps = deps
    this.#locks = new ChainLocks(deps.plan.id, deps.shared)
  }

  /** Learns from the request for a next page. */
  observe(next: PageRequest | undefined): void {
    if (next) this.#keepsSearches ||= this.#isKeptSearch(next)
  }

  needsWalk({ task, firstState }: FrontierEntry, isRetry = false): boolean {
    const { plan, shared } = this.#deps
    const { fetch, discover } = plan.template
    if (task.request.page) return !task.shortcut || isRetry || Boolean(firstState)
    if (task.via || !isSearch(plan.template, task.request)) return false
    // Processes that share a login share the site's session, and another may be walking already.
    return (
      this.#keepsSearches ??
      Boolean(shared && (fetch?.login || fetch?.before) && typeof discover.next === 'string')
    )
  }

  /** A search that was sent without the lock has to arrive before a walk begins, or it would replace the walk's. */
  trackUnlocked({ task }: FrontierEntry, response: Promise<FetchResult>): void {
    if (task.via || !isSearch(this.#deps.plan.template, task.request)) return
    this.#unlockedSearches.add(response)
    void response.then(() => this.#unlockedSearches.delete(response))
  }

  /** Resolves when the entry is committed, by this walk or by another, or when the walker is closed. */
  async walk(entry: FrontierEntry, isRetry = false): Promise<void> {
    const { request } = entry.task
    const lock = !request.page || this.#isKeptSearch(request) ? SEARCH_LOCK : (entry.chain as string)
    while (!(await this.#locks.tryAcquire(lock))) {
      await pause(LOCK_POLL_MS, this.#closing.signal)
      if (!(await this.#isWaiting(entry))) return
    }
    try {
      if (lock === SEARCH_LOCK) await Promise.all(this.#unlockedSearches)
      if (await this.#isWaiting(entry)) await this.#walkFrom(entry, isRetry)
    } finally {
      if (!this.#closing.signal.aborted) await this.#locks.release(lock)
    }
  }

  close(): Promise<void> {
    this.#closing.abort()
    return this.#locks.releaseAll()
  }

  #isKeptSearch(request: PageRequest): boolean {
    return request.isStateful === true && isSearch(this.#deps.plan.template, request)
  }

  async #isWaiting(entry: FrontierEntry): Promise<boolean> {
    const { store, plan } = this.#deps
    return !this.#closing.signal.aborted && (await findStillWaiting(store, plan.id, [entry])).size > 0
  }

  async #reach({ task, chain, firstState }: FrontierEntry): Promise<FetchResult> {
    const { page } = task.request
    const deadEnd = this.#deadEnds.get(chain)
    if (page && deadEnd && page > deadEnd.page) return deadEnd.result
    const result = await replay(this.#deps, task)
    if (page && firstState && result.outcome !== 'page') this.#deadEnds.set(chain, { page, result })
    return result
  }

  async #walkFrom(start: FrontierEntry, isRetry: boolean): Promise<void> {
    const { store, plan, keeper, commit } = this.#deps
    let entry = start
    let mayRetry = !isRetry
    let fetched = await this.#reach(entry)
    while (!this.#closing.signal.aborted) {
      const cached = (await loadCachedPages(store, plan.template.name, [entry.key])).get(entry.key)
      const visit = await keeper.visit(fetched, !mayRetry, (extractor) =>
        processResponse(plan, extractor, entry, cached, copyBody(fetched)),
      )
      // Closing aborts requests, and that is not the pages' failure.
      if (this.#closing.signal.aborted) return
      if (!visit || (visit.shouldRetry && mayRetry && !entry.firstState)) {
        mayRetry = false
        fetched = await replay(this.#deps, entry.task)
        continue
      }
      const next = findNextOfVisit(plan, visit)?.request
      this.observe(next)
      await commit({ ...visit, isWalked: true })
      if (!next?.page || this.#closing.signal.aborted) return
      const following = await loadWaitingEntry(store, plan.id, requestKey(next))
      if (!following || !this.needsWalk(following)) return
      fetched = (await fetchNext(this.#deps, visit, fetched)) as FetchResult
      entry = following
      mayRetry = true
    }
  }
}
