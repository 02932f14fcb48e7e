// Nodes with the shape of domhandler's, made from an outline only when something looks at them.
import { type ChildNode, Comment, type Document, type Element, type ParentNode, Text } from 'domhandler'
import type { SelectorPrefilter, Visitor } from '../prefilter.ts'
import { type Attributes, readAttribute } from './attributes.ts'
import type { FlatDom } from './flat-dom.ts'
import { COMMENT, DOCUMENT, NODE_SIZE, NONE } from './flat-tree.ts'
import { searchFlatDom } from './search.ts'
import { bytesMayShareTextPrefix } from './text-prefix.ts'

const PAST_ALL_NODES = 2 ** 30 - 1

type Child = LazyNode | Text | Comment

/** A document or an element. */
export class LazyNode {
  readonly type: string
  readonly name: string
  readonly namespace: undefined
  readonly #outline: FlatDom
  /** What has been made of the page so far. */
  readonly #made: Map<number, Child | undefined>
  readonly #node: number
  #attribs: Attributes | undefined
  #children: Child[] | undefined
  #position = 0

  constructor(dom: FlatDom, created: Map<number, Child | undefined>, node: number) {
    this.name = dom.getName(node)
    this.type =
      node === DOCUMENT ? 'root' : this.name === 'script' || this.name === 'style' ? this.name : 'tag'
    this.#outline = dom
    this.#made = created
    this.#node = node
    created.set(node, this)
  }

  get attribs(): Attributes {
    this.#attribs ??= this.#outline.getAttributes(this.#node)
    return this.#attribs
  }

  /** As `attribs.href`, with no other attribute decoded. */
  get href(): string | undefined {
    const { source, tree } = this.#outline
    return readAttribute(source, tree.start(this.#node), 'href')
  }

  get parent(): LazyNode | null {
    return this.#node === DOCUMENT ? null : this.#at(this.#outline.tree.parent(this.#node))
  }

  get children(): Child[] {
    this.#children ??= this.#makeChildren()
    return this.#children
  }

  get prev(): Child | null {
    return this.parent?.children[this.#position - 1] ?? null
  }

  get next(): Child | null {
    return this.parent?.children[this.#position + 1] ?? null
  }

  searchElements(prefilter: SelectorPrefilter, visit: Visitor<Element>): boolean {
    return searchFlatDom(this.#outline, this.#node, prefilter, (node) =>
      visit(this.#at(node) as unknown as Element),
    )
  }

  searchTexts(start: string, visit: Visitor<Text>): boolean {
    const dom = this.#outline
    const { tree, source } = dom
    let visited: Child | undefined
    for (let node = this.#node + NODE_SIZE, end = 0; ; node += NODE_SIZE) {
      if (node >= end) end = dom.scanScope(this.#node, node)
      if (node >= end) return false
      const tag = tree.tag(node)
      if (
        tag > 0 ||
        tag === COMMENT ||
        !bytesMayShareTextPrefix(start, source, tree.start(node), tree.extra(node))
      )
        continue
      const { children } = this.#at(tree.parent(node))
      const text = children.length === 1 ? children[0] : this.#made.get(node)
      if (text !== visited && visit(text as Text)) return true
      visited = text
    }
  }

  #at(node: number): LazyNode {
    return (this.#made.get(node) as LazyNode | undefined) ?? new LazyNode(this.#outline, this.#made, node)
  }

  #makeChildren(): Child[] {
    const dom = this.#outline
    const { tree } = dom
    // The document's only child is there from the start.
    if (this.#node !== DOCUMENT) dom.scanScope(this.#node, PAST_ALL_NODES)
    const children: Child[] = []
    let later: Child | undefined
    for (let node = tree.lastChild(this.#node); node !== NONE; node = tree.previous(node)) {
      const tag = tree.tag(node)
      if (tag < 0 && tag !== COMMENT && later instanceof Text) later.data = dom.getData(node) + later.data
      else {
        later = tag > 0 ? this.#at(node) : new (tag === COMMENT ? Comment : Text)(dom.getData(node))
        children.push(later)
      }
      this.#made.set(node, later)
    }
    children.reverse()
    for (let position = 0; position < children.length; position++) {
      const child = children[position] as Child
      if (child instanceof LazyNode) child.#position = position
      else {
        child.parent = this as unknown as ParentNode
        child.prev = position > 0 ? (children[position - 1] as ChildNode) : null
        child.next = position + 1 < children.length ? (children[position + 1] as ChildNode) : null
      }
    }
    return children
  }
}

/** For reading only, through the properties above: domutils and cheerio do not work on these nodes. */
export function createLazyDocument(dom: FlatDom): Document {
  return new LazyNode(dom, new Map(), DOCUMENT) as unknown as Document
}
