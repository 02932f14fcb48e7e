import type { Store, WriteContext } from '../store/store.ts'
import { loadCurrentTemplates } from '../store/templates.ts'
import { computeNextBaseline } from './baseline.ts'
import { planGroups } from './group-plan.ts'
import { type CrawlState, loadCrawl, parseCrawlRow, STATE_COLUMNS, saveCrawl } from './state.ts'
import { createStats } from './stats.ts'

/** How many of a template's crawls keep their lists of pages. */
const KEPT_PAGE_LISTS = 10
const PRUNE_STEP = 20_000

/** A good crawl of the whole site is preferred to a narrowed one, and that to whatever else stored records. */
async function findLastGoodCrawl({ db }: WriteContext, template: string): Promise<CrawlState | undefined> {
  const latest = db
    .selectFrom('crawls')
    .select(STATE_COLUMNS)
    .where('template', '=', template)
    .orderBy('id', 'desc')
    .limit(1)
  const good = latest.where('status', 'in', ['done', 'partial'])
  const cutShort = latest.where('status', 'in', ['cancelled', 'failed']).where('started_at', 'is not', null)
  for (const query of [good.where('params', 'is', null), good, cutShort]) {
    const row = await query.executeTakeFirst()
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
    crawl.progress.tallies = createStats(planGroups(current.template))
    crawl.progress.baseline = before ? computeNextBaseline(before) : []
    crawl.progress.notes = before?.progress.notes ?? {}
    await saveCrawl(writer, crawl)
    // Earlier crawls can no longer be accepted.
    const earlier = writer.db.selectFrom('crawls').select('id').where('template', '=', crawl.template)
    await writer.db.deleteFrom('staged').where('crawl', 'in', earlier).execute()
    return crawl
  })
}

/** Deletes the page lists of a template's old crawls, in steps, so that other writers get their turn. */
export async function prunePageLists(store: Store, template: string): Promise<void> {
  const old = await store.db
    .selectFrom('crawls')
    .select('id')
    .where('template', '=', template)
    .where('started_at', 'is not', null)
    .orderBy('id', 'desc')
    .offset(KEPT_PAGE_LISTS)
    .limit(KEPT_PAGE_LISTS)
    .execute()
  for (const { id } of old) {
    const crawl = await loadCrawl(store, id)
    if (crawl.progress.pruned) continue
    for (let upTo = 0; upTo < crawl.progress.size; ) {
      upTo += PRUNE_STEP
      await store.write(({ db }) =>
        db.deleteFrom('frontier').where('crawl', '=', id).where('position', '<=', upTo).execute(),
      )
    }
    crawl.progress.pruned = true
    await store.write((writer) => saveCrawl(writer, crawl))
  }
}
