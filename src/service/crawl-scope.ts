import { uniq } from 'es-toolkit'
import { READABLE_KINDS } from '../crawl/kept/offline.ts'
import type { CrawlScope } from '../crawl/scope/scope.ts'
import type { CrawlRequest } from '../crawl/shapes.ts'
import { ACTIVE_STATUSES, loadCrawl } from '../crawl/state.ts'
import { errorFromIssues, GleaneryError } from '../errors.ts'
import { parseHttpUrl, stripFragment } from '../fetch/url.ts'
import { hasKeptPages } from '../store/crawl/kept-pages.ts'
import type { DbContext } from '../store/store.ts'
import { requireCrawlId } from './crawl-lists.ts'

const refuse = (path: string, message: string): GleaneryError =>
  errorFromIssues('crawl_refused', [{ path, message }])

async function checkRetry(reader: DbContext, template: string, id: string): Promise<void> {
  const crawl = await loadCrawl(reader, requireCrawlId(id))
  if (crawl.template !== template) throw refuse('retry', `crawl ${id} is not one of "${template}"`)
  if (ACTIVE_STATUSES.includes(crawl.status))
    throw new GleaneryError('crawl_conflict', `Crawl ${id} has not ended yet`)
  if (crawl.progress.pruned) throw refuse('retry', `the page list of crawl ${id} has been pruned`)
  if (crawl.progress.pages.failed === 0) throw refuse('retry', `crawl ${id} has no failed pages`)
}

function parseUrl(text: string, index: number): string {
  const url = parseHttpUrl(text.trim())
  if (!url) throw refuse(`urls[${index}]`, 'must be an http or https URL')
  return stripFragment(url.href)
}

/** Refuses, before any request, a choice of pages that cannot be read. Null for a crawl that discovers its pages. */
export async function checkCrawlScope(
  reader: DbContext,
  { template, params = {}, retry, urls, offline }: CrawlRequest,
): Promise<CrawlScope | null> {
  const choices = { params: Object.keys(params).length > 0, retry: retry !== undefined, urls, offline }
  const [first, second] = Object.entries(choices).flatMap(([name, isGiven]) => (isGiven ? name : []))
  if (second) throw refuse(second, `cannot be combined with \`${first}\``)
  if (urls) return { urls: uniq(urls.map(parseUrl)) }
  if (offline && !(await hasKeptPages(reader, { template, kinds: READABLE_KINDS })))
    throw refuse(
      'offline',
      `"${template}" has no kept pages. Set \`fetch.keepPages\`, and crawl the site once`,
    )
  if (offline) return { offline }
  if (retry === undefined) return null
  await checkRetry(reader, template, retry)
  return { retry }
}
