import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'

const INTERVAL_MS = 30_000

let collectedAt = performance.now()
let collect: (() => void) | undefined

/**
 * For a thread with a small heap to call between two pieces of work. Left to V8, such a thread may go for half an hour
 * without a full collection, and only that frees what native objects, such as SQLite's iterators, hold outside the heap.
 */
export function collectGarbageIfDue(): void {
  if (performance.now() - collectedAt < INTERVAL_MS) return
  if (!collect) {
    setFlagsFromString('--expose-gc')
    collect = runInNewContext('gc') as () => void
  }
  collect()
  collectedAt = performance.now()
}
