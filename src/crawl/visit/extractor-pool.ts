import { availableParallelism } from 'node:os'
import pLimit from 'p-limit'
import { isPage } from '../../document/media-type.ts'
import { siblingModule } from '../../threads/entry.ts'
import { TaskPool } from '../../threads/task-pool.ts'
import type { ExtractorTasks } from './extractor-thread.ts'
import type { ExtractorInput, ExtractorOutput } from './page-result.ts'
import { SharedBufferPool } from './shared-buffer-pool.ts'

const PAGE_TIMEOUT_MS = 10_000
const FILE_TIMEOUT_MS = 60_000
/** A CSV file of this size may give a hundred thousand records. */
const LARGE_BYTES = 500_000
/** A core is left to fetching and the store. Each further thread would also have to warm up its own code. */
const BUSY_THREADS = Math.max(1, Math.min(8, availableParallelism() - 1))
/** A batch that takes this long no longer keeps others from starting on a spare thread. */
const STUCK_MS = 1000
const SPARE_THREADS = 2
/** Fetching pauses while this much waits to be extracted, as long-lived bodies make garbage collection costly. */
const BACKLOG_BYTES = BUSY_THREADS * 3 * 2 ** 20

/** The threads that extract pages, shared by all crawls. */
export class ExtractorPool {
  readonly #pool = new TaskPool<ExtractorTasks>(siblingModule(import.meta.url, 'extractor-thread'), {
    min: 1,
    max: BUSY_THREADS + SPARE_THREADS,
  })
  readonly #buffers = new SharedBufferPool()
  readonly #limit = pLimit(BUSY_THREADS)
  readonly #paused: (() => void)[] = []

  #backlogBytes = 0

  /** Resolves when the first thread has loaded its code. */
  started(): Promise<void> {
    return this.#pool.run('start', undefined, PAGE_TIMEOUT_MS)
  }

  /** Counts a page into the backlog, until `extract` takes it. */
  addToBacklog({ body }: ExtractorInput): void {
    this.#backlogBytes += body.length
  }

  /** Returns a promise only if extraction has fallen behind. */
  waitForCapacity(): Promise<void> | undefined {
    return this.#backlogBytes > BACKLOG_BYTES
      ? new Promise((resolve) => this.#paused.push(resolve))
      : undefined
  }

  /** Waits for a thread, and only then takes the pages, whose bodies it frees. Throws `TaskStopped`. */
  extract(config: string, takePages: () => ExtractorInput[]): Promise<ExtractorOutput[]> {
    return new Promise((resolve, reject) => {
      const work = (): Promise<void> => this.#extractNow(config, takePages()).then(resolve, reject)
      void this.#limit(async () => {
        let timer: NodeJS.Timeout | undefined
        await Promise.race([
          work(),
          new Promise((stuck) => {
            timer = setTimeout(stuck, STUCK_MS)
          }),
        ])
        clearTimeout(timer)
      })
    })
  }

  #extractNow(config: string, pages: ExtractorInput[]): Promise<ExtractorOutput[]> {
    for (const { body } of pages) this.#backlogBytes -= body.length
    if (this.#backlogBytes <= BACKLOG_BYTES) for (const resume of this.#paused.splice(0)) resume()
    const hasFile = pages.some(
      ({ body, contentType }) => body.length > LARGE_BYTES || !isPage(contentType, body),
    )
    return this.#buffers.withSharedBodies(pages, () =>
      this.#pool.run('extract', { config, pages }, hasFile ? FILE_TIMEOUT_MS : PAGE_TIMEOUT_MS),
    )
  }

  close(): Promise<void> {
    return this.#pool.close()
  }
}
