import { type ChildNode, Comment, Document, Element, type ParentNode, Text } from 'domhandler'
import { COMMENT, NODE_SIZE } from './flat-tree.ts'
import type { Outline } from './outline.ts'

/** Makes every node of an outline. */
export function plainDocument(outline: Outline): Document {
  const { tree } = outline
  const document = new Document([])
  const parents: ParentNode[] = new Array(tree.end / NODE_SIZE)
  parents[0] = document
  for (let node = NODE_SIZE; node < tree.end; node += NODE_SIZE) {
    const tag = tree.tag(node)
    const parent = parents[tree.parent(node) / NODE_SIZE] as ParentNode
    const previous = parent.children.at(-1) ?? null
    let child: ChildNode
    if (tag > 0) {
      child = new Element(outline.nameOf(node), outline.attributesOf(node), [])
      parents[node / NODE_SIZE] = child
    } else if (tag === COMMENT) child = new Comment(outline.dataOf(node))
    else if (previous instanceof Text) {
      previous.data += outline.dataOf(node)
      continue
    } else child = new Text(outline.dataOf(node))
    child.parent = parent
    child.prev = previous
    if (previous) previous.next = child
    parent.children.push(child)
  }
  return document
}
