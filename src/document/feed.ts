// RSS and Atom (RFC 4287) as a feed reader shows them.
import { render } from 'dom-serializer'
import { type Document, type Element, isTag } from 'domhandler'
import { textContent } from 'domutils'
import { parentElement } from './nodes.ts'
import { convertXhtml } from './xhtml.ts'
import { isXml, parseFragment } from './xml.ts'

const ATOM_TEXTS = new Set(['title', 'subtitle', 'summary', 'content', 'rights'])
const RSS_HTML = new Set(['description', 'encoded', 'summary'])
/** An RSS title is plain text, so `<b>` alone stays; but many are HTML all the same. */
const LOOKS_LIKE_HTML = /<\/[a-z]\w*>|<br ?\/?>|&(?:#x?[\da-f]+|[a-z]\w+);/i

const localName = ({ name }: Element): string => name.slice(name.indexOf(':') + 1)

function findFeedFormat(element: Element): 'atom' | 'rss' | undefined {
  for (let outer = parentElement(element); outer; outer = parentElement(outer)) {
    const name = localName(outer)
    if (name === 'feed' || (name === 'entry' && !parentElement(outer))) return 'atom'
    if (name === 'rss' || name === 'RDF') return 'rss'
  }
  return undefined
}

/** Markup that a feed holds as elements, where it should have escaped it or where it may, as Atom's `xhtml` does. */
function writeAsHtml(element: Element): string {
  const xml = render(element.children, { xmlMode: true })
  return convertXhtml(xml.replace(/<(\/?)[\w.-]+:/g, '<$1'))
}

function findHtml(element: Element): string | undefined {
  const name = localName(element)
  if (!ATOM_TEXTS.has(name) && !RSS_HTML.has(name)) return undefined
  const format = findFeedFormat(element)
  if (!format) return undefined
  const { type } = element.attribs
  const isHtml = type ? type.includes('html') : format === 'rss' && RSS_HTML.has(name)
  if (element.children.some(isTag)) return isHtml ? writeAsHtml(element) : undefined
  const text = textContent(element)
  return isHtml || (!type && format === 'rss' && name === 'title' && LOOKS_LIKE_HTML.test(text))
    ? text
    : undefined
}

/** The HTML that an element of a feed holds, such as an RSS `<description>`. Undefined for any other element. */
export function openFeedHtml(element: Element): Document | undefined {
  const html = isXml(element) ? findHtml(element) : undefined
  return html === undefined ? undefined : parseFragment(html, false)
}

export function isAtomLink(element: Element): boolean {
  return isXml(element) && localName(element) === 'link' && findFeedFormat(element) === 'atom'
}

/** Whether a selector asks for a `link` without saying which of several. */
export function isBareLinkSelector(css = ''): boolean {
  return /(?:^|[\s>|]|\\:)link(?:\[href\])?\s*$/.test(css)
}

/** Among Atom links, the one that a reader opens: no `rel` means `alternate`, and a web page comes first. */
export function findAlternateLink(links: Element[]): Element | undefined {
  const alternates = links.filter(
    ({ parent, attribs: { rel = 'alternate' } }) =>
      parent === links[0]?.parent && /(?:^|\/)alternate$/.test(rel),
  )
  return alternates.find(({ attribs: { type = 'html' } }) => type.includes('html')) ?? alternates[0]
}

/** Resolves a link against the `xml:base` of its element and of those around it, if there is any. */
export function applyXmlBase(href: string, element: Element, pageUrl: string): string {
  const bases: string[] = []
  for (let outer: Element | undefined = element; outer; outer = parentElement(outer)) {
    const base = outer.attribs['xml:base']
    if (base) bases.unshift(base)
  }
  if (bases.length === 0 || href === '') return href
  const base = bases.reduce((url, next) => URL.parse(next, url)?.href ?? url, pageUrl)
  return URL.parse(href, base)?.href ?? href
}
