import { uniq } from 'es-toolkit'
import { readUrlParams } from '../../discover/url-params.ts'
import { requestKey } from '../../fetch/request-key.ts'
import type { NewPage } from '../../store/crawl/frontier.ts'
import { type CachedRequest, loadCachedRequests } from '../../store/crawl/page-cache.ts'
import { findPagesOfRecords } from '../../store/crawl/scope.ts'
import type { DbContext } from '../../store/store.ts'
import { toSeedPage } from '../frontier.ts'
import type { CrawlPlan } from '../plan.ts'
import { findDetailLinks } from './detail-owners.ts'

/** A page that is not where a crawl starts is requested as a link is, which decides its browser actions. */
function inferOrigin({ discovery, template }: CrawlPlan, url: string): 'link' | undefined {
  const isStart = [template.discover.start].flat().some((start) => URL.parse(String(start))?.href === url)
  return discovery.follows?.(url) && !isStart ? 'link' : undefined
}

function toKnownPage(plan: CrawlPlan, { key, chain, request: json }: CachedRequest): NewPage {
  const request = JSON.parse(json)
  return { key, chain, depth: 0, task: { request, via: chain ? 'next' : inferOrigin(plan, request.url) } }
}

function toUnknownPage(plan: CrawlPlan, url: string): NewPage {
  const params = plan.template.discover.params ? readUrlParams(plan.template, url) : undefined
  const page = toSeedPage(params ? { url, params } : { url })
  return { ...page, task: { ...page.task, via: inferOrigin(plan, url) } }
}

/**
 * The pages that URLs stand for. One that crawls have read is requested as it was then, so that its records keep their
 * ids. A record's URL may be the end of a redirect, or the target of a form, and stands for the page that gave it.
 */
export async function findPagesByUrl(reader: DbContext, plan: CrawlPlan, urls: string[]): Promise<NewPage[]> {
  const { name } = plan.template
  const unmatched = new Map(urls.map((url) => [requestKey({ url }), url]))
  const cached = await loadCachedRequests(reader, name, [...unmatched.keys()])
  const details = await findDetailLinks(reader, plan, ({ task }) => unmatched.has(requestKey(task.request)))
  for (const { key } of cached) unmatched.delete(key)
  for (const { page } of details) unmatched.delete(requestKey(page.task.request))

  const sources = await findPagesOfRecords(reader, name, [...unmatched.values()])
  const indirect = await loadCachedRequests(reader, name, uniq(sources.map(({ page_key }) => page_key)))
  const known = new Set(indirect.map(({ key }) => key))
  for (const { url, page_key } of sources) if (known.has(page_key)) unmatched.delete(requestKey({ url }))
  return [
    ...[...cached, ...indirect].map((page) => toKnownPage(plan, page)),
    ...details.map(({ page }) => page),
    ...[...unmatched.values()].map((url) => toUnknownPage(plan, url)),
  ]
}
