// A crawl with a scope reads chosen pages, in place of those that discovery and links lead to.
import type { CrawlRequest } from '../shapes.ts'

/** Exactly one of these is set. */
export type CrawlScope = Omit<CrawlRequest, 'template' | 'params'>

/** Whether a crawl leaves out a part of the site on purpose. */
export function isNarrowed({ params, scope }: { params: object | null; scope: CrawlScope | null }): boolean {
  return params !== null || scope !== null
}
