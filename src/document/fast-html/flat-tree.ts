import { bailOut } from './unsupported.ts'

// A node is the offset of its record in one array of integers.
const TAG = 0
/** Where a text, or an element's attributes, begin in the source. */
const START = 1
/** Where a text ends; for an element, the filter of its attributes' words. */
const EXTRA = 2
const PARENT = 3
const PREVIOUS = 4
const LAST_CHILD = 5
export const NODE_SIZE = 6

export const DOCUMENT = 0
/** The document is no node's child or sibling, so its offset can mean "none" too. */
export const NONE = 0

// In place of a tag.
export const TEXT = -1
export const RAW_TEXT = -2
export const COMMENT = -3

/** As the start of an element that has no attributes. */
export const NO_ATTRIBUTES = 0

/** Released trees' memory. Left to the collector, it would set off a full collection every few hundred pages. */
const cellPool: Int32Array[] = []
const MAX_POOLED_CELLS = 1 << 20
const NO_CELLS = new Int32Array()

/** A tree as integers that point into the page's source: no object and no string for a node. */
export class FlatTree {
  cells: Int32Array
  /** The offset past the last node. */
  end = NODE_SIZE
  /** Whether the nodes' offsets still follow document order. */
  ordered = true
  readonly #limit: number

  constructor(expectedNodes: number, maxNodes: number) {
    this.cells = cellPool.pop()?.fill(0, 0, NODE_SIZE) ?? new Int32Array((expectedNodes + 1) * NODE_SIZE)
    this.#limit = maxNodes * NODE_SIZE
  }

  tag(node: number): number {
    return this.cells[node + TAG] as number
  }
  start(node: number): number {
    return this.cells[node + START] as number
  }
  extra(node: number): number {
    return this.cells[node + EXTRA] as number
  }
  parent(node: number): number {
    return this.cells[node + PARENT] as number
  }
  previous(node: number): number {
    return this.cells[node + PREVIOUS] as number
  }
  lastChild(node: number): number {
    return this.cells[node + LAST_CHILD] as number
  }

  /** The offset past a node's last descendant, in an ordered tree. */
  after(node: number): number {
    let last = node
    while (this.lastChild(last) !== NONE) last = this.lastChild(last)
    return last + NODE_SIZE
  }

  /** The first element in a range that has its tag's bit in `tags` and every bit of `words`, or else `to`. */
  seek(from: number, to: number, tags: number, bloomBits: number): number {
    const { cells } = this
    let node = from
    for (; node < to; node += NODE_SIZE) {
      const tag = cells[node + TAG] as number
      if (tag > 0 && (tags >>> tag) & 1 && ((cells[node + EXTRA] as number) & bloomBits) === bloomBits) break
    }
    return node
  }

  /** Makes a node that is not yet in the tree. */
  create(tag: number, start: number, extra: number): number {
    const node = this.end
    if (node + NODE_SIZE > this.cells.length) this.#grow()
    const { cells } = this
    cells[node + TAG] = tag
    cells[node + START] = start
    cells[node + EXTRA] = extra
    cells[node + LAST_CHILD] = NONE
    this.end = node + NODE_SIZE
    return node
  }

  clone(node: number): number {
    return this.create(this.tag(node), this.start(node), this.extra(node))
  }

  append(parent: number, node: number): void {
    const { cells } = this
    cells[node + PARENT] = parent
    cells[node + PREVIOUS] = cells[parent + LAST_CHILD] as number
    cells[parent + LAST_CHILD] = node
  }

  insertBefore(sibling: number, node: number): void {
    this.cells[node + PARENT] = this.parent(sibling)
    this.cells[node + PREVIOUS] = this.previous(sibling)
    this.cells[sibling + PREVIOUS] = node
    this.ordered = false
  }

  detach(node: number): void {
    let link = this.parent(node) + LAST_CHILD
    while (this.cells[link] !== node) link = (this.cells[link] as number) + PREVIOUS
    this.cells[link] = this.previous(node)
    this.ordered = false
  }

  moveChildren(from: number, to: number): void {
    this.cells[to + LAST_CHILD] = this.lastChild(from)
    this.cells[from + LAST_CHILD] = NONE
    for (let child = this.lastChild(to); child !== NONE; child = this.previous(child))
      this.cells[child + PARENT] = to
    this.ordered = false
  }

  addBloomBits(node: number, bloomBits: number): void {
    this.cells[node + EXTRA] = this.extra(node) | bloomBits
  }

  /** Numbers the nodes in document order. Those before the first that was out of order keep their offsets. */
  reorder(): void {
    if (this.ordered) return
    const copy = new FlatTree(this.end / NODE_SIZE, this.end)
    // Pairs of a node and its parent's copy.
    const waiting = [this.lastChild(DOCUMENT), DOCUMENT]
    while (waiting.length > 0) {
      const parent = waiting.pop() as number
      const node = waiting.pop() as number
      const made = copy.create(this.tag(node), this.start(node), this.extra(node))
      copy.append(parent, made)
      for (let child = this.lastChild(node); child !== NONE; child = this.previous(child))
        waiting.push(child, made)
    }
    this.release()
    this.cells = copy.cells
    this.end = copy.end
    this.ordered = true
  }

  /** Leaves its memory to a later tree. It must not be read again. */
  release(): void {
    if (this.cells !== NO_CELLS && this.cells.length <= MAX_POOLED_CELLS) cellPool.push(this.cells)
    this.cells = NO_CELLS
  }

  #grow(): void {
    if (this.end > this.#limit) bailOut('too many elements')
    const larger = new Int32Array(this.cells.length * 2)
    larger.set(this.cells)
    this.cells = larger
  }
}
