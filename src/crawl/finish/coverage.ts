import type { Reader } from '../../store/store.ts'
import type { Task } from '../frontier.ts'
import type { Plan } from '../plan.ts'
import type { CrawlState } from '../state.ts'

/** How far a crawl's silence about a record can be trusted. */
export interface Coverage {
  /** It read every page within its bounds. */
  thorough: boolean
  /** Nor did a bound keep it from any page. */
  complete: boolean
  /** Keys of the first pages of the `next` chains in which a page was not read. */
  brokenChains: Set<string>
  suspectPages: string[]
}

export async function coverageOf({ db }: Reader, plan: Plan, crawl: CrawlState): Promise<Coverage> {
  const { reach = 'whole' } = crawl.progress
  const coverage: Coverage = {
    thorough: crawl.params === null && reach !== 'cut',
    complete: crawl.params === null && reach === 'whole',
    brokenChains: new Set(),
    suspectPages: [],
  }
  if (crawl.progress.pages.failed + crawl.progress.pages.skipped === 0) return coverage
  // A broken link hides nothing. Nor does a skipped page, unless it could be read before.
  const unread = await db
    .selectFrom('frontier')
    .leftJoin('pages', (join) =>
      join.on('template', '=', plan.template.name).onRef('pages.key', '=', 'frontier.key'),
    )
    .select(['frontier.key', 'frontier.chain', 'task', 'state'])
    .where('crawl', '=', plan.id)
    .where((page) =>
      page.or([
        page('state', 'in', ['failed', 'suspect']),
        page.and([page('state', '=', 'skipped'), page('pages.key', 'is not', null)]),
      ]),
    )
    .orderBy('position')
    .execute()
  for (const { key, chain, task, state } of unread) {
    const { via, request }: Task = JSON.parse(task)
    if (state === 'suspect') coverage.suspectPages.push(request.url)
    if (via === 'detail') continue
    coverage.thorough = coverage.complete = false
    coverage.brokenChains.add(chain ?? key)
  }
  return coverage
}
