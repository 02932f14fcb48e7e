// Nodes with the shape of domhandler's, built from a FlatDom only when something looks at them.
import { type ChildNode, Comment, type Document, type Element, type ParentNode, Text } from 'domhandler'
import type { LazyParent } from '../nodes.ts'
import type { SelectorPrefilter, Visitor } from '../prefilter.ts'
import { bytesMayShareTextPrefix } from '../text/prefix.ts'
import { type Attributes, readAttribute, showsClass } from './attributes.ts'
import type { FlatDom } from './flat-dom.ts'
import { COMMENT, DOCUMENT, NODE_SIZE, NONE, TEXT } from './flat-tree.ts'
import { searchFlatDom } from './search.ts'

const PAST_ALL_NODES = 2 ** 30 - 1

type Child = LazyNode | Text | Comment

/** A document or an element. */
export class LazyNode implements LazyParent {
  readonly type: string
  readonly name: string
  readonly namespace: undefined
  readonly #dom: FlatDom
  /** The page's nodes that have been built so far. */
  readonly #created: Map<number, Child | undefined>
  readonly #node: number
  #attribs: Attributes | undefined
  #children: Child[] | undefined
  #position = 0

  constructor(dom: FlatDom, created: Map<number, Child | undefined>, node: number) {
    this.name = dom.getName(node)
    this.type =
      node === DOCUMENT ? 'root' : this.name === 'script' || this.name === 'style' ? this.name : 'tag'
    this.#dom = dom
    this.#created = created
    this.#node = node
    created.set(node, this)
  }

  get attribs(): Attributes {
    this.#attribs ??= this.#dom.getAttributes(this.#node)
    return this.#attribs
  }

  get isLazy(): true {
    return true
  }

  get href(): string | undefined {
    const { source, tree } = this.#dom
    return readAttribute(source, tree.start(this.#node), 'href')
  }

  get soleText(): string | undefined {
    if (this.#children || this.#node === DOCUMENT) return undefined
    const dom = this.#dom
    dom.scanScope(this.#node, PAST_ALL_NODES)
    const last = dom.tree.lastChild(this.#node)
    const isSole = last !== NONE && dom.tree.tag(last) === TEXT && dom.tree.previous(last) === NONE
    return isSole ? dom.getData(last) : undefined
  }

  showsClass(word: string): boolean {
    const { source, tree } = this.#dom
    return !this.#attribs && showsClass(source, tree.start(this.#node), word)
  }

  get parent(): LazyNode | null {
    return this.#node === DOCUMENT ? null : this.#at(this.#dom.tree.parent(this.#node))
  }

  get children(): Child[] {
    this.#children ??= this.#buildChildren()
    return this.#children
  }

  get prev(): Child | null {
    return this.parent?.children[this.#position - 1] ?? null
  }

  get next(): Child | null {
    return this.parent?.children[this.#position + 1] ?? null
  }

  searchElements(prefilter: SelectorPrefilter, visit: Visitor<Element>): boolean {
    return searchFlatDom(this.#dom, this.#node, prefilter, (node) =>
      visit(this.#at(node) as unknown as Element),
    )
  }

  searchTexts(start: string, visit: Visitor<Text>): boolean {
    const dom = this.#dom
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
      const text = children.length === 1 ? children[0] : this.#created.get(node)
      if (text !== visited && visit(text as Text)) return true
      visited = text
    }
  }

  /** domutils looks for an own `children` property. */
  buildAllNodes(): void {
    if (Object.hasOwn(this, 'children')) return
    const pending = [this.#at(DOCUMENT)]
    for (let node = pending.pop(); node; node = pending.pop()) {
      Object.defineProperty(node, 'children', { value: node.children })
      for (const child of node.children) if (child instanceof LazyNode) pending.push(child)
    }
  }

  #at(node: number): LazyNode {
    return (this.#created.get(node) as LazyNode | undefined) ?? new LazyNode(this.#dom, this.#created, node)
  }

  #buildChildren(): Child[] {
    const dom = this.#dom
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
      this.#created.set(node, later)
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

/** For reading only. domutils and cheerio work on these nodes only after `buildAllNodes`. */
export function createLazyDocument(dom: FlatDom): Document {
  return new LazyNode(dom, new Map(), DOCUMENT) as unknown as Document
}
