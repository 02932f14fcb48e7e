import type { PageOutcome, SeedContext } from '../discover/types.ts'
import { requestKey } from '../fetch/request-key.ts'
import { loadFrontierRows } from '../store/crawl/frontier-outcomes.ts'
import type { Store } from '../store/store.ts'
import type { FrontierRow } from '../store/tables.ts'
import { watch } from '../store/watch.ts'
import { findSoft404Pages } from './finish/similar-pages.ts'
import type { CrawlPlan } from './plan.ts'
import { loadCrawl } from './state.ts'

/** Comparing all pages is costly, so it is done after this many dubious ones in a row, and then ever more rarely. */
const FIRST_COMPARISON = 3

/** Tells a discovery model what its requests gave. A "not found" page gives nothing, whatever record it seems to. */
export function watchSeedOutcomes(
  store: Store,
  plan: CrawlPlan,
  stop: AbortSignal,
): SeedContext['harvestOf'] {
  const soft404Marks = new Set<string | null>()
  let dubiousInRow = 0
  let nextComparison = FIRST_COMPARISON
  const isSoft404 = ({ fingerprint, target }: FrontierRow): boolean => soft404Marks.has(target ?? fingerprint)

  async function compareIfDue(pages: (FrontierRow | undefined)[]): Promise<void> {
    for (const page of pages)
      dubiousInRow = page?.doubt === 'dubious' && !isSoft404(page) ? dubiousInRow + 1 : 0
    if (dubiousInRow === 0) nextComparison = FIRST_COMPARISON
    if (dubiousInRow < nextComparison) return
    nextComparison = dubiousInRow * 2
    const { progress } = await loadCrawl(store, plan.id)
    for (const { page } of await findSoft404Pages(store, plan, progress))
      soft404Marks.add(page.target ?? page.fingerprint)
  }

  function classify(page: FrontierRow | undefined): PageOutcome {
    if (!page || page.state === 'failed') return 'failed'
    // A page that was known before shows that the sequence is not over there.
    if (page.state === 'suspect') return page.role === null ? 'nothing' : 'new'
    return page.harvest > 0 && !isSoft404(page) ? 'new' : 'nothing'
  }

  return async (requests) => {
    const keys = requests.map((request) => requestKey(request))
    for await (const _ of watch(store, [`crawl ${plan.id}`], stop)) {
      const outcomes = await loadFrontierRows(store, plan.id, keys)
      const pages = keys.map((key) => outcomes.get(key))
      if (pages.some((page) => page?.state === 'waiting')) continue
      await compareIfDue(pages)
      return pages.map(classify)
    }
    throw stop.reason
  }
}
