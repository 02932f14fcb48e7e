import { decodeRange } from '../bytes.ts'
import { isQuirksDoctype } from '../cheerio/parse.ts'
import { DOCUMENT, type FlatTree, NO_ATTRIBUTES, NONE } from './flat-tree.ts'
import { OpenElements } from './open-elements.ts'
import { FOSTERS, RAW, Tag, tagFlags, VOID } from './tags.ts'
import { bailOut } from './unsupported.ts'

/** The standard's insertion modes. Up to `Caption`, most tags follow the rules of the body. */
export const Mode = {
  Body: 0,
  Cell: 1,
  Caption: 2,
  Table: 3,
  RowGroup: 4,
  Row: 5,
  Select: 6,
  ColumnGroup: 7,
  Foreign: 8,
  Template: 9,
  AfterBody: 10,
  BeforeHead: 11,
  Head: 12,
  AfterHead: 13,
} as const

/** The state of tree construction, and the steps that its modes share. */
export class TreeBuilder {
  readonly source: Buffer
  readonly tree: FlatTree
  readonly open: OpenElements
  mode: number = Mode.BeforeHead
  /** The mode to go back to after a `<select>`, SVG, MathML or a template. */
  outerMode: number = Mode.Body
  /** The level of the outermost SVG or MathML element. */
  foreignLevel = 0
  /** The "list of active formatting elements". NONE is a marker. */
  readonly formatting: number[] = []
  /** Comparable forms of formatting elements' attributes, by their start. */
  readonly signatures = new Map<number, string>()
  head = NONE
  form = NONE
  /** Where the attributes of each `<html>` and `<body>` tag begin: all of them apply to the one element. */
  readonly rootAttributes = new Map<number, number[]>()
  doctypeEnd = 0
  /** The tree has been read from, so nothing may change what it holds. */
  isInUse = false
  #quirks: boolean | undefined

  // The current start tag.
  attributes = NO_ATTRIBUTES
  bloomBits = 0
  selfClosing = false
  /** Where the tag ends. */
  contentStart = 0
  /** The element that the tag inserted, if any. */
  inserted = NONE

  constructor(source: Buffer, tree: FlatTree) {
    this.source = source
    this.tree = tree
    this.open = new OpenElements(tree)
    const root = tree.create(Tag.html, NO_ATTRIBUTES, 0)
    tree.append(DOCUMENT, root)
    this.open.push(root, Tag.html)
  }

  get quirks(): boolean {
    this.#quirks ??= isQuirksDoctype(decodeRange(this.source, 0, this.doctypeEnd))
    return this.#quirks
  }

  /**
   * Whether later markup can only add nodes at the tree's end: there is no table to put them before, and no
   * formatting to move them out of.
   */
  get isAppendOnly(): boolean {
    return this.mode === Mode.Body && this.formatting.length === 0 && this.tree.ordered
  }

  /** Puts a node in the current one or, where that is a table, a row group or a row, before the table (foster parenting). */
  place(node: number): void {
    const { open, tree } = this
    if (tagFlags(open.currentTag) & FOSTERS)
      tree.insertBefore(open.nodeAt(open.inTableScope(Tag.table)), node)
    else tree.append(open.current, node)
  }

  /** Inserts the current start tag as content, and opens it if it can hold elements. */
  insert(tag: number): void {
    const node = this.tree.create(tag, this.attributes, this.bloomBits)
    this.place(node)
    this.inserted = node
    if (!(tagFlags(tag) & (VOID | RAW))) this.open.push(node, tag)
  }

  /** Appends the current start tag to the current node, whatever that is, and does not open it. */
  append(tag: number): number {
    this.inserted = this.tree.create(tag, this.attributes, this.bloomBits)
    this.tree.append(this.open.current, this.inserted)
    return this.inserted
  }

  /** Opens an element that the markup left out. */
  insertImplied(tag: number): void {
    const node = this.tree.create(tag, NO_ATTRIBUTES, 0)
    this.tree.append(this.open.current, node)
    this.open.push(node, tag)
  }

  appendText(kind: number, start: number, end: number): void {
    if (start < end) this.tree.append(this.open.current, this.tree.create(kind, start, end))
  }

  /** Gives the attributes of the current tag to the `<html>` or `<body>` at a level. */
  addRootAttributes(level: number): void {
    if (this.isInUse && this.attributes !== NO_ATTRIBUTES) bailOut('late attributes of the root')
    const node = this.open.nodeAt(level)
    const tag = this.tree.tag(node)
    const starts = this.rootAttributes.get(tag) ?? []
    if (this.attributes !== NO_ATTRIBUTES) starts.push(this.attributes)
    this.rootAttributes.set(tag, starts)
    this.tree.addBloomBits(node, this.bloomBits)
  }
}
