import type { Reader } from '../../store/store.ts'
import type { PageState } from '../../store/tables.ts'
import type { Task } from '../frontier.ts'
import type { Plan } from '../plan.ts'
import type { CrawlState } from '../state.ts'

const UNREAD: PageState[] = ['failed', 'suspect', 'missing', 'skipped']

/** How far a crawl's silence about a record can be trusted. */
export interface Coverage {
  /** It read every page within its bounds. */
  thorough: boolean
  /** Nor did a bound keep it from any page. */
  complete: boolean
  /** It found no page at all to read, as when an address is mistyped. */
  blind: boolean
  /** Keys of the first pages of the `next` chains in which a page was not read. */
  brokenChains: Set<string>
  suspectPages: string[]
}

/** Whether records may have moved to a page that no crawl has ever read. */
function mayHideRecords(via: Task['via'], state: PageState, wasUnreadBefore: boolean): boolean {
  // A site's permanently broken or forbidden links must not put off removals for ever.
  if (via === 'link') return state === 'failed' && !wasUnreadBefore
  return state === 'failed' || !wasUnreadBefore
}

export async function coverageOf({ db }: Reader, plan: Plan, crawl: CrawlState): Promise<Coverage> {
  const { reach = 'whole', pages } = crawl.progress
  const blind = pages.fetched + pages.unchanged === 0
  const coverage: Coverage = {
    thorough: crawl.params === null && reach !== 'cut',
    complete: crawl.params === null && reach === 'whole' && !blind,
    blind,
    brokenChains: new Set(),
    suspectPages: [],
  }
  if (pages.failed + pages.skipped === 0) return coverage
  const { previous } = await db
    .selectFrom('crawls')
    .select(({ fn }) => fn.max('id').as('previous'))
    .where('template', '=', crawl.template)
    .where('id', '<', crawl.id)
    .where('params', 'is', null)
    .where('started_at', 'is not', null)
    .executeTakeFirstOrThrow()
  const unread = await db
    .selectFrom('frontier as page')
    .leftJoin('pages', (join) => join.on('template', '=', crawl.template).onRef('pages.key', '=', 'page.key'))
    .leftJoin('frontier as before', (join) =>
      join.on('before.crawl', '=', previous).onRef('before.key', '=', 'page.key'),
    )
    .select([
      'page.key',
      'page.chain',
      'page.task',
      'page.state',
      'pages.version as known',
      'before.state as before',
    ])
    .where('page.crawl', '=', plan.id)
    .where('page.state', 'in', UNREAD)
    .orderBy('page.position')
    .execute()
  for (const { key, chain, task, state, known, before } of unread) {
    const { via, request }: Task = JSON.parse(task)
    if (state === 'suspect') coverage.suspectPages.push(request.url)
    if (via === 'detail') continue
    if (known === null && !mayHideRecords(via, state, before !== null && UNREAD.includes(before))) continue
    coverage.thorough = coverage.complete = false
    coverage.brokenChains.add(chain ?? key)
  }
  return coverage
}
