import { type AnyNode, type Element, isTag, isText, type ParentNode, type Text } from 'domhandler'
import type { Clue, Visit } from './clue.ts'
import { LazyNode } from './outline/lazy-nodes.ts'
import { mayBeginAs } from './outline/text-start.ts'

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

export function nodesOf(content: Content): AnyNode[] {
  return Array.isArray(content) ? content : content.children
}

/** Visits elements in document order. Returns whether the visitor stopped the search. */
export function searchElements(content: Content, clue: Clue, visit: Visit<Element>): boolean {
  if (content instanceof LazyNode) return content.searchElements(clue, visit)
  for (const node of nodesOf(content)) {
    if (isTag(node) && (visit(node) || searchElements(node, clue, visit))) return true
  }
  return false
}

/** Visits, in document order, the non-blank text nodes that may begin as `start` does. */
export function searchTexts(content: Content, start: string, visit: Visit<Text>): boolean {
  if (content instanceof LazyNode) return content.searchTexts(start, visit)
  for (const node of nodesOf(content)) {
    if (
      isText(node)
        ? mayBeginAs(start, node.data) && visit(node)
        : isTag(node) && searchTexts(node, start, visit)
    )
      return true
  }
  return false
}
