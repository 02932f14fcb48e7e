import type { Fetcher } from '../fetch/fetcher.ts'
import type { FetchResult, Session } from '../fetch/types.ts'
import type { Settings } from '../settings.ts'
import type { Store } from '../store/store.ts'
import { type CommitMemory, commitVisits } from './commit/commit.ts'
import { SeenTexts } from './commit/dubious.ts'
import { JudgedLinks } from './commit/leads.ts'
import type { Entry } from './frontier.ts'
import type { Plan } from './plan.ts'
import { PageReader } from './visit/page-reader.ts'
import type { ReaderPool } from './visit/reader-pool.ts'
import { type KnownPage, knownPages, type Visit, validatorsOf, visitOf } from './visit/visit.ts'

// Each commit waits for the disk and rewrites the same index pages, so large ones cost less a page.
const COMMIT_PAGES = 400
const COMMIT_WAIT_MS = 250
/** After so many retries in a row that changed nothing, the site is not asked twice any more. */
const MAX_VAIN_RETRIES = 50

export interface Tools {
  store: Store
  fetcher: Fetcher
  readers: ReaderPool
  settings: Settings
}

/** Entries that were handed over together. */
interface Order {
  uncommitted: number
  resolve(): void
  reject(error: unknown): void
}

interface Job {
  entry: Entry
  known: KnownPage | undefined
  order: Order
  isRetry?: boolean
}

/** Fetches, reads and commits the pages of one crawl, as three stages that overlap. */
export class PageWorker {
  readonly #store: Store
  readonly #plan: Plan
  readonly #session: Session
  readonly #readers: ReaderPool
  readonly #reader: PageReader
  readonly #memory: CommitMemory = { links: new JudgedLinks(), texts: new SeenTexts() }
  readonly #queue: Job[] = []
  /** The session holds the host's limit. Spare lanes keep it busy while others wait to retry. */
  readonly #lanes: number
  #busyLanes = 0
  #reading = 0
  #vainRetries = 0
  #visited: { visit: Visit; order: Order }[] = []
  #commitTimer: NodeJS.Timeout | undefined
  #commitIsDue = false
  #committing: Promise<void> | undefined
  #closed = false

  constructor({ store, fetcher, readers, settings }: Tools, plan: Plan) {
    this.#store = store
    this.#plan = plan
    this.#session = fetcher.openSession(plan.template, { crawlId: String(plan.id) })
    this.#readers = readers
    this.#reader = new PageReader(readers, plan, settings.plugins)
    this.#lanes = Math.min(2 * plan.concurrency, settings.workerConnections)
  }

  /** Resolves when all entries are committed. After `close`, it may never settle. */
  async work(entries: Entry[]): Promise<void> {
    if (entries.length === 0) return
    const known = await knownPages(
      this.#store,
      this.#plan.template.name,
      entries.map(({ key }) => key),
    )
    await new Promise<void>((resolve, reject) => {
      const order: Order = { uncommitted: entries.length, resolve, reject }
      this.#enqueue(entries.map((entry) => ({ entry, known: known.get(entry.key), order })))
    })
  }

  #enqueue(jobs: Job[]): void {
    if (this.#closed) return
    this.#queue.push(...jobs)
    while (this.#busyLanes < this.#lanes && this.#queue.length > 0) void this.#runLane()
  }

  async #runLane(): Promise<void> {
    this.#busyLanes++
    for (let job = this.#queue.shift(); job; job = this.#queue.shift()) {
      const { entry, known } = job
      const fetched = await this.#session.fetch(entry.task.request, validatorsOf(this.#plan, entry, known))
      // Closing aborts requests, and that is not the pages' failure.
      if (this.#closed) break
      void this.#read(job, fetched)
      await this.#readers.backlog()
    }
    this.#busyLanes--
    this.#commitWhenDue()
  }

  async #read(job: Job, fetched: FetchResult): Promise<void> {
    const { entry, known, order } = job
    this.#reading++
    try {
      const visit = await visitOf(this.#plan, this.#reader, entry, known, fetched)
      if (job.isRetry) this.#vainRetries = visit?.isWorthRetrying ? this.#vainRetries + 1 : 0
      if (!visit) this.#enqueue([job])
      else if (
        visit.isWorthRetrying &&
        !job.isRetry &&
        !entry.firstState &&
        this.#vainRetries < MAX_VAIN_RETRIES
      )
        this.#enqueue([{ ...job, isRetry: true }])
      else this.#visited.push({ visit, order })
    } catch (error) {
      order.reject(error)
    }
    this.#reading--
    this.#commitWhenDue()
  }

  #commitWhenDue(): void {
    if (this.#committing || this.#visited.length === 0) return
    // With nothing left to fetch, only a commit can bring more.
    const starved =
      this.#busyLanes < this.#plan.concurrency && this.#queue.length === 0 && this.#reading === 0
    if (!starved && !this.#commitIsDue && this.#visited.length < COMMIT_PAGES) {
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
    try {
      await commitVisits(
        this.#store,
        this.#plan,
        batch.map(({ visit }) => visit),
        this.#memory,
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
    await this.#session.close()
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
