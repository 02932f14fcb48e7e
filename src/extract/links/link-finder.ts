import { type Element, isTag } from 'domhandler'
import { applyXmlBase, findAlternateLink, isAtomLink, isBareLinkSelector } from '../../document/feed.ts'
import { closest } from '../../document/nodes.ts'
import { compileSelector } from '../../document/select.ts'
import { copyString } from '../../document/strings.ts'
import { visibleText } from '../../document/text.ts'
import { isXml } from '../../document/xml.ts'
import { listLinkPlaceholders } from '../../template/placeholders.ts'
import { interpolate } from '../fields/join.ts'
import { compileJsonPath } from '../json/path.ts'
import { findJson, getScopeNode, type Scope } from '../records/scope.ts'
import type { Values } from '../types.ts'

/** Gives the absolute URL of a next page or a detail page. */
export type LinkFinder = (scope: Scope, values: Values) => string | undefined

const LINK = compileSelector('[href]')

/** People point at a link, at the item around it, or at the picture inside it. */
function findHref(element: Element, pageUrl: string): string | undefined {
  const link = closest(element, ({ attribs }) => attribs.href !== undefined) ?? LINK.first(element)
  if (!isXml(element)) return link?.attribs.href
  return applyXmlBase(link?.attribs.href ?? visibleText(element), link ?? element, pageUrl)
}

type MatchPicker = (matches: Element[]) => Element[]

function compileReferences(link: string, pick?: MatchPicker): (scope: Scope, values: Values) => unknown[] {
  if (link.startsWith('$')) {
    const path = compileJsonPath(link)
    return (scope) => findJson(scope, path).map(({ value }) => value)
  }
  if (listLinkPlaceholders(link).length > 0) {
    const escapeAt = (text: string, offset: number): string =>
      offset === 0 ? text : encodeURIComponent(text).replaceAll('%2F', '/')
    return (_scope, values) => [interpolate(link, (name) => values[name] ?? null, escapeAt)]
  }
  const selector = compileSelector(link)
  return (scope) => {
    const node = getScopeNode(scope)
    const matches = selector.all(node)
    const { url } = scope.open.page
    if (matches[0] && isAtomLink(matches[0]) && isBareLinkSelector(link)) {
      const alternate = findAlternateLink(matches)
      return alternate ? [findHref(alternate, url)] : []
    }
    const isOwnLink = matches.length === 0 && isTag(node) && node.attribs.href !== undefined
    return (isOwnLink ? [node] : (pick?.(matches) ?? matches)).map((match) => findHref(match, url))
  }
}

/** A CSS selector, a JSONPath, or a URL with fields in braces. Dead links such as `#` are passed over. */
export function compileLinkFinder(link: string, pick?: MatchPicker): LinkFinder {
  const findReferences = compileReferences(link, pick)
  return (scope, values) => {
    for (const reference of findReferences(scope, values)) {
      const url =
        typeof reference === 'string' && /^\s*[^\s#]/.test(reference) && scope.open.resolveUrl(reference)
      if (url) return copyString(url)
    }
    return undefined
  }
}
