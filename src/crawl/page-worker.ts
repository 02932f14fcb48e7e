import DataLoader from 'dataloader'
import type { Fetcher } from '../fetch/fetcher.ts'
import { Spool } from '../fetch/http/spool.ts'
import type { FetchResult, Session } from '../fetch/types.ts'
import type { Settings } from '../settings.ts'
import type { FrontierEntry } from '../store/crawl/frontier.ts'
import { loadCachedPages, loadPageHeads, type PageHead } from '../store/crawl/page-cache.ts'
import type { Store } from '../store/store.ts'
import type { CachedPage } from '../store/tables.ts'
import { ChainWalker } from './chain-walker.ts'
import { type CommitCaches, commitVisits } from './commit/commit.ts'
import { SeenTexts } from './commit/dubious.ts'
import { SeenUrls } from './commit/outlinks.ts'
import { FeedAbandoned } from './feed/commit-parts.ts'
import { FeedVisitor } from './feed/feed-visitor.ts'
import { PageKeeper } from './kept/keeper.ts'
import { loadKeptResponse } from './kept/offline.ts'
import type { CrawlPlan } from './plan.ts'
import { findNextOfVisit } from './policy/paging.ts'
import type { ExtractorPool } from './visit/extractor-pool.ts'
import { PageExtractor } from './visit/page-extractor.ts'
import { countRecords } from './visit/receipt.ts'
import { getValidators, processResponse, type Visit, visitByReceipt } from './visit/visit.ts'

// Each commit waits for the disk and rewrites the same index pages, so large ones cost less a page.
const COMMIT_PAGES = 400
const COMMIT_RECORDS = 5000
/** The records of a receipt take no memory, unless it proves stale and the commit has to load them. */
const RECEIPT_WEIGHT = 0.25
const COMMIT_WAIT_MS = 250
/** After so many retries in a row that changed nothing, the site is not asked twice any more. */
const MAX_FUTILE_RETRIES = 50

export interface CrawlDeps {
  store: Store
  fetcher: Fetcher
  extractors: ExtractorPool
  settings: Settings
}

/** Entries that were handed over together. */
interface Batch {
  uncommitted: number
  resolve(): void
  reject(error: unknown): void
}

interface PageJob {
  entry: FrontierEntry
  known: PageHead | undefined
  order: Batch
  isRetry?: boolean
}

/** Fetches, reads and commits the pages of one crawl, as three stages that overlap. */
export class PageWorker {
  readonly #store: Store
  readonly #plan: CrawlPlan
  readonly #session: Session
  readonly #extractors: ExtractorPool
  readonly #extractor: PageExtractor
  readonly #walker: ChainWalker
  readonly #feeds: FeedVisitor
  readonly #keeper: PageKeeper
  readonly #caches: CommitCaches
  readonly #cachedPages = new DataLoader(
    async (keys: readonly string[]) => {
      const pages = await loadCachedPages(this.#store, this.#plan.template.name, [...keys])
      return keys.map((key) => pages.get(key))
    },
    { cache: false, batchScheduleFn: setImmediate },
  )
  readonly #queue: PageJob[] = []
  /** The session holds the host's limit. Spare lanes keep it busy while others wait to retry. */
  readonly #lanes: number
  #busyLanes = 0
  #extracting = 0
  #futileRetries = 0
  #visited: { visit: Visit; order: Batch }[] = []
  #visitedRecords = 0
  #commitTimer: NodeJS.Timeout | undefined
  #commitIsDue = false
  #committing: Promise<void> | undefined
  #closed = false

