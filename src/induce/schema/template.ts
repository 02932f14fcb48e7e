import type { Page } from '../../extract/types.ts'
import { isRepeated } from '../../template/fields.ts'
import type { Group } from '../../template/format/group.ts'
import type { DiscoverOptions, Template } from '../../template/format/template.ts'
import { splitWords } from '../labels/names.ts'

interface TemplateParts {
  pages: Pick<Page, 'url'>[]
  group: Group
  locale?: string | undefined
  /** Selector of the next-page link. */
  next?: string | undefined
  /** Each page describes one thing. Default: the group is not repeated. */
  onePerPage?: boolean
}

/** Stands in for the address of a page that came from a file. */
const UNKNOWN_SITE = 'https://example.com/'
const MAX_NAME_LENGTH = 60

function parsePageUrl({ url }: Pick<Page, 'url'>): URL {
  const parsed = new URL(/^https?:\/\//i.test(url) && URL.canParse(url) ? url : UNKNOWN_SITE)
  parsed.hash = ''
  return parsed
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
}

/** What the addresses have in common: `/hotel/12.html` and `/hotel/97.html` give `/hotel/[^/?]+\.html`. */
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

/** A list is followed through its next-page link; for one record a page, the site is searched for like pages. */
function writeDiscovery(urls: URL[], onePerPage: boolean, next: string | undefined): DiscoverOptions {
  const start = [...new Set(urls.map(({ href }) => href.replace(/[{}]/g, encodeURIComponent)))]
  if (!onePerPage) return { type: 'links', start, maxDepth: 0, ...(next && { next }) }
  return { type: 'links', start, match: [writeUrlPattern(urls)] }
}

/** The words of a site's name: `https://www.rates.example.org/` gives `rates` and `example`. */
export function findSiteWords(page: Pick<Page, 'url'>): string[] {
  const { hostname, origin } = parsePageUrl(page)
  if (`${origin}/` === UNKNOWN_SITE || !/^[a-z].*\./.test(hostname)) return []
  return splitWords(hostname.replace(/^www\d?\.|(?:\.(?:com?|org|net|go[vb]?|edu|ac))?\.[^.]+$/g, ''))
}

/** A whole template around one group, named for the site and the collection. */
export function draftTemplate(parts: TemplateParts): Template {
  const { pages, group, locale, next, onePerPage = !isRepeated(group) } = parts
  const words = new Set([...pages.slice(0, 1).flatMap(findSiteWords), ...splitWords(group.collection)])
  return {
    name: [...words].join('-').slice(-MAX_NAME_LENGTH).replace(/^-/, ''),
    ...(locale && { locale }),
    discover: writeDiscovery(pages.map(parsePageUrl), onePerPage, next),
    extract: [group],
  }
}
