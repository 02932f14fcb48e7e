import { LRUCache } from 'lru-cache'
import { type Job, SharedJob } from '../../threads/job.ts'
import type { Catalog } from '../catalog.ts'
import type { Store } from '../store.ts'
import { prepareRevisionQuery } from './writes.ts'

const CACHE_CHARACTERS = 32_000_000
const ENTRY_CHARACTERS = 500

/** About how many characters a result holds, and how long it may be cached. */
export type CachePolicy<Result> = (result: Result) => { size: number; ttl?: number }

interface CacheEntry {
  result: Promise<unknown>
  /** Only until the result is known. */
  job?: SharedJob
}

/** Results of reading the store. They hold until its next write, which begins a new cache. */
export class QueryCache {
  readonly #results: LRUCache<string, CacheEntry>
  readonly #prefix: string

  constructor(results = new LRUCache<string, CacheEntry>({ maxSize: CACHE_CHARACTERS }), prefix = '') {
    this.#results = results
    this.#prefix = prefix
  }

  /** A part of the cache that shares its room with the rest, but none of its results. */
  partition(name: string): QueryCache {
    return new QueryCache(this.#results, `\0${name} `)
  }

  /** For short reads. Callers that come while the result is being worked out share it. A failure is not kept. */
  memoize<Result>(
    key: string,
    compute: () => Promise<Result>,
    policy?: CachePolicy<Result>,
  ): Promise<Result> {
    const known = this.#results.get(this.#prefix + key)
    return known ? (known.result as Promise<Result>) : this.#keep(this.#prefix + key, compute(), policy)
  }

  /** The same for work that may take long. It goes on for as long as one of the jobs that share it does. */
  share<Result>(
    job: Job,
    key: string,
    compute: (job: Job) => Promise<Result>,
    policy?: CachePolicy<Result>,
  ): Promise<Result> {
    if (job.reason) return Promise.reject(job.reason)
    const known = this.#results.get(this.#prefix + key)
    if (known && !known.job?.reason) {
      known.job?.join(job)
      return known.result as Promise<Result>
    }
    const shared = new SharedJob()
    shared.join(job)
    return this.#keep(
      this.#prefix + key,
      shared.run(() => compute(shared)),
      policy,
      shared,
    )
  }

  #keep<Result>(
    key: string,
    result: Promise<Result>,
    policy: CachePolicy<Result> | undefined,
    job?: SharedJob,
  ): Promise<Result> {
    const overhead = ENTRY_CHARACTERS + key.length
    this.#results.set(key, { result, job }, { size: overhead })
    result.then(
      (value) => {
        const { size, ttl } = policy?.(value) ?? { size: 0 }
        this.#results.set(key, { result }, { size: overhead + size, ttl })
        job?.stop()
      },
      // The callers have the error, through `result`.
      () => {
        if (this.#results.peek(key)?.result === result) this.#results.delete(key)
        job?.stop()
      },
    )
    return result
  }
}

/**
 * Gives the function that returns the cache for the present state of the store, and refreshes the catalog. It asks
 * each time, since a signal from another process could be late; all who call during one question share the next.
 */
export function createCacheProvider(store: Store, catalog: Catalog): () => Promise<QueryCache> {
  const readRevisions = prepareRevisionQuery(store)
  let cache = new QueryCache()
  let revisions: number[] = []
  let asking: Promise<unknown> = Promise.resolve()
  let next: Promise<QueryCache> | undefined

  async function ask(): Promise<QueryCache> {
    next = undefined
    const current = await readRevisions()
    if (current[0] !== revisions[0]) await catalog.refresh()
    if (current.join() !== revisions.join()) cache = new QueryCache()
    revisions = current
    return cache
  }
  return () => {
    if (!next) {
      next = asking.then(ask, ask)
      asking = next
    }
    return next
  }
}
