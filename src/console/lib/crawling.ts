import type { Crawl } from '../../crawl/shapes.ts'
import type { PageInput, PageSource } from '../../service/shapes.ts'
import type { FetchOptions } from '../../template/format/fetch.ts'
import { api } from './api.ts'
import { linkTo, navigate } from './router.ts'

/** Starts a crawl and opens its page. */
export async function startCrawl(template: string, scope?: Pick<Crawl, 'retry'>): Promise<void> {
  const { id } = await api<Crawl>('v1/crawls', { body: { template, ...scope } })
  navigate(linkTo(['crawls', id]))
}

export function isActive({ status }: Crawl): boolean {
  return status === 'queued' || status === 'running'
}

/** People leave the scheme out when they type a URL. */
export function withScheme(url: string, like = ''): string {
  return url.includes('://') ? url : `${like.startsWith('http:') ? 'http' : 'https'}://${url}`
}

/** As in a browser, a URL with no scheme is tried over http if https cannot be reached. */
export async function fetchPage(
  url: string,
  signal?: AbortSignal,
  fetch?: FetchOptions,
): Promise<PageSource> {
  const fetchFrom = (whole: string): Promise<PageSource> =>
    api('v1/fetch', { body: { url: whole, fetch }, signal })
  try {
    return await fetchFrom(withScheme(url))
  } catch (error) {
    if (url.includes('://') || /HTTP \d{3}\b/.test((error as Error).message)) throw error
    return fetchFrom(`http://${url}`)
  }
}

/** What a crawl was narrowed to, if anything. */
export function describeScope({ params, retry, urls, offline }: Crawl): string | undefined {
  if (offline) return 'kept pages only'
  if (retry) return 'failed pages only'
  return params || urls ? 'some pages only' : undefined
}

/** A fetched page as the API takes it back, so that the site is asked for it only once. */
export function toPageInput({ url, kind, text }: PageSource): PageInput {
  return kind === 'text' ? { url, text } : { url, html: text }
}
