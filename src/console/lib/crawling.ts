import type { Crawl } from '../../crawl/shapes.ts'
import type { PageInput, PageSource } from '../../service/shapes.ts'
import { api } from './api.ts'
import { linkTo, navigate } from './router.ts'

/** Starts a crawl and opens its page. */
export async function startCrawl(template: string): Promise<void> {
  const { id } = await api<Crawl>('v1/crawls', { body: { template } })
  navigate(linkTo(['crawls', id]))
}

export function isActive({ status }: Crawl): boolean {
  return status === 'queued' || status === 'running'
}

/** People leave the scheme out when they type a URL. */
export function withScheme(url: string): string {
  return url.includes('://') ? url : `https://${url}`
}

export function fetchPage(url: string, signal?: AbortSignal): Promise<PageSource> {
  return api('v1/fetch', { body: { url: withScheme(url) }, signal })
}

/** A fetched page as the API takes it back, so that the site is asked for it only once. */
export function toPageInput({ url, kind, text }: PageSource): PageInput {
  return kind === 'text' ? { url, text } : { url, html: text }
}
