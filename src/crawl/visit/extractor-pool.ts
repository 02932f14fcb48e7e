import { availableParallelism } from 'node:os'
import { siblingModule } from '../../threads/entry.ts'
import { TaskPool } from '../../threads/task-pool.ts'
import type { ExtractorInput, ExtractorOutput } from './page-result.ts'
import type { ExtractorTasks } from './reader-thread.ts'
import { SharedBufferPool } from './shared-buffer-pool.ts'

const PAGE_TIMEOUT_MS = 10_000
/** A core is left to fetching and the store. Each further thread would also have to warm up its own code. */
const BUSY_THREADS = Math.max(1, Math.min(8, availableParallelism() - 1))
/** A batch that takes this long no longer keeps others from starting on a spare thread. */
const STUCK_MS = 1000
const SPARE_THREADS = 2
/** Fetching pauses while this much waits to be read. Bodies that wait long are costly to collect. */
const BACKLOG_BYTES = BUSY_THREADS * 3 * 2 ** 20

/** The threads that read pages, shared by all crawls. */
export class ExtractorPool {
  readonly #pool = new TaskPool<ExtractorTasks>(siblingModule(import.meta.url, 'reader-thread'), {
    min: 1,
    max: BUSY_THREADS + SPARE_THREADS,
  })
  readonly #buffers = new SharedBufferPool()
  readonly #waiting: (() => void)[] = []
  readonly #paused: (() => void)[] = []
  #free = BUSY_THREADS
  #backlogBytes = 0

  /** Resolves when the first thread has loaded its code. */
  started(): Promise<void> {
    return this.#pool.run('start', undefined, PAGE_TIMEOUT_MS)
  }

  /** Counts a page into the backlog, until `read` takes it. */
  addToBacklog({ body }: ExtractorInput): void {
    this.#backlogBytes += body.length
  }

  /** Something to wait for, if reading has fallen behind. */
  waitForCapacity(): Promise<void> | undefined {
    return this.#backlogBytes > BACKLOG_BYTES
      ? new Promise((resolve) => this.#paused.push(resolve))
      : undefined
  }

  /** Waits for a thread, and only then takes the pages, whose bodies it uses up. Throws `TaskStopped`. */
  async extract(config: string, takePages: () => ExtractorInput[]): Promise<ExtractorOutput[]> {
    if (this.#free > 0) this.#free--
    else await new Promise<void>((resolve) => this.#waiting.push(resolve))
    let isReleased = false
    const release = (): void => {
      if (isReleased) return
      isReleased = true
      const next = this.#waiting.shift()
      if (next) next()
      else this.#free++
    }
    const stuck = setTimeout(release, STUCK_MS)
    try {
      const pages = takePages()
      for (const { body } of pages) this.#backlogBytes -= body.length
      if (this.#backlogBytes <= BACKLOG_BYTES) for (const resume of this.#paused.splice(0)) resume()
      return await this.#buffers.withSharedBodies(pages, () =>
        this.#pool.run('read', { recipe: config, pages }, PAGE_TIMEOUT_MS),
      )
    } finally {
      clearTimeout(stuck)
      release()
    }
  }

  close(): Promise<void> {
    return this.#pool.close()
  }
}
