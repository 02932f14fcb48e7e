import type { SeedContext } from '../discover/types.ts'
import { requestKey } from '../fetch/request-key.ts'
import type { Session } from '../fetch/types.ts'
import { loadDistinctValues } from '../store/distinct-values.ts'
import type { Store } from '../store/store.ts'
import { watch } from '../store/watch.ts'
import { addPages, DISCOVERY_KEY_PREFIX, saveOutcomes, toSeedPage } from './frontier.ts'
import type { CrawlPlan } from './plan.ts'
import { countWaitingPages, isTruncated, setStopReason } from './progress.ts'
import { watchSeedOutcomes } from './seed-outcomes.ts'
import { type CrawlState, loadCrawl, whileRunning } from './state.ts'

/** Discovery pauses while this many pages wait, so an enormous crawl never writes its whole list ahead. */
const MAX_WAITING_PAGES = 5000

/** Runs the discovery model into the frontier. Pages that are there already, as after a restart, are dropped. */
export async function seedFrontier(
  store: Store,
  plan: CrawlPlan,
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
    valuesOf: (collection, field) => loadDistinctValues(store, collection, field),
    harvestOf: watchSeedOutcomes(store, plan, stop),
    reportStop: (because, { complete }) => void stops.push([because, complete]),
    async reportFailure(url, cause) {
      // Stopping aborts requests, and that is not the page's failure.
      stop.throwIfAborted()
      await whileRunning(store, plan.id, async (writer, { progress }) => {
        const found = { ...toSeedPage({ url }), key: DISCOVERY_KEY_PREFIX + requestKey({ url }) }
        const entries = await addPages(writer, plan, progress, [found])
        await saveOutcomes(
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
      await addPages(writer, plan, progress, requests.map(toSeedPage))
      return progress
    })
    if (!progress || (isTruncated(progress) && progress.size >= plan.maxPages)) break
    // A crawl that goes depth by depth must have all its start pages before it goes deeper.
    if (countWaitingPages(progress) < MAX_WAITING_PAGES || plan.isBreadthFirst) continue
    for await (const _ of watch(store, [`crawl ${plan.id}`], stop)) {
      if (countWaitingPages((await loadCrawl(store, plan.id)).progress) < MAX_WAITING_PAGES) break
    }
  }
  stop.throwIfAborted()
  await whileRunning(store, plan.id, (_writer, { progress }) => {
    progress.notes = context.notes
    progress.seeded = true
    for (const [because, complete] of stops) setStopReason(progress, because, complete ? 'whole' : 'cut')
  })
}
