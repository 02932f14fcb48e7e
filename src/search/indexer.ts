import type { Logger } from 'pino'
import { errorMessage } from '../errors.ts'
import type { Store } from '../store/store.ts'
import { AsyncEvent } from '../threads/async-event.ts'
import { saveIndexingError } from './index/health.ts'
import { IndexSync } from './index/sync.ts'
import { connectMeili, type MeiliEndpoint, unwrapCause } from './meili/client.ts'

const REQUEST_TIMEOUT_MS = 10_000
/** A round has a fixed cost, so writes are left to gather between two. */
const DEBOUNCE_MS = 200
/**
 * Meilisearch rebuilds parts of an index for each batch, so a fast crawl is indexed sooner if its writes
 * gather for some seconds. They do so for as long as each step brings this many.
 */
const BURST_WRITES = 1000
const BURST_STEP_MS = 500
const MAX_BURST_MS = 2000
/** With no signal, a round still looks for a Meilisearch that was wiped, and for writes whose signal was lost. */
const IDLE_MS = 3000
const RETRY_MS = 500
const SAVE_FAILED = 'The state of the search index could not be saved'
const BLOCKED = 'Meilisearch is busy with the tasks of others, or its queue stands still'

export interface Indexer {
  /** Resolves when all writes so far can be found: in the index or, where that fails, in the store. */
  caughtUp(): Promise<void>
  stop(): Promise<void>
}

interface Waiter {
  resolve(): void
  /** Set by the first round that starts after it came. */
  seq?: number
}

/** Keeps Meilisearch's indexes up with the store. A store may have one indexer at a time. */
export function startIndexer({
  store,
  endpoint,
  log,
}: {
  store: Store
  endpoint: MeiliEndpoint | undefined
  log: Logger
}): Indexer {
  if (!endpoint) {
    // A run with Meilisearch may have saved an error.
    const cleared = saveIndexingError(store, undefined).catch((error) => log.error(error, SAVE_FAILED))
    return { caughtUp: async () => {}, stop: () => cleared }
  }
  const { client, close } = connectMeili(endpoint, REQUEST_TIMEOUT_MS)
  const sync = new IndexSync(client, store, log, () => reportBlocked(BLOCKED))
  const waiters = new Set<Waiter>()
  let isStopped = false
  let lastFailure: string | undefined
  let hasSaveFailed = false
  const work = new AsyncEvent()
  const urgent = new AsyncEvent()
  const hurry = (): void => {
    work.notify()
    urgent.notify()
  }

  function release(some: Waiter[]): void {
    for (const waiter of some) {
      waiters.delete(waiter)
      waiter.resolve()
    }
  }

  /** Lets the store answer, so that nobody need wait for the index. */
  async function reportBlocked(cause: string): Promise<void> {
    if (cause !== lastFailure) log.warn({ cause }, 'Indexing is held up. Meanwhile the store answers')
    lastFailure = cause
    try {
      await sync.markLagging()
      await saveIndexingError(store, cause)
      hasSaveFailed = false
    } catch (error) {
      if (!hasSaveFailed) log.error(error, SAVE_FAILED)
      hasSaveFailed = true
    }
    release([...waiters])
  }

  /** Whether the indexes reached `head`, which the store had at its start. */
  async function round(present: Waiter[], head: number): Promise<boolean> {
    for (const waiter of present) waiter.seq ??= head
    const reached = await sync.round(head)
    await saveIndexingError(store, sync.error)
    release(present.filter(({ seq = head }) => seq <= reached))
    if (lastFailure) log.info('Indexing goes on')
    lastFailure = undefined
    return reached >= head
  }

  async function waitOutBurst(seq: number, deadline: number): Promise<void> {
    for (let before = seq; Date.now() < deadline && waiters.size === 0 && !isStopped; ) {
      const head = await store.counter('seq')
      if (head - before < BURST_WRITES) return
      before = head
      await urgent.wait(BURST_STEP_MS)
    }
  }

  async function run(): Promise<void> {
    // Nobody knows how far the indexes fell behind while no indexer ran.
    await sync.markLagging().catch((error) => log.error(error, SAVE_FAILED))
    while (!isStopped) {
      try {
        const [startedAt, present] = [Date.now(), [...waiters]]
        const head = await store.counter('seq')
        if (!(await round(present, head))) continue
        const duration = Date.now() - startedAt
        await urgent.wait(DEBOUNCE_MS)
        await work.wait(IDLE_MS)
        // Writes have been gathering during the round too.
        await waitOutBurst(head, Date.now() + MAX_BURST_MS - duration)
      } catch (error) {
        if (isStopped) break
        await reportBlocked(errorMessage(unwrapCause(error)))
        await urgent.wait(RETRY_MS)
      }
    }
    release([...waiters])
  }

  const listeners = [store.on('records', work.notify), store.on('catalog', work.notify)]
  const running = run()
  return {
    caughtUp: () =>
      new Promise((resolve) => {
        if (isStopped) return resolve()
        waiters.add({ resolve })
        hurry()
      }),
    async stop() {
      isStopped = true
      for (const stopListening of listeners) stopListening()
      hurry()
      await close()
      await running
    },
  }
}
