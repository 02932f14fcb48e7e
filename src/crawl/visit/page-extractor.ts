import { TaskStopped } from '../../threads/task-pool.ts'
import type { CrawlPlan } from '../plan.ts'
import type { ExtractorPool } from './extractor-pool.ts'
import type { ExtractorConfig, ExtractorInput, ExtractorOutput } from './page-result.ts'
import { BUFFER_BYTES } from './shared-buffer-pool.ts'

const BATCH_PAGES = 128

/** Undefined when the page went down with another that overran, and has to be fetched again. */
type Outcome = ExtractorOutput | undefined

interface PendingPage {
  page: ExtractorInput
  resolve(outcome: Outcome): void
  reject(error: unknown): void
}

/** Reads one crawl's pages in the pool, many to a message. A page that overruns costs only itself. */
export class PageExtractor {
  readonly #pool: ExtractorPool
  readonly #config: string
  readonly #jobs: PendingPage[] = []
  #hasAsked = false

  constructor(pool: ExtractorPool, { template, discovery }: CrawlPlan, plugins: string[]) {
    this.#pool = pool
    const judgesAddresses = Boolean(discovery.follows ?? discovery.extracts)
    this.#config = JSON.stringify({
      template,
      plugins: judgesAddresses ? plugins : undefined,
    } satisfies ExtractorConfig)
  }

  extract(page: ExtractorInput): Promise<Outcome> {
    this.#pool.addToBacklog(page)
    return new Promise((resolve, reject) => {
      this.#jobs.push({ page, resolve, reject })
      this.#askForThread()
    })
  }

  #askForThread(): void {
    if (this.#hasAsked || this.#jobs.length === 0) return
    this.#hasAsked = true
    // Replies that have arrived together are sent together.
    setImmediate(() => void this.#extractBatch())
  }

  #takeJobs(): PendingPage[] {
    let bytes = 0
    const excess = this.#jobs.findIndex(({ page }, index) => {
      bytes += page.body.length
      return index >= BATCH_PAGES || (index > 0 && bytes > BUFFER_BYTES)
    })
    const jobs = this.#jobs.splice(0, excess < 0 ? BATCH_PAGES : excess)
    this.#hasAsked = false
    this.#askForThread()
    return jobs
  }

  async #extractBatch(): Promise<void> {
    let jobs: PendingPage[] = []
    try {
      const results = await this.#pool.extract(this.#config, () => {
        jobs = this.#takeJobs()
        return jobs.map(({ page }) => page)
      })
      for (const [index, job] of jobs.entries()) job.resolve(results[index])
    } catch (error) {
      // The first step compiles the template, and each later one reads a page.
      const culprit = error instanceof TaskStopped && jobs[error.step - 2]
      if (culprit) {
        const cause = `Reading the page ${error.message}: it is too large, or an expression runs away on it`
        culprit.resolve({ state: 'failed', cause })
      }
      for (const job of jobs) culprit ? job.resolve(undefined) : job.reject(error)
    }
  }
}
