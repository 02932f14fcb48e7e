import { decodeHTML } from 'entities'
import { decodeRange } from '../bytes.ts'
import { getMaxElements } from '../limits.ts'
import { type Attributes, normalizeNewlines, readAttributes } from './attributes.ts'
import { FlatTree, NO_ATTRIBUTES, TEXT } from './flat-tree.ts'
import { findPossibleWord, hasRetroactiveTag } from './lookahead.ts'
import { Scanner } from './scanner.ts'
import { TagTable } from './tag-names.ts'
import { TreeBuilder } from './tree-builder.ts'
import { bailOut, UnsupportedMarkup } from './unsupported.ts'

const TYPICAL_BYTES_PER_NODE = 32

/** The scan buffer holds one page at a time: this one. */
let activeBuilder: TreeBuilder | undefined

/**
 * The HTML5 tree of a page, with every name, attribute and text left in the source until it is asked for.
 * Whatever scans throws UnsupportedMarkup where only cheerio can tell the tree.
 */
export class FlatDom {
  readonly source: Buffer
  readonly tree: FlatTree
  readonly tags = new TagTable()
  readonly #builder: TreeBuilder
  readonly #step: number
  /** Present while some of the page is left. */
  #scanner: Scanner | undefined
  /** Where each word that was asked for may come next, or -1. */
  readonly #ahead = new Map<string, number>()

  /** With `step`, the page is scanned only as far as it is read, that many bytes at a time. See `verifyRemainder`. */
  constructor(source: Buffer, step = source.length + 1) {
    if (source.includes(0)) bailOut('a NUL character')
    this.source = source
    this.tree = new FlatTree(Math.ceil(source.length / TYPICAL_BYTES_PER_NODE), getMaxElements(source))
    this.#step = step
    activeBuilder = this.#builder = new TreeBuilder(source, this.tree)
    this.#scanner = new Scanner(this.#builder, this.tags)
    this.#scanOn(this.#scanner)
    this.#builder.isInUse = true
  }

  /**
   * The offset past a scope's last descendant so far. While that is not past `reached`, the scan goes on, until
   * the scope is closed or no later tag can have the `word`.
   */
  scanScope(scope: number, reached: number, word?: string): number {
    for (;;) {
      const end = this.tree.after(scope)
      const scanner = end <= reached && end === this.tree.end && this.#unfinished()
      const isOpen = scanner && scope <= this.#builder.open.current
      if (!isOpen || (word !== undefined && !this.#mayFollow(word, scanner.position))) return end
      this.#scanOn(scanner)
    }
  }

  /** What has been read counts only after this, which throws UnsupportedMarkup if the rest of the page may change it. */
  verifyRemainder(): void {
    const scanner = this.#unfinished()
    if (scanner && hasRetroactiveTag(this.source, scanner.position))
      bailOut('a late tag that changes earlier nodes')
  }

  #unfinished(): Scanner | undefined {
    if (this.#scanner && activeBuilder !== this.#builder) bailOut('another page was opened')
    return this.#scanner
  }

  #scanOn(scanner: Scanner): void {
    if (!scanner.run(scanner.position + this.#step)) return
    this.#scanner = undefined
    this.tree.reorder()
  }

  #mayFollow(word: string, from: number): boolean {
    let at = this.#ahead.get(word)
    if (at === undefined || (at >= 0 && at < from)) {
      at = findPossibleWord(word, this.source, from)
      this.#ahead.set(word, at)
    }
    return at >= 0
  }

  getName(node: number): string {
    return this.tags.getName(this.tree.tag(node))
  }

  getAttributes(node: number): Attributes {
    const start = this.tree.start(node)
    const attributes = readAttributes(this.source, start)
    const starts = start === NO_ATTRIBUTES ? this.#builder.rootAttributes.get(this.tree.tag(node)) : undefined
    if (starts) for (const each of starts) readAttributes(this.source, each, attributes)
    return attributes
  }

  /** The characters of a text or a comment. */
  getData(node: number): string {
    const { tree } = this
    const data = normalizeNewlines(decodeRange(this.source, tree.start(node), tree.extra(node)))
    return tree.tag(node) === TEXT && data.includes('&') ? decodeHTML(data) : data
  }
}

/** The page is in UTF-8, and must stay as it is while the result is in use. */
export function tryScan(source: Buffer): FlatDom | undefined {
  try {
    return new FlatDom(source)
  } catch (error) {
    if (error instanceof UnsupportedMarkup) return undefined
    throw error
  }
}
