import { type AnyNode, type Element, isTag, type ParentNode } from 'domhandler'

/** A node and its ancestors, nearest first, up to but without `root`. */
export function listLineage(node: AnyNode, root?: ParentNode): AnyNode[] {
  const lineage: AnyNode[] = []
  for (let each: AnyNode = node; each.parent && each !== root; each = each.parent) lineage.push(each)
  return lineage
}

export function elementsAbove(node: AnyNode, root?: ParentNode): Element[] {
  return listLineage(node, root).filter(isTag)
}

export function contains(outer: AnyNode, inner: AnyNode): boolean {
  let node: AnyNode | null = inner
  while (node && node !== outer) node = node.parent
  return node !== null
}

/** The lowest parent of `a` that holds `b` too. */
export function commonParent(a: AnyNode, b: AnyNode): ParentNode {
  let parent = a.parent as ParentNode
  while (parent.parent && !contains(parent, b)) parent = parent.parent
  return parent
}
