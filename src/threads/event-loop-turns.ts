import { setImmediate, setTimeout } from 'node:timers/promises'

/** About the time that a light request needs for its trips to the store and back. */
const PAUSE_MS = 2

/** Converting so many records keeps the thread busy for about half a millisecond. */
export const RECORDS_PER_TURN = 100

let last: Promise<unknown> = Promise.resolve()
let waiting = 0

/**
 * To be awaited before a burst of work on this thread, such as converting a large page. The bursts of all requests
 * then run one to a turn of the event loop, with a rest between when several wait, and light requests pass between them.
 */
export function waitForTurn(): Promise<void> {
  waiting++
  const turn = last.then(async () => {
    await setImmediate()
    if (waiting > 1) await setTimeout(PAUSE_MS)
    waiting--
  })
  last = turn
  return turn
}

/** Converts a long list a turn's worth at a time. */
export async function mapInTurns<Item, Result>(
  items: Item[],
  convert: (item: Item) => Result,
): Promise<Result[]> {
  const results: Result[] = []
  for (const item of items) {
    if (results.length > 0 && results.length % RECORDS_PER_TURN === 0) await waitForTurn()
    results.push(convert(item))
  }
  return results
}
