import type { Element } from 'domhandler'
import { getHref, searchElements } from '../../document/nodes.ts'
import { copyString } from '../../document/strings.ts'
import { visibleText } from '../../document/text.ts'
import type { OpenPage } from '../open-page.ts'
import type { ResolveUrl } from './resolve.ts'

const IN_HTML = { names: ['a', 'area', 'frame', 'iframe', 'meta', 'link'] }
const IN_XML = { names: ['a', 'link', 'loc'] }
const REFRESH = /^\s*[\d.]+\s*[;,\s]\s*(?:url\s*=\s*)?(?:"([^"]*)|'([^']*)|(.+))/is

function getHtmlHref(element: Element): string | undefined {
  switch (element.name) {
    case 'a':
    case 'area':
      return getHref(element)
    case 'frame':
    case 'iframe':
      return element.attribs.src
    case 'link':
      return /\bnext\b/i.test(element.attribs.rel ?? '') ? element.attribs.href : undefined
    case 'meta':
      if (element.attribs['http-equiv']?.toLowerCase() !== 'refresh') return undefined
      return REFRESH.exec(element.attribs.content ?? '')?.findLast((group) => group !== undefined)
    default:
      return undefined
  }
}

function getXmlHref(element: Element): string | undefined {
  return IN_XML.names.includes(element.name) ? (element.attribs.href ?? visibleText(element)) : undefined
}

const MAX_CACHED_LINKS = 20_000
const IGNORES_PATH = /^(?:\/|https?:\/\/)/
let cache = { site: '', urls: new Map<string, string>() }

/** Most links of a page are its site's menus, which resolve as they did on the page before. */
function createCachingResolver({ baseUrl: base, page, resolveUrl: resolve }: OpenPage): ResolveUrl {
  const site = `${URL.parse('/', base)?.href} ${page.encoding}`
  if (site !== cache.site || cache.urls.size > MAX_CACHED_LINKS) cache = { site, urls: new Map() }
  const { urls } = cache
  return (href) => {
    const known = urls.get(href)
    if (known !== undefined) return known
    const resolved = resolve(href)
    const url = resolved && copyString(resolved)
    if (url && IGNORES_PATH.test(href)) urls.set(copyString(href), url)
    return url
  }
}

/** The distinct URLs that a page or a feed leads to, in its order. */
export function extractLinks(open: OpenPage): string[] {
  if (!open.isMarkup) return []
  const [prefilter, getTarget] = open.page.kind === 'xml' ? [IN_XML, getXmlHref] : [IN_HTML, getHtmlHref]
  const resolve = createCachingResolver(open)
  const links = new Set<string>()
  searchElements(open.document, prefilter, (element) => {
    const target = getTarget(element)
    const url = target ? resolve(target) : undefined
    if (url) links.add(url)
    return false
  })
  return [...links]
}
