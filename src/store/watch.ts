import { AsyncEvent } from '../threads/async-event.ts'
import type { Topic } from './backend.ts'
import type { Store } from './store.ts'

const POLL_MS = 1000

/** Yields now, after each signal, and every second in case one was lost, until `stop` is aborted. */
export async function* watch(
  store: Store,
  topics: Topic[],
  stop?: AbortSignal,
  bell = new AsyncEvent(),
): AsyncIterable<void> {
  const listening = topics.map((topic) => store.on(topic, bell.notify))
  stop?.addEventListener('abort', bell.notify)
  try {
    while (!stop?.aborted) {
      yield
      await bell.wait(POLL_MS)
    }
  } finally {
    stop?.removeEventListener('abort', bell.notify)
    for (const stopListening of listening) stopListening()
  }
}
