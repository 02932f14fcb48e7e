import { getFirstRequest } from '../../discover/next-request.ts'
import { describeFailure } from '../../fetch/errors.ts'
import type { FetchResult, PageRequest, Session } from '../../fetch/types.ts'
import type { PageTask } from '../../store/crawl/frontier.ts'
import type { CrawlPlan } from '../plan.ts'
import { findNextOfVisit } from '../policy/paging.ts'
import type { PageExtractor } from './page-extractor.ts'
import { processResponse, type Visit } from './visit.ts'

export interface VisitDeps {
  plan: CrawlPlan
  session: Session
  extractor: PageExtractor
}

/** Extraction frees a response's body, in which the form for the next page is still needed. */
export function copyBody(fetched: FetchResult): FetchResult {
  return fetched.outcome === 'page' ? { ...fetched, body: new Uint8Array(fetched.body) } : fetched
}

/** Fetches the page after one that this session has just fetched. Undefined if that was the last. */
export async function fetchNext(
  { plan, session }: VisitDeps,
  visit: Visit,
  fetched: FetchResult,
): Promise<FetchResult | undefined> {
  const next = findNextOfVisit(plan, visit)
  if (!next || fetched.outcome !== 'page') return undefined
  if (next.live) return session.fetch(next.live, undefined, 'next')
  return session.submit(fetched, plan.template.discover.next as string, next.request.params)
}

/** Fetches any page. One that is known by its position is reached through the pages before it, with fresh cursors. */
export async function replay(deps: VisitDeps, { request, via }: PageTask): Promise<FetchResult> {
  const { plan, session, extractor } = deps
  let current: PageRequest = getFirstRequest(request)
  let fetched = await session.fetch(current, undefined, request.page ? 'seed' : (via ?? 'seed'))
  for (let page = 1; page < (request.page ?? 1); page++) {
    const task: PageTask = { request: current, via: page > 1 ? 'next' : undefined }
    const entry = { key: '', task, chain: null, depth: 0, position: 0 }
    const visit = await processResponse(plan, extractor, entry, undefined, copyBody(fetched))
    if (visit?.state !== 'fetched') {
      const cause = visit?.cause ?? describeFailure(fetched)
      return { outcome: 'failed', cause: `Page ${page} of its list, which leads to it, failed: ${cause}` }
    }
    const next = await fetchNext(deps, visit, fetched)
    if (!next) return { outcome: 'gone', status: 404, cause: `Its list now ends at page ${page}` }
    fetched = next
    current = { ...request, page: page + 1 }
  }
  return fetched
}
