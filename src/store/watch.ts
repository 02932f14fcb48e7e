import { Bell } from '../threads/bell.ts'
import type { Topic } from './backend.ts'
import type { Store } from './store.ts'

const POLL_MS = 1000

/** Yields now, after each signal, and every second in case one was lost, until `stop` is aborted. */
export async function* watch(
  store: Store,
  topics: Topic[],
  stop?: AbortSignal,
  bell = new Bell(),
): AsyncIterable<void> {
  const listening = topics.map((topic) => store.on(topic, bell.ring))
  stop?.addEventListener('abort', bell.ring)
  try {
    while (!stop?.aborted) {
      yield
      await bell.wait(POLL_MS)
    }
  } finally {
    stop?.removeEventListener('abort', bell.ring)
    for (const stopListening of listening) stopListening()
  }
}
