import { MAX_DEPTH } from '../limits.ts'
import type { FlatTree } from './flat-tree.ts'
import { BOUNDARY, Tag, tagFlags } from './tags.ts'
import { bailOut } from './unsupported.ts'

/** Near the limit, cheerio's parse decides whether a page is too deep. */
const MAX_SCANNED_DEPTH = MAX_DEPTH - 10

const { p: P, button: BUTTON, table: TABLE } = Tag

// One page is scanned at a time, so all share these.
const nodes = new Int32Array(MAX_DEPTH)
const tags = new Int32Array(MAX_DEPTH)
/** For each level, that of the `<p>` "in button scope" from there, or 0. Every block's start asks for it. */
const paragraphs = new Int32Array(MAX_DEPTH)

/** The standard's "stack of open elements". Level 0 is the document, and so means "none". */
export class OpenElements {
  depth = 0
  readonly #tree: FlatTree

  constructor(tree: FlatTree) {
    this.#tree = tree
  }

  get current(): number {
    return nodes[this.depth] as number
  }
  get currentTag(): number {
    return tags[this.depth] as number
  }
  get paragraph(): number {
    return paragraphs[this.depth] as number
  }
  nodeAt(level: number): number {
    return nodes[level] as number
  }
  tagAt(level: number): number {
    return tags[level] as number
  }

  push(node: number, tag: number): void {
    const level = ++this.depth
    if (level > MAX_SCANNED_DEPTH) bailOut('deep nesting')
    nodes[level] = node
    tags[level] = tag
    paragraphs[level] =
      tag === P ? level : tag === BUTTON || tagFlags(tag) & BOUNDARY ? 0 : (paragraphs[level - 1] as number)
  }

  /** Closes the element at a level, and all inside it. */
  closeFrom(level: number): void {
    if (level > 0) this.depth = level - 1
  }

  closeIf(tag: number): void {
    if (this.currentTag === tag) this.depth--
  }

  /** Replaces some elements in the middle of the stack. */
  splice(level: number, count: number, ...added: number[]): void {
    const above = [...added, ...nodes.subarray(level + count, this.depth + 1)]
    this.depth = level - 1
    for (const node of above) this.push(node, this.#tree.tag(node))
  }

  findLevel(node: number): number {
    let level = this.depth
    while (level > 0 && nodes[level] !== node) level--
    return level
  }

  /** The level of the innermost element of a kind. */
  innermost(kind: number): number {
    let level = this.depth
    while (level > 0 && !(tagFlags(tags[level] as number) & kind)) level--
    return level
  }

  /** The level of the innermost element with a tag, unless one of the `boundary` kind lies in between. */
  inScope(tag: number, boundary = BOUNDARY): number {
    for (let level = this.depth; level > 0; level--) {
      if (tags[level] === tag) return level
      if (tagFlags(tags[level] as number) & boundary) break
    }
    return 0
  }

  inTableScope(tag: number): number {
    for (let level = this.depth; level > 0; level--) {
      if (tags[level] === tag) return level
      if (tags[level] === TABLE) break
    }
    return 0
  }
}
