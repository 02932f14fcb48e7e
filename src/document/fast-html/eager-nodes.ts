import { type ChildNode, Comment, Document, Element, type ParentNode, Text } from 'domhandler'
import type { FlatDom } from './flat-dom.ts'
import { COMMENT, NODE_SIZE } from './flat-tree.ts'

/** Builds every node at once, as domhandler's own. */
export function buildEagerDocument(dom: FlatDom): Document {
  const { tree } = dom
  const document = new Document([])
  const parents: ParentNode[] = new Array(tree.end / NODE_SIZE)
  parents[0] = document
  for (let node = NODE_SIZE; node < tree.end; node += NODE_SIZE) {
    const tag = tree.tag(node)
    const parent = parents[tree.parent(node) / NODE_SIZE] as ParentNode
    const previous = parent.children.at(-1) ?? null
    let child: ChildNode
    if (tag > 0) {
      child = new Element(dom.getName(node), dom.getAttributes(node), [])
      parents[node / NODE_SIZE] = child
    } else if (tag === COMMENT) child = new Comment(dom.getData(node))
    else if (previous instanceof Text) {
      previous.data += dom.getData(node)
      continue
    } else child = new Text(dom.getData(node))
    child.parent = parent
    child.prev = previous
    if (previous) previous.next = child
    parent.children.push(child)
  }
  return document
}
