import type { Meilisearch, MultiSearchQuery, MultiSearchResult } from 'meilisearch'
import { type Row, rowsByNums } from '../../store/query/rows.ts'
import type { Reader } from '../../store/store.ts'
import { isIndexFault } from '../meili/client.ts'

/** Meilisearch works through a batch on one thread, so it is kept short, and a heavy search goes alone. */
const MOST_SEARCHES = 8
const MOST_HITS_EACH = 100
/** With so many batches under way, the next waits until it is full or one of them ends. */
const BUSY_BATCHES = 2

export interface Found {
  answer: MultiSearchResult<{ num: number; seq: number }>
  /** The hits' records, by `num`, as far as they are still there. */
  rows: Map<number, Row>
}

interface Waiting {
  query: MultiSearchQuery
  resolve(found: Found): void
  reject(error: unknown): void
}

/**
 * Gives the function that runs a search and reads its records. Searches that come in one turn of the event loop
 * share a request to Meilisearch and one to the store, which under load cost more than the searching does.
 */
export function searchingInBatches(
  client: Meilisearch,
  store: Reader,
): (query: MultiSearchQuery) => Promise<Found> {
  const waiting: Waiting[] = []
  let underWay = 0

  async function run(batch: Waiting[]): Promise<void> {
    try {
      const { results } = await client.multiSearch({ queries: batch.map(({ query }) => query) })
      const answers = results as Found['answer'][]
      const rows = await rowsByNums(
        store,
        answers.flatMap(({ hits }) => hits.map(({ num }) => num)),
      )
      for (const [place, { resolve }] of batch.entries())
        resolve({ answer: answers[place] as Found['answer'], rows })
    } catch (error) {
      // One missing index fails the whole request.
      if (batch.length > 1 && isIndexFault(error)) await Promise.all(batch.map((one) => run([one])))
      else for (const { reject } of batch) reject(error)
    }
  }

  function flush(): void {
    while (waiting.length >= (underWay < BUSY_BATCHES ? 1 : MOST_SEARCHES)) {
      underWay++
      void run(waiting.splice(0, MOST_SEARCHES)).then(() => {
        underWay--
        flush()
      })
    }
  }

  return (query) =>
    new Promise((resolve, reject) => {
      const isHeavy = (query.offset ?? 0) + (query.limit ?? 0) > MOST_HITS_EACH
      if (isHeavy) void run([{ query, resolve, reject }])
      else {
        waiting.push({ query, resolve, reject })
        setImmediate(flush)
      }
    })
}
