import type { Meilisearch, MultiSearchQuery, MultiSearchResponse, MultiSearchResult } from 'meilisearch'
import { MAX_PAGE_BYTES } from '../../query/limits.ts'
import { type ResultRow, rowsByNumsWithin } from '../../store/query/rows.ts'
import { QueryScheduler } from '../../store/scheduler.ts'
import type { Store } from '../../store/store.ts'
import { type Job, SharedJob } from '../../threads/job.ts'
import { isIndexError } from '../meili/client.ts'

/** Meilisearch works through a batch on one thread, so it is kept short, and a heavy search goes alone. */
const MAX_BATCH_SEARCHES = 8
const MAX_HITS_EACH = 100
const MAX_FILTER_LENGTH_EACH = 2000
const MAX_FACETS_EACH = 4
/** With so many batches under way, the next waits until it is full or one of them ends. */
const BUSY_BATCHES = 2

export interface IndexResponse {
  result: MultiSearchResult<{ num: number; seq: number }>
  /** The hits' records, by `num`, as far as they are still there. Undefined if the batch's were too large. */
  rows: Map<number, ResultRow> | undefined
}

interface PendingSearch {
  query: MultiSearchQuery
  job: Job
  resolve(found: IndexResponse): void
  reject(error: unknown): void
}

/**
 * Gives the function that runs a search and reads its records. Searches that come in one turn of the event loop
 * share a request to Meilisearch and one to the store, which under load cost more than the searching does.
 */
export function createSearchBatcher(
  client: Meilisearch,
  store: Store,
): (query: MultiSearchQuery, job: Job) => Promise<IndexResponse> {
  const waiting: PendingSearch[] = []
  // Meilisearch works on all the searches it is sent at once, so heavy ones take turns here.
  const heavySearches = new QueryScheduler()
  let inFlight = 0

  /** A heavy search goes alone and under its own job. A batch is dropped when all its callers have left. */
  async function run(searches: PendingSearch[], alone?: Job): Promise<void> {
    for (const { job, reject } of searches) if (job.reason) reject(job.reason)
    const batch = searches.filter(({ job }) => !job.reason)
    if (batch.length === 0) return
    const shared = new SharedJob()
    for (const { job } of batch) shared.join(job)
    try {
      const queries = batch.map(({ query }) => query)
      const send = (): Promise<MultiSearchResponse> =>
        client.multiSearch({ queries }, { signal: shared.signal })
      const { results } = await (alone ? heavySearches.run(alone, send) : send())
      const searchResults = results as IndexResponse['result'][]
      const nums = searchResults.flatMap(({ hits }) => hits.map(({ num }) => num))
      const read =
        nums.length === 0
          ? { rows: new Map(), isCut: false }
          : await rowsByNumsWithin(alone ? store.readerFor(alone) : store, nums, MAX_PAGE_BYTES)
      const rows = read.isCut ? undefined : read.rows
      for (const [position, { resolve }] of batch.entries())
        resolve({ result: searchResults[position] as IndexResponse['result'], rows })
    } catch (error) {
      // One missing index fails the whole request.
      if (batch.length > 1 && isIndexError(error)) await Promise.all(batch.map((one) => run([one])))
      else for (const { reject } of batch) reject(error)
    }
  }

  function flush(): void {
    while (waiting.length >= (inFlight < BUSY_BATCHES ? 1 : MAX_BATCH_SEARCHES)) {
      inFlight++
      void run(waiting.splice(0, MAX_BATCH_SEARCHES)).then(() => {
        inFlight--
        flush()
      })
    }
  }

  return (query, job) =>
    new Promise((resolve, reject) => {
      const isHeavy =
        (query.offset ?? 0) + (query.limit ?? 0) > MAX_HITS_EACH ||
        (query.filter?.length ?? 0) > MAX_FILTER_LENGTH_EACH ||
        (query.facets?.length ?? 0) > MAX_FACETS_EACH
      if (isHeavy) void run([{ query, job, resolve, reject }], job)
      else {
        waiting.push({ query, job, resolve, reject })
        setImmediate(flush)
      }
    })
}
