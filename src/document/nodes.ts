import { type AnyNode, type Element, isTag, isText, type ParentNode, type Text } from 'domhandler'
import type { SelectorPrefilter, Visitor } from './prefilter.ts'
import { mayShareTextPrefix } from './text/prefix.ts'

/** An element's or a document's content, or some nodes. */
export type Content = ParentNode | AnyNode[]

/** A node of the fast route, which builds its descendants only when they are asked for. */
export interface LazyParent {
  readonly isLazy: true
  /** As `attribs.href`, with no other attribute decoded. */
  readonly href: string | undefined
  /** Its content, if that is one text and has not been built yet. */
  readonly soleText: string | undefined
  /** True only if it has the class, which it tells with no attribute decoded. False proves nothing. */
  showsClass(word: string): boolean
  searchElements(prefilter: SelectorPrefilter, visit: Visitor<Element>): boolean
  searchTexts(start: string, visit: Visitor<Text>): boolean
  buildAllNodes(): void
}

function isLazy(content: Content): content is Content & LazyParent {
  return (content as Partial<LazyParent>).isLazy === true
}

/** Readies the whole tree of a node for cheerio and domutils, which cannot walk lazy nodes. */
export function buildAllNodes(node: ParentNode): void {
  if (isLazy(node)) node.buildAllNodes()
}

export function getHref(element: Element): string | undefined {
  return isLazy(element) ? element.href : element.attribs.href
}

export function peekSoleText(node: AnyNode): string | undefined {
  return (node as Partial<LazyParent>).soleText
}

export function showsClass(element: Element, word: string): boolean {
  return isLazy(element) && element.showsClass(word)
}

export function parentElement(node: AnyNode): Element | undefined {
  const { parent } = node
  return parent && isTag(parent) ? parent : undefined
}

export function siblingElement(node: AnyNode, side: 'prev' | 'next'): Element | undefined {
  let sibling = node[side]
  while (sibling && !isTag(sibling)) sibling = sibling[side]
  return (sibling as Element | null) ?? undefined
}

export function closest(node: AnyNode, test: (element: Element) => boolean): Element | undefined {
  let element = isTag(node) ? node : parentElement(node)
  while (element && !test(element)) element = parentElement(element)
  return element
}

export function toNodes(content: Content): AnyNode[] {
  return Array.isArray(content) ? content : content.children
}

/** Visits elements in document order. Returns whether the visitor stopped the search. */
export function searchElements(
  content: Content,
  prefilter: SelectorPrefilter,
  visit: Visitor<Element>,
): boolean {
  if (isLazy(content)) return content.searchElements(prefilter, visit)
  for (const node of toNodes(content)) {
    if (isTag(node) && (visit(node) || searchElements(node, prefilter, visit))) return true
  }
  return false
}

/** Visits, in document order, the non-blank text nodes that may begin as `start` does. */
export function searchTexts(content: Content, start: string, visit: Visitor<Text>): boolean {
  if (isLazy(content)) return content.searchTexts(start, visit)
  for (const node of toNodes(content)) {
    if (
      isText(node)
        ? mayShareTextPrefix(start, node.data) && visit(node)
        : isTag(node) && searchTexts(node, start, visit)
    )
      return true
  }
  return false
}
