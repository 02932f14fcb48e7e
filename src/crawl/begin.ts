import type { CrawlFilter } from '../store/crawl/crawls.ts'
import { listCrawls, loadCrawlRows } from '../store/crawl/crawls.ts'
import { deleteEntries } from '../store/crawl/frontier.ts'
import { clearStaged } from '../store/crawl/staged.ts'
import type { DbContext, Store } from '../store/store.ts'
import { loadCurrentTemplates } from '../store/templates.ts'
import { computeNextBaseline } from './baseline.ts'
import { planGroups } from './group-plan.ts'
import { type CrawlState, GOOD_STATUSES, loadCrawl, parseCrawlRow, saveCrawl } from './state.ts'
import { createStats } from './stats.ts'

/** How many of a template's crawls keep their lists of pages. */
const KEPT_PAGE_LISTS = 10
const PRUNE_STEP = 20_000

/** Prefers a good crawl of the whole site, then a narrowed one, then any other that may have stored records. A scope is no sample of the site. */
async function findLastGoodCrawl(reader: DbContext, template: string): Promise<CrawlState | undefined> {
  const filters: CrawlFilter[] = [
    { statuses: GOOD_STATUSES, unnarrowed: true },
    { statuses: GOOD_STATUSES },
    { statuses: ['cancelled', 'failed'], started: true },
  ]
  for (const filter of filters) {
    const [row] = await loadCrawlRows(reader, { template, unscoped: true, ...filter }, 1)
    if (row) return parseCrawlRow(row)
  }
  return undefined
}

/** Turns a queued crawl into a running one, on the template's current version. */
export function beginCrawl(store: Store, id: number): Promise<CrawlState> {
  return store.write(async (writer) => {
    const crawl = await loadCrawl(writer, id)
    const [current] = await loadCurrentTemplates(writer, crawl.template)
    if (crawl.status !== 'queued' || !current) return crawl
    const before = await findLastGoodCrawl(writer, crawl.template)
    Object.assign(crawl, { status: 'running', version: current.version, started_at: Date.now() })
    crawl.progress.seqBefore = (await writer.reserve('seq', 0)) - 1
    crawl.progress.tallies = createStats(planGroups(current.template), id)
    crawl.progress.baseline = before ? computeNextBaseline(before) : []
    crawl.progress.notes = before?.progress.notes ?? {}
    await saveCrawl(writer, crawl)
    // Earlier crawls can no longer be accepted.
    await clearStaged(writer, crawl.template)
    return crawl
  })
}

/** Deletes the page lists of a template's old crawls, in steps, so that other writers get their turn. */
export async function prunePageLists(store: Store, template: string): Promise<void> {
  const recent = await listCrawls(store, { template, started: true }, 2 * KEPT_PAGE_LISTS)
  for (const { id } of recent.slice(KEPT_PAGE_LISTS)) {
    const crawl = await loadCrawl(store, id)
    if (crawl.progress.pruned) continue
    for (let upTo = 0; upTo < crawl.progress.size; ) {
      upTo += PRUNE_STEP
      await store.write((writer) => deleteEntries(writer, id, upTo))
    }
    crawl.progress.pruned = true
    await store.write((writer) => saveCrawl(writer, crawl))
  }
}
