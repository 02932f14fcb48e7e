import type { Element } from 'domhandler'
import { detached } from '../detach.ts'
import { searchElements } from '../nodes.ts'
import type { OpenPage } from '../open-page.ts'
import { LazyNode } from '../outline/lazy-nodes.ts'
import { textOf } from '../text.ts'
import type { Resolve } from './resolve.ts'

const IN_HTML = { names: ['a', 'area', 'frame', 'iframe', 'meta', 'link'] }
const IN_XML = { names: ['a', 'link', 'loc'] }
const REFRESH = /^\s*[\d.]+\s*[;,\s]\s*(?:url\s*=\s*)?(?:"([^"]*)|'([^']*)|(.+))/is

function targetInHtml(element: Element): string | undefined {
  switch (element.name) {
    case 'a':
    case 'area':
      return element instanceof LazyNode ? element.href : element.attribs.href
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

function targetInXml(element: Element): string | undefined {
  return IN_XML.names.includes(element.name) ? (element.attribs.href ?? textOf(element)) : undefined
}

const REMEMBERED_LINKS = 20_000
const IGNORES_PATH = /^(?:\/|https?:\/\/)/
let remembered = { site: '', addresses: new Map<string, string>() }

/** Most links of a page are its site's menus, which resolve as they did on the page before. */
function rememberingResolver({ base, page, resolve }: OpenPage): Resolve {
  const site = `${URL.parse('/', base)?.href} ${page.encoding}`
  if (site !== remembered.site || remembered.addresses.size > REMEMBERED_LINKS)
    remembered = { site, addresses: new Map() }
  const { addresses } = remembered
  return (href) => {
    const known = addresses.get(href)
    if (known !== undefined) return known
    const resolved = resolve(href)
    const address = resolved && detached(resolved)
    if (address && IGNORES_PATH.test(href)) addresses.set(detached(href), address)
    return address
  }
}

/** The distinct addresses that a page or a feed leads to, in its order. */
export function linksOf(open: OpenPage): string[] {
  if (!open.isMarkup) return []
  const [clue, targetOf] = open.page.kind === 'xml' ? [IN_XML, targetInXml] : [IN_HTML, targetInHtml]
  const resolve = rememberingResolver(open)
  const links = new Set<string>()
  searchElements(open.document, clue, (element) => {
    const target = targetOf(element)
    const address = target ? resolve(target) : undefined
    if (address) links.add(address)
    return false
  })
  return [...links]
}
