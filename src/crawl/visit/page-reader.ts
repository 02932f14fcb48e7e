import { availableParallelism } from 'node:os'
import { siblingModule } from '../../threads/entry.ts'
import { TaskPool, TaskStopped } from '../../threads/task-pool.ts'
import type { Plan } from '../plan.ts'
import type { ReaderTasks } from './reader-thread.ts'
import type { PageToRead, ReadResult, Recipe } from './reading.ts'

const PAGE_LIMIT_MS = 10_000
const BATCH_PAGES = 32
const BATCH_WAIT_MS = 10
const THREADS = Math.max(2, Math.min(8, availableParallelism() - 1))
/** Fetching pauses while this much waits to be read. */
const BACKLOG_BYTES = 16 * 2 ** 20

export type ReaderPool = TaskPool<ReaderTasks>

export function createReaderPool(): ReaderPool {
  return new TaskPool(siblingModule(import.meta.url, 'reader-thread'), { least: 1, most: THREADS })
}

interface Job {
  page: PageToRead
  resolve(result: ReadResult): void
  reject(error: unknown): void
}

/** Reads one crawl's pages in the pool, many to a message. A page that overruns costs only itself. */
export class PageReader {
  readonly #pool: ReaderPool
  readonly #recipe: string
  #jobs: Job[] = []
  #bytes = 0
  #timer: NodeJS.Timeout | undefined

  constructor(pool: ReaderPool, { template, discovery }: Plan, plugins: string[]) {
    this.#pool = pool
    const judgesAddresses = Boolean(discovery.follows ?? discovery.extracts)
    this.#recipe = JSON.stringify({
      template,
      plugins: judgesAddresses ? plugins : undefined,
    } satisfies Recipe)
  }

  get isBehind(): boolean {
    return this.#bytes > BACKLOG_BYTES
  }

  read(page: PageToRead): Promise<ReadResult> {
    this.#bytes += page.body.length
    return new Promise((resolve, reject) => {
      if (this.#jobs.push({ page, resolve, reject }) >= BATCH_PAGES) this.flush()
      else this.#timer ??= setTimeout(() => this.flush(), BATCH_WAIT_MS)
    })
  }

  flush(): void {
    clearTimeout(this.#timer)
    this.#timer = undefined
    const jobs = this.#jobs
    if (jobs.length === 0) return
    this.#jobs = []
    const bytes = jobs.reduce((sum, { page }) => sum + page.body.length, 0)
    this.#run(jobs)
      .catch((error) => {
        for (const job of jobs) job.reject(error)
      })
      .finally(() => {
        this.#bytes -= bytes
      })
  }

  async #run(jobs: Job[]): Promise<void> {
    try {
      const input = { recipe: this.#recipe, pages: jobs.map(({ page }) => page) }
      const results = await this.#pool.run('read', input, PAGE_LIMIT_MS)
      for (const [index, result] of results.entries()) jobs[index]?.resolve(result)
    } catch (error) {
      // The first step compiles the template, and each later one reads a page.
      const culprit = error instanceof TaskStopped && jobs[error.step - 2]
      if (!culprit) throw error
      culprit.resolve({
        state: 'failed',
        cause: `Reading the page ${error.message}: it is too large, or an expression runs away on it`,
      })
      const others = jobs.filter((job) => job !== culprit)
      if (others.length > 0) await this.#run(others)
    }
  }
}
