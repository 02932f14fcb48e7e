import type { Page } from '../../extract/types.ts'
import { isRepeated } from '../../template/fields.ts'
import type { Group } from '../../template/format/group.ts'
import type { DiscoverOptions, Template } from '../../template/format/template.ts'
import { wordsOfName } from './names.ts'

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
const LONGEST_NAME = 60

function addressOf({ url }: Pick<Page, 'url'>): URL {
  const address = new URL(/^https?:\/\//i.test(url) && URL.canParse(url) ? url : UNKNOWN_SITE)
  address.hash = ''
  return address
}

export function escapeRegex(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
}

/** What the addresses have in common: `/hotel/12.html` and `/hotel/97.html` give `/hotel/[^/?]+\.html`. */
function patternOf(addresses: URL[]): string {
  const paths = addresses.map(({ pathname }) => pathname.split('/'))
  const hasQuery = addresses.every(({ search }) => search)
  const shapes = paths.map((segments) => {
    const peers = paths.filter(({ length }) => length === segments.length)
    const last = segments.findLastIndex(Boolean)
    const parts = segments.map((segment, index) => {
      const varies = peers.some((peer) => peer[index] !== segment) || /\d\d/.test(segment)
      if (!varies && (index !== last || hasQuery)) return escapeRegex(segment)
      return `[^/?]+${escapeRegex(/\.[a-z]{3,5}$/.exec(segment)?.[0] ?? '')}`
    })
    return parts.join('/')
  })
  const distinct = [...new Set(shapes)]
  const path = distinct.length === 1 ? distinct[0] : `(?:${distinct.join('|')})`
  return `^https?://[^/]+${path}${hasQuery ? '\\?' : '(?:\\?|$)'}`
}

/** A list is followed through its next-page link; for one record a page, the site is searched for like pages. */
function discoveryFor(addresses: URL[], onePerPage: boolean, next: string | undefined): DiscoverOptions {
  const start = [...new Set(addresses.map(({ href }) => href.replace(/[{}]/g, encodeURIComponent)))]
  if (!onePerPage) return { type: 'links', start, maxDepth: 0, ...(next && { next }) }
  return { type: 'links', start, match: [patternOf(addresses)] }
}

/** The words of a site's name: `https://www.rates.example.org/` gives `rates` and `example`. */
export function siteWordsOf(page: Pick<Page, 'url'>): string[] {
  const { hostname, origin } = addressOf(page)
  if (`${origin}/` === UNKNOWN_SITE || !/^[a-z].*\./.test(hostname)) return []
  return wordsOfName(hostname.replace(/^www\d?\.|(?:\.(?:com?|org|net|go[vb]?|edu|ac))?\.[^.]+$/g, ''))
}

/** A whole template around one group, named for the site and the collection. */
export function draftTemplate(parts: TemplateParts): Template {
  const { pages, group, locale, next, onePerPage = !isRepeated(group) } = parts
  const words = new Set([...pages.slice(0, 1).flatMap(siteWordsOf), ...wordsOfName(group.collection)])
  return {
    name: [...words].join('-').slice(-LONGEST_NAME).replace(/^-/, ''),
    ...(locale && { locale }),
    discover: discoveryFor(pages.map(addressOf), onePerPage, next),
    extract: [group],
  }
}
