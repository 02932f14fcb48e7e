import { type AnyNode, type Element, isDocument, isTag, isText, type ParentNode } from 'domhandler'
import { isInvisible, isUnrendered, wordSet } from '../../document/display.ts'
import { rawText } from '../../document/text.ts'
import { getClassStems, getStableClasses } from '../selectors/stable-names.ts'
import { findEmphasis } from './emphasis.ts'
import { createPathIds } from './paths.ts'
import { type Shape, ShapeTable, TEXT } from './shape.ts'
import { findPricePieces } from './split-prices.ts'

/** An element, or a run of text with its emphasis, and what the list and text finders need to know of it. */
export interface TreeNode {
  element: Element | undefined
  domNodes: AnyNode[]
  parent: TreeNode | undefined
  /** Its position among the parent's children. */
  index: number
  children: TreeNode[]
  shape: Shape
  /** Equal for nodes with the same tags and names from the root down, on any of the pages. */
  path: number
  page: number
  /** A run's text, with its space collapsed. */
  text: string
  /** Characters of visible text. */
  chars: number
  linkChars: number
  /** How many runs of text it holds. */
  runs: number
  links: number
  /** It is, or holds, an `<h1>`. */
  hasTitle: boolean
  hidden: boolean
}

export interface SimplifiedTree {
  /** One for each page or record. */
  roots: TreeNode[]
  /** Every element's node, in document order. */
  byElement: Map<Element, TreeNode>
  shapes: ShapeTable
}