  constructor({ store, fetcher, extractors, settings }: CrawlDeps, plan: CrawlPlan) {
    this.#store = store
    this.#plan = plan
    // An offline crawl must not need the template's secrets or a browser.
    this.#session = fetcher.openSession(plan.scope?.offline ? {} : plan.template, {
      crawlId: String(plan.id),
    })
    this.#extractors = extractors
    this.#extractor = new PageExtractor(extractors, plan, settings.plugins)
    this.#keeper = new PageKeeper(plan, this.#extractor, settings.keptPagesBytes)
    this.#caches = { links: new SeenUrls(), texts: new SeenTexts(), keeper: this.#keeper }
    this.#walker = new ChainWalker({
      keeper: this.#keeper,
      store,
      plan,
      session: this.#session,
      extractor: this.#extractor,
      shared: fetcher.shared,
      commit: (visit) => this.#commitNow(visit),
    })
    this.#feeds = new FeedVisitor({ store, plan, extractor: this.#extractor, caches: this.#caches })
    this.#lanes = Math.min(2 * plan.concurrency, settings.workerConnections)
  }

  /** Resolves when all entries are committed. After `close`, it may never settle. */
  async work(entries: FrontierEntry[]): Promise<void> {
    if (entries.length === 0) return
    for (const { task } of entries) if (task.via === 'next') this.#walker.observe(task.request)
    const cached = await loadPageHeads(
      this.#store,
      this.#plan.template.name,
      entries.map(({ key }) => key),
    )
    await new Promise<void>((resolve, reject) => {
      const order: Batch = { uncommitted: entries.length, resolve, reject }
      this.#enqueue(entries.map((entry) => ({ entry, known: cached.get(entry.key), order })))
    })
  }

  #enqueue(jobs: PageJob[]): void {
    if (this.#closed) return
    this.#queue.push(...jobs)
    while (this.#busyLanes < this.#lanes && this.#queue.length > 0) void this.#runLane()
  }

  async #runLane(): Promise<void> {
    this.#busyLanes++
    for (let job = this.#queue.shift(); job; job = this.#queue.shift()) {
      const { entry, known } = job
      const isOffline = this.#plan.scope?.offline
      if (!isOffline && this.#walker.needsWalk(entry, job.isRetry)) {
        await this.#walk(job)
        continue
      }
      const { request, shortcut, via = 'seed' } = entry.task
      const spool = via === 'detail' ? undefined : new Spool()
      const response = isOffline
        ? loadKeptResponse(this.#store, this.#plan, entry)
        : this.#session.fetch(
            shortcut?.request ?? request,
            getValidators(this.#plan, entry, known),
            via,
            spool,
          )
      this.#walker.trackUnlocked(entry, response)
      const fetched = await response
      // Closing aborts requests, and that is not the pages' failure.
      if (!this.#closed) await this.#accept(job, fetched).catch(job.order.reject)
      spool?.close()
      await this.#extractors.waitForCapacity()
      // Records that pile up behind a commit would fill the memory.
      while (this.#committing && this.#visitedRecords >= COMMIT_RECORDS && !this.#closed)
        await this.#committing
    }
    this.#busyLanes--
    this.#commitWhenDue()
  }

  /** Resolves once the lane may go on, which for a page is before it has been extracted. */
  async #accept(job: PageJob, fetched: FetchResult): Promise<void> {
    const { entry, known, order } = job
    const visit = visitByReceipt(this.#plan, entry, known, fetched)
    if (visit) {
      this.#addVisited(visit, order)
      return this.#commitWhenDue()
    }
    const cached =
      known?.reading === null ? await this.#cachedPages.load(entry.key) : (known as CachedPage | undefined)
    if (this.#closed) return
    const isFeed = !this.#plan.scope?.offline && this.#feeds.takes({ entry, cached }, fetched)
    const extraction = this.#extract(job, cached, fetched, isFeed)
    // A feed keeps its lane, so that downloads do not pile up.
    if (isFeed) await extraction
  }

  async #walk({ entry, isRetry, order }: PageJob): Promise<void> {
    try {
      await this.#walker.walk(entry, isRetry)
      if (!this.#closed && --order.uncommitted === 0) order.resolve()
    } catch (error) {
      order.reject(error)
    }
  }

  #commitNow(visit: Visit): Promise<void> {
    return new Promise((resolve, reject) => {
      this.#addVisited(visit, { uncommitted: 1, resolve, reject })
      this.#commitIsDue = true
      this.#commitWhenDue()
    })
  }

  async #extract(
    job: PageJob,
    cached: CachedPage | undefined,
    fetched: FetchResult,
    isFeed: boolean,
  ): Promise<void> {
    const { entry, order } = job
    const mayRetry = !job.isRetry && !entry.firstState && this.#futileRetries < MAX_FUTILE_RETRIES
    this.#extracting++
    try {
      const visit = await (isFeed
        ? this.#feeds.visit({ entry, cached, mayRetry }, fetched)
        : this.#keeper.visit(fetched, job.isRetry === true, (extractor) =>
            processResponse(this.#plan, extractor, entry, cached, fetched),
          ))
      if (visit && !entry.task.via) this.#walker.observe(findNextOfVisit(this.#plan, visit)?.request)
      if (job.isRetry) this.#futileRetries = visit?.shouldRetry ? this.#futileRetries + 1 : 0
      // This time the body is needed, so the request must not be conditional.
      if (!visit) this.#enqueue([{ ...job, known: cached && { ...cached, etag: null, last_modified: null } }])
      else if (visit.shouldRetry && mayRetry) this.#enqueue([{ ...job, isRetry: true }])
      else this.#addVisited(visit, order)
    } catch (error) {
      if (!(error instanceof FeedAbandoned)) order.reject(error)
      else if (!this.#closed && --order.uncommitted === 0) order.resolve()
    }
    this.#extracting--
    this.#commitWhenDue()
  }

  #addVisited(visit: Visit, order: Batch): void {
    this.#visited.push({ visit, order })
    const { result, receipt } = visit
    this.#visitedRecords += result?.records.length || (receipt ? countRecords(receipt) * RECEIPT_WEIGHT : 0)
  }

  #commitWhenDue(): void {
    if (this.#committing || this.#visited.length === 0) return
    // With nothing left to fetch, only a commit can bring more.
    const starved =
      this.#busyLanes < this.#plan.concurrency && this.#queue.length === 0 && this.#extracting === 0
    const isFull = this.#visited.length >= COMMIT_PAGES || this.#visitedRecords >= COMMIT_RECORDS
    if (!starved && !this.#commitIsDue && !isFull) {
      this.#commitTimer ??= setTimeout(() => {
        this.#commitIsDue = true
        this.#commitWhenDue()
      }, COMMIT_WAIT_MS)
      return
    }
    clearTimeout(this.#commitTimer)
    this.#commitTimer = undefined
    this.#commitIsDue = false
    this.#committing = this.#commit().then(() => {
      this.#committing = undefined
      this.#commitWhenDue()
    })
  }

  async #commit(): Promise<void> {
    const batch = this.#visited
    this.#visited = []
    this.#visitedRecords = 0
    try {
      await commitVisits(
        this.#store,
        this.#plan,
        batch.map(({ visit }) => visit),
        this.#caches,
      )
      for (const { order } of batch) if (--order.uncommitted === 0) order.resolve()
    } catch (error) {
      for (const { order } of batch) order.reject(error)
    }
  }

  /** Commits what has been read. The other pages stay in the frontier. */
  async close(): Promise<void> {
    this.#closed = true
    this.#queue.length = 0
    await Promise.all([this.#walker.close(), this.#feeds.close(), this.#session.close()])
    do {
      this.#commitIsDue = true
      this.#commitWhenDue()
      await this.#committing
    } while (this.#committing)
    clearTimeout(this.#commitTimer)
    // A page that is still being read must not commit after the store has closed.
    this.#committing = Promise.resolve()
  }
}
