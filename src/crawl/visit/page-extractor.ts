import { meanBy } from 'es-toolkit'
import { TaskStopped } from '../../threads/task-pool.ts'
import type { CrawlPlan } from '../plan.ts'
import type { ExtractorPool } from './extractor-pool.ts'
import type { ExtractorConfig, ExtractorInput, ExtractorOutput } from './page-result.ts'
import { BUFFER_BYTES } from './shared-buffer-pool.ts'

const BATCH_PAGES = 128
/** A batch's results arrive at once and wait in memory for their commit, so long lists go in smaller batches. */
const BATCH_RESULT_LENGTH = 400_000

interface PendingPage {
  page: ExtractorInput
  resolve(output: ExtractorOutput | undefined): void
  reject(error: unknown): void
}

export type ExtractPage = Pick<PageExtractor, 'extract'>

/** Extracts one crawl's pages in the pool, in batches. A page that times out is the only one to fail. */
export class PageExtractor {
  readonly #pool: ExtractorPool
  readonly #config: string
  readonly #jobs: PendingPage[] = []
  #isScheduled = false
  #batchPages = BATCH_PAGES

  constructor(pool: ExtractorPool, { template, discovery, steadyFields }: CrawlPlan, plugins: string[]) {
    this.#pool = pool
    const hasUrlRules = Boolean(discovery.follows ?? discovery.extracts)
    this.#config = JSON.stringify({
      template,
      steadyFields,
      plugins: hasUrlRules ? plugins : undefined,
    } satisfies ExtractorConfig)
  }

  /** Resolves to undefined if another page of its batch stopped the thread, so that it must be fetched again. */
  extract(page: ExtractorInput): Promise<ExtractorOutput | undefined> {
    this.#pool.addToBacklog(page)
    return new Promise((resolve, reject) => {
      this.#jobs.push({ page, resolve, reject })
      this.#scheduleBatch()
    })
  }

  #scheduleBatch(): void {
    if (this.#isScheduled || this.#jobs.length === 0) return
    this.#isScheduled = true
    // Responses that have arrived together are sent together.
    setImmediate(() => void this.#extractBatch())
  }

  #takeJobs(): PendingPage[] {
    let bytes = 0
    const excess = this.#jobs.findIndex(({ page }, index) => {
      bytes += page.body.length
      return index >= this.#batchPages || (index > 0 && bytes > BUFFER_BYTES)
    })
    const jobs = this.#jobs.splice(0, excess < 0 ? this.#batchPages : excess)
    this.#isScheduled = false
    this.#scheduleBatch()
    return jobs
  }

  async #extractBatch(): Promise<void> {
    let jobs: PendingPage[] = []
    try {
      const results = await this.#pool.extract(this.#config, () => {
        jobs = this.#takeJobs()
        return jobs.map(({ page }) => page)
      })
      const length = meanBy(results, (result) => ('reading' in result ? result.reading.length : 0)) || 1
      this.#batchPages = Math.min(BATCH_PAGES, Math.ceil(BATCH_RESULT_LENGTH / length))
      for (const [index, job] of jobs.entries()) job.resolve(results[index])
    } catch (error) {
      // The first step compiles the template, and then each page takes two: opening it, and reading it.
      const culprit = error instanceof TaskStopped && jobs[Math.floor(error.step / 2) - 1]
      if (culprit) {
        const cause = `Reading the page ${error.message}: it is too large, or a regex runs away on it`
        culprit.resolve({ state: 'failed', cause })
      }
      for (const job of jobs) culprit ? job.resolve(undefined) : job.reject(error)
    }
  }
}