const OPAQUE = wordSet('select textarea svg object video audio map canvas')
const IGNORED = wordSet('head link style colgroup source')
const LABEL = /^\p{L}[\p{L} .#/-]{0,30}[:：]$/u
const MIN_SENTENCE_CHARS = 25
const WORD = /[\p{L}\p{N}]/u
// One such character says about as much as a short word.
const IDEOGRAPH = /[぀-ヿ一-鿿가-힣]/g

const STYLES = wordSet('font b i u strong em small big nobr center span')

/** The parser reopens a style tag that was left open round all that follows, so such a tag says nothing of structure. */
function isStrayStyle(element: Element): boolean {
  if (!STYLES.has(element.name) || element.attribs.class !== undefined || element.attribs.id !== undefined)
    return false
  if (isInvisible(element)) return false
  const { parent, children } = element
  const isRepeat =
    parent !== null && isTag(parent) && parent.name === element.name && parent.children.length === 1
  return (
    isRepeat ||
    (element.name === 'font' && children.some((child) => isTag(child) && OWN_LINE.has(child.name)))
  )
}

const OWN_LINE = wordSet('p li dl dt dd')

/** A link within a long sentence, or the text after such a link, does not count as a separate text. */
function continuesSentence({ parent, index, shape }: TreeNode): boolean {
  const before = parent?.children[index - 1]
  if (!before) return false
  if (shape.tag === TEXT) return before.shape.tag === 'a' && continuesSentence(before)
  return (
    shape.tag === 'a' && before.text.length > MIN_SENTENCE_CHARS && /[\p{L},]/u.test(before.text.slice(-1))
  )
}

class TreeBuilder {
  readonly byElement = new Map<Element, TreeNode>()
  readonly shapes = new ShapeTable()
  readonly #signatures = new Map<string, string>()
  /** Elements that are part of the text around them. */
  readonly #inText: Set<Element>
  readonly #pathId: ReturnType<typeof createPathIds>
  readonly #roots: Set<AnyNode>
  readonly #isKept: (element: Element) => boolean

  constructor(roots: ParentNode[], isKept: (element: Element) => boolean) {
    this.#isKept = isKept
    this.#inText = new Set([...findEmphasis(roots), ...findPricePieces(roots)])
    this.#pathId = createPathIds(roots.filter(isDocument))
    this.#roots = new Set(roots)
  }

  root(domNode: ParentNode, page: number): TreeNode {
    const node = this.#blank(undefined, isTag(domNode) ? domNode : undefined, [domNode])
    node.page = page
    return this.#fill(node, domNode.children, '')
  }

  #blank(parent: TreeNode | undefined, element: Element | undefined, domNodes: AnyNode[]): TreeNode {
    return {
      element,
      domNodes,
      parent,
      index: parent?.children.length ?? 0,
      children: [],
      shape: parent?.shape ?? this.shapes.intern('', '', []),
      path: -1,
      page: parent?.page ?? 0,
      text: '',
      chars: 0,
      linkChars: 0,
      runs: 0,
      links: 0,
      hasTitle: element?.name === 'h1',
      hidden: parent?.hidden ?? false,
    }
  }

  #signature(element: Element): string {
    const { class: names = '', itemprop } = element.attribs
    let signature = this.#signatures.get(names)
    if (signature === undefined) {
      signature = [...getStableClasses(element), ...getClassStems(element)].join(' ').replace(/\d+/g, '')
      this.#signatures.set(names, signature)
    }
    return itemprop ? `${signature} ${itemprop}`.trim() : signature
  }

  #element(element: Element, parent: TreeNode): TreeNode {
    const node = this.#blank(parent, element, [element])
    const signature = this.#signature(element)
    node.path = this.#pathId(element, signature, parent.path)
    node.hidden ||= isInvisible(element)
    this.byElement.set(element, node)
    this.#fill(node, OPAQUE.has(element.name) && !this.#isKept(element) ? [] : element.children, signature)
    if (element.name === 'a' && element.attribs.href !== undefined) {
      node.linkChars = node.chars
      node.links = 1
    }
    return node
  }

  #addRun(domNodes: AnyNode[], parent: TreeNode): void {
    let raw = ''
    for (const domNode of domNodes) raw += rawText(domNode)
    const text = raw.trim().replace(/\s\s+/g, ' ')
    if (!text) return
    const run = this.#blank(parent, undefined, domNodes)
    run.text = text
    run.shape = this.shapes.intern(TEXT, LABEL.test(text) ? text : '', [])
    if (WORD.test(text)) {
      run.chars = text.length + 2 * (text.match(IDEOGRAPH)?.length ?? 0)
      run.runs = 1
    }
    parent.children.push(run)
  }

  #addChildren(domNodes: AnyNode[], node: TreeNode): void {
    let run: AnyNode[] = []
    for (const domNode of domNodes) {
      if (isText(domNode)) run.push(domNode)
      // A record inside a record is read by itself.
      if (!isTag(domNode) || this.#roots.has(domNode)) continue
      const isKept = this.#isKept(domNode)
      if (!isKept && this.#inText.has(domNode) && !isInvisible(domNode)) run.push(domNode)
      else if (isKept || !(isUnrendered(domNode) || IGNORED.has(domNode.name))) {
        this.#addRun(run, node)
        run = []
        if (isStrayStyle(domNode)) this.#addChildren(domNode.children, node)
        else node.children.push(this.#element(domNode, node))
      }
    }
    this.#addRun(run, node)
  }

  #fill(node: TreeNode, domNodes: AnyNode[], signature: string): TreeNode {
    this.#addChildren(domNodes, node)
    const shown = node.children.filter(({ hidden }) => hidden === node.hidden)
    for (const child of shown) {
      node.chars += child.chars
      node.linkChars += child.linkChars
      node.runs += continuesSentence(child) ? 0 : child.runs
      node.links += child.links
      node.hasTitle ||= child.hasTitle
    }
    const inner = shown.map(({ shape }) => shape)
    node.shape = this.shapes.intern(node.element?.name ?? '', signature, inner)
    return node
  }
}

/**
 * Reduces pages, or records, to the trees that all the methods work on. Emphasis, pieces of prices and elements
 * that show no text get no node, unless `isKept` says that they may hold data.
 */
export function simplifyTree(
  domNodes: ParentNode[],
  isKept = (_: Element): boolean => false,
): SimplifiedTree {
  const builder = new TreeBuilder(domNodes, isKept)
  const roots = domNodes.map((domNode, page) => builder.root(domNode, page))
  return { roots, byElement: builder.byElement, shapes: builder.shapes }
}

/** From the root down to the node itself. */
export function lineage(node: TreeNode): TreeNode[] {
  const nodes: TreeNode[] = []
  for (let above: TreeNode | undefined = node; above; above = above.parent) nodes.push(above)
  return nodes.reverse()
}

/** The runs of text that a node shows, in order. */
export function listRuns(node: TreeNode): TreeNode[] {
  if (!node.element) return node.runs > 0 ? [node] : []
  return node.children.filter(({ hidden }) => hidden === node.hidden).flatMap(listRuns)
}

const HEADING_TAG = /^(?:h[1-6]|caption|summary|legend)$/

/** Whether a node is a heading, or all the text of one. */
export function isHeading(node: TreeNode): boolean {
  const { shape, parent, chars } = node
  return HEADING_TAG.test(shape.tag) || (parent?.chars === chars && isHeading(parent))
}
