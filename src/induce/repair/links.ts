import { compileLinkFinder } from '../../extract/links/link-finder.ts'
import type { Scope } from '../../extract/records/scope.ts'
import { fractionWhere } from '../arrays.ts'
import type { RepairPage } from '../examples/types.ts'
import { findSources } from '../rules/sources.ts'
import { findNextLink } from '../selectors/next-link.ts'
import { expectValue } from '../values/expected.ts'
import { NEARLY_ALL } from '../weights.ts'
import type { LocatedRecord } from './types.ts'

const MAX_TRIED = 40

/** A next-page link is replaced only where the old selector finds none, and the new one leads to a page of the crawl or the site. */
export function repairNextLink(next: string, pages: Scope[]): string {
  const leadsOn = (link: string): string[] => pages.flatMap((page) => compileLinkFinder(link)(page, {}) ?? [])
  if (leadsOn(next).length > 0) return next
  const origins = new Set(pages.map(({ open }) => URL.parse(open.page.url)?.origin))
  const found = pages.flatMap(({ open }) => (open.page.kind === 'html' && findNextLink(open.document)) || [])
  return found.find((link) => leadsOn(link).every((url) => origins.has(new URL(url).origin))) ?? next
}

/** The selector of the link from each record to its detail page. Undefined where none gives the known URLs. */
export function repairDetailLink(
  link: string,
  pairs: LocatedRecord[],
  details: RepairPage[],
): string | undefined {
  const urls = new Map(
    details.flatMap(({ page, records }) => records.map(({ id }) => [id, page.url] as const)),
  )
  const known = pairs.flatMap((pair) => {
    const url = urls.get(pair.stored.id)
    return url ? { ...pair, url } : []
  })
  // A detail page's URL is known only after its redirects, so any link will do for the old selector.
  const [first] = known
  const old = compileLinkFinder(link)
  const gives = (pointer: typeof old): number =>
    fractionWhere(known, ({ scope, stored, url }) => pointer(scope, stored.values) === url)
  const isAlive =
    pairs.length === 0 || fractionWhere(pairs, ({ scope, stored }) => old(scope, stored.values)) >= 0.5
  if (!first || gives(old) >= NEARLY_ALL) return first || isAlive ? link : undefined
  const expected = expectValue(first.url, [{ type: 'url' }], first.scope.open.baseUrl)
  const selectors = findSources(first.scope, expected, { words: [], data: [] }).flatMap(({ rule }) =>
    rule.attr === 'href' && (rule.column ?? rule.scope) === undefined ? (rule.css ?? ':scope') : [],
  )
  return (
    selectors.slice(0, MAX_TRIED).find((css) => gives(compileLinkFinder(css)) >= NEARLY_ALL) ??
    (isAlive ? link : undefined)
  )
}
