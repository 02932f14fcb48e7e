import { availableParallelism } from 'node:os'
import { siblingModule } from '../../threads/entry.ts'
import { TaskPool } from '../../threads/task-pool.ts'
import type { ReaderTasks } from './reader-thread.ts'
import type { PageToRead, ReadResult } from './reading.ts'

const PAGE_LIMIT_MS = 10_000
/** A core is left to fetching and the store. Each further thread would also have to warm up its own code. */
const BUSY_THREADS = Math.max(1, Math.min(8, availableParallelism() - 1))
/** A batch that takes this long no longer keeps others from starting on a spare thread. */
const STUCK_MS = 1000
const SPARE_THREADS = 2

/** The threads that read pages, shared by all crawls. */
export class ReaderPool {
  readonly #pool = new TaskPool<ReaderTasks>(siblingModule(import.meta.url, 'reader-thread'), {
    least: 1,
    most: BUSY_THREADS + SPARE_THREADS,
  })
  readonly #waiting: (() => void)[] = []
  #free = BUSY_THREADS

  /** Waits for a thread, and only then takes the pages, whose bodies it uses up. Throws `TaskStopped`. */
  async read(recipe: string, takePages: () => PageToRead[]): Promise<ReadResult[]> {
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
      return await this.#pool.run(
        'read',
        { recipe, pages },
        PAGE_LIMIT_MS,
        pages.map(({ body }) => body.buffer),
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
