import { escapeRegExp, uniq } from 'es-toolkit'
import { parseDocument } from '../../document/document.ts'
import { compileTemplate } from '../../extract/compile.ts'
import { OpenPage } from '../../extract/open-page.ts'
import type { Extraction, Page, Values } from '../../extract/types.ts'
import { isRepeated } from '../../template/fields.ts'
import type { Group } from '../../template/format/group.ts'
import type { DiscoverOptions, Template } from '../../template/format/template.ts'
import { memoizeWeakly } from '../arrays.ts'
import { escapeBraces } from '../discovery/url-numbers.ts'
import { splitWords } from '../labels/names.ts'

/** Stands in for the URL of a page that came from a file. */
const UNKNOWN_SITE = 'https://example.com/'
const MAX_NAME_LENGTH = 60

export function parsePageUrl({ url }: Pick<Page, 'url'>): URL {
  const parsed = new URL(/^https?:\/\//i.test(url) && URL.canParse(url) ? url : UNKNOWN_SITE)
  parsed.hash = ''
  return parsed
}

/** What the URLs have in common: `/hotel/12.html` and `/hotel/97.html` give `/hotel/[^/?]+\.html`. */
export function writeUrlPattern(urls: URL[]): string {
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

/** For one record a page, the site is searched for similar URLs. A list gets its pager when the template is completed. */
function writeDiscovery(pages: OpenPage[], onePerPage: boolean): DiscoverOptions {
  const urls = pages.map(({ page }) => parsePageUrl(page))
  const start = uniq(urls.map(({ href }) => escapeBraces(href)))
  return { type: 'links', start, ...(onePerPage ? { match: [writeUrlPattern(urls)] } : { maxDepth: 0 }) }
}

/** Whether a drafted template reads a list, and not one thing from each page. */
export function readsList({ discover }: Template): boolean {
  return discover.match === undefined
}

/** Whether it reads nothing but the text of a page, as nearly any page lets it. */
export function isArticle({ extract: [group] }: Template): boolean {
  return !isRepeated(group as Group) && Object.keys(group?.fields ?? {}).join() === 'text'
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

/** Many candidates are tried on the same pages, which are parsed once. */
export const openPage = memoizeWeakly(
  (page: Page): OpenPage =>
    new OpenPage(
      page,
      page.kind === 'html' || page.kind === 'xml' ? parseDocument(page.text, page.kind) : undefined,
    ),
)

/** Runs a template on pages that are parsed already. */
export function extractAll(template: Template, pages: OpenPage[]): Extraction[] {
  const extractor = compileTemplate(template)
  return pages.map((open) => extractor.read(open.page, open.isMarkup ? { document: open.document } : {}))
}

/** The records of a template's first group. */
export function listValues({ records }: Extraction): Values[] {
  return records.filter(({ group }) => group === 0).map(({ values }) => values)
}
