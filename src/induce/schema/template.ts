import { escapeRegExp, uniq } from 'es-toolkit'
import { compileTemplate } from '../../extract/compile.ts'
import type { OpenPage } from '../../extract/open-page.ts'
import type { Extraction, Page } from '../../extract/types.ts'
import { isRepeated } from '../../template/fields.ts'
import type { Group } from '../../template/format/group.ts'
import type { DiscoverOptions, Template } from '../../template/format/template.ts'
import { splitWords } from '../labels/names.ts'
import { findNextLink } from '../selectors/next-link.ts'

/** Stands in for the URL of a page that came from a file. */
const UNKNOWN_SITE = 'https://example.com/'
const MAX_NAME_LENGTH = 60
/** A last page has no next-page link, so a few are searched. */
const MAX_PAGES_FOR_NEXT = 3

function parsePageUrl({ url }: Pick<Page, 'url'>): URL {
  const parsed = new URL(/^https?:\/\//i.test(url) && URL.canParse(url) ? url : UNKNOWN_SITE)
  parsed.hash = ''
  return parsed
}

/** What the URLs have in common: `/hotel/12.html` and `/hotel/97.html` give `/hotel/[^/?]+\.html`. */
function writeUrlPattern(urls: URL[]): string {
  const paths = urls.map(({ pathname }) => pathname.split('/'))
  const hasQuery = urls.every(({ search }) => search)
  const shapes = paths.map((segments) => {
    const peers = paths.filter(({ length }) => length === segments.length)
    const last = segments.findLastIndex(Boolean)
    const parts = segments.map((segment, index) => {
      const varies = peers.some((peer) => peer[index] !== segment) || /\d\d/.test(segment)
      if (!varies && (index !== last || hasQuery)) return escapeRegExp(segment)
      return `[^/?]+${escapeRegExp(/\.[a-z]{3,5}$/.exec(segment)?.[0] ?? '')}`
    })
    return parts.join('/')
  })
  const distinct = [...new Set(shapes)]
  const path = distinct.length === 1 ? distinct[0] : `(?:${distinct.join('|')})`
  return `^https?://[^/]+${path}${hasQuery ? '\\?' : '(?:\\?|$)'}`
}

/** The words of a site's name: `https://www.rates.example.org/` gives `rates` and `example`. */
export function findSiteWords(page: Pick<Page, 'url'>): string[] {
  const { hostname, origin } = parsePageUrl(page)
  if (`${origin}/` === UNKNOWN_SITE || !/^[a-z].*\./.test(hostname)) return []
  return splitWords(hostname.replace(/^www\d?\.|(?:\.(?:com?|org|net|go[vb]?|edu|ac))?\.[^.]+$/g, ''))
}

/** A list is followed through its next-page link. For one record a page, the site is searched for similar URLs. */
function writeDiscovery(pages: OpenPage[], onePerPage: boolean): DiscoverOptions {
  const urls = pages.map(({ page }) => parsePageUrl(page))
  const start = uniq(urls.map(({ href }) => href.replace(/[{}]/g, encodeURIComponent)))
  if (onePerPage) return { type: 'links', start, match: [writeUrlPattern(urls)] }
  const next = pages
    .slice(0, MAX_PAGES_FOR_NEXT)
    .map((open) => open.isMarkup && open.memo(findNextLink, () => findNextLink(open.document)))
    .find(Boolean)
  return { type: 'links', start, maxDepth: 0, ...(next && { next }) }
}

/** A whole template around one group, named for the site and the collection. */
export function draftTemplate(
  group: Group,
  pages: OpenPage[],
  locale: string | undefined,
  onePerPage = !isRepeated(group),
): Template {
  const words = uniq([
    ...pages.slice(0, 1).flatMap(({ page }) => findSiteWords(page)),
    ...splitWords(group.collection),
  ])
  return {
    name: words.join('-').slice(-MAX_NAME_LENGTH).replace(/^-/, ''),
    ...(locale && { locale }),
    discover: writeDiscovery(pages, onePerPage),
    extract: [group],
  }
}

/** Runs a template on pages that are parsed already. */
export function extractAll(template: Template, pages: OpenPage[]): Extraction[] {
  const extractor = compileTemplate(template)
  return pages.map((open) => extractor.read(open.page, open.isMarkup ? { document: open.document } : {}))
}
