import { type AnyNode, type Element, isTag, isText, type ParentNode, type Text } from 'domhandler'
import { LazyNode } from './fast-html/lazy-nodes.ts'
import { mayShareTextPrefix } from './fast-html/text-prefix.ts'
import type { SelectorPrefilter, Visitor } from './prefilter.ts'

/** An element's or a document's content, or some nodes. */
export type Content = ParentNode | AnyNode[]

export function parentElement(node: AnyNode): Element | undefined {
  const { parent } = node
  return parent && isTag(parent) ? parent : undefined
}

export function siblingElement(node: AnyNode, side: 'prev' | 'next'): Element | undefined {
  let sibling = node[side]
  while (sibling && !isTag(sibling)) sibling = sibling[side]
  return sibling ?? undefined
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
  if (content instanceof LazyNode) return content.searchElements(prefilter, visit)
  for (const node of toNodes(content)) {
    if (isTag(node) && (visit(node) || searchElements(node, prefilter, visit))) return true
  }
  return false
}

/** Visits, in document order, the non-blank text nodes that may begin as `start` does. */
export function searchTexts(content: Content, start: string, visit: Visitor<Text>): boolean {
  if (content instanceof LazyNode) return content.searchTexts(start, visit)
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
