import { type AnyNode, type Element, isTag, isText, type ParentNode, type Text } from 'domhandler'

/** An element's or a document's content, or some nodes. */
export type Content = ParentNode | AnyNode[]

/** Returns true to stop the search. */
export type Visit<Node> = (node: Node) => boolean

/** What every wanted element has. A search may use it to pass over others, and need not. */
export interface Clue {
  names?: string[]
  /** Text that stands, in this letter case, in the value of an attribute. */
  inAttribute?: string
}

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
  for (const node of nodesOf(content)) {
    if (isTag(node) && (visit(node) || searchElements(node, clue, visit))) return true
  }
  return false
}

/** Visits text nodes in document order, or at least those that may begin with `start`. */
export function searchTexts(content: Content, start: string, visit: Visit<Text>): boolean {
  for (const node of nodesOf(content)) {
    if (isText(node) ? visit(node) : isTag(node) && searchTexts(node, start, visit)) return true
  }
  return false
}
