import { type Element, isTag, type ParentNode } from 'domhandler'

/** All the elements below a node, in document order. */
export function descendantElements(node: ParentNode, found: Element[] = []): Element[] {
  for (const child of node.children) {
    if (!isTag(child)) continue
    found.push(child)
    descendantElements(child, found)
  }
  return found
}
