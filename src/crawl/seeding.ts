import type { SeedContext } from '../discover/types.ts'
import { requestKey } from '../fetch/request-key.ts'
import type { Session } from '../fetch/types.ts'
import { distinctValues } from '../store/distinct-values.ts'
import type { Store } from '../store/store.ts'
import { watch } from '../store/watch.ts'
import { addPages, seedOf, settlePages } from './frontier.ts'
import { watchHarvests } from './harvests.ts'
import type { Plan } from './plan.ts'
import { isCut, noteStop, waitingPages } from './progress.ts'
import { type CrawlState, loadCrawl, whileRunning } from './state.ts'

/** Discovery pauses while this many pages wait, so an enormous crawl never writes its whole list ahead. */
const AHEAD_PAGES = 5000

/** Runs the discovery model into the frontier. Pages that are there already, as after a restart, are dropped. */
export async function seed(
  store: Store,
  plan: Plan,
  crawl: CrawlState,
  session: Session,
  stop: AbortSignal,
): Promise<void> {
  const stops: [because: string, complete: boolean][] = []
  const context: SeedContext = {
    template: plan.template,
    createdAt: crawl.created_at,
    narrowed: crawl.params ?? {},
    session,
    notes: { ...crawl.progress.notes },
    valuesOf: (collection, field) => distinctValues(store, collection, field),
    harvestOf: watchHarvests(store, plan, stop),
    reportStop: (because, { complete }) => void stops.push([because, complete]),
    async reportFailure(url, cause) {
      // Stopping aborts requests, and that is not the page's failure.
      stop.throwIfAborted()
      await whileRunning(store, plan.id, async (writer, { progress }) => {
        const found = { ...seedOf({ url }), key: `!${requestKey({ url })}` }
        const entries = await addPages(writer, plan, progress, [found])
        await settlePages(
          writer,
          plan.id,
          progress,
          entries.map((entry) => ({ entry, state: 'failed', cause })),
        )
      })
    },
  }

  for await (const requests of plan.discovery.seeds(context)) {
    stop.throwIfAborted()
    const progress = await whileRunning(store, plan.id, async (writer, { progress }) => {
      await addPages(writer, plan, progress, requests.map(seedOf))
      return progress
    })
    if (!progress || (isCut(progress) && progress.size >= plan.maxPages)) break
    // A crawl that goes depth by depth must have all its start pages before it goes deeper.
    if (waitingPages(progress) < AHEAD_PAGES || plan.goesByDepth) continue
    for await (const _ of watch(store, [`crawl ${plan.id}`], stop)) {
      if (waitingPages((await loadCrawl(store, plan.id)).progress) < AHEAD_PAGES) break
    }
  }
  stop.throwIfAborted()
  await whileRunning(store, plan.id, (_writer, { progress }) => {
    progress.notes = context.notes
    progress.seeded = true
    for (const [because, complete] of stops) noteStop(progress, because, complete ? 'whole' : 'cut')
  })
}
