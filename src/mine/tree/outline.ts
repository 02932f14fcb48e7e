import { type AnyNode, type Element, isDocument, isTag, isText, type ParentNode } from 'domhandler'
import { isInvisible, isUnrendered, wordSet } from '../../document/display.ts'
import { rawText } from '../../document/text.ts'
import { getClassStems, getStableClasses } from '../css/stable-names.ts'
import { emphasisIn } from './emphasis.ts'
import { pathNumbering } from './paths.ts'
import { type Shape, Shapes, TEXT } from './shape.ts'

/** An element, or a run of text with its emphasis, and what mining needs to know of it. */
export interface Part {
  element: Element | undefined
  nodes: AnyNode[]
  parent: Part | undefined
  /** Its place among the parent's children. */
  index: number
  children: Part[]
  shape: Shape
  /** Equal for parts with the same tags and names from the root down, on any of the pages. */
  path: number
  page: number
  /** A run's text, with its space collapsed. */
  text: string
  /** Characters of visible text. */
  letters: number
  linkLetters: number
  /** How many runs of text it holds. */
  runs: number
  links: number
  /** It is, or holds, an `<h1>`. */
  hasTitle: boolean
  hidden: boolean
}

export interface Outline {
  /** One for each page or record. */
  roots: Part[]
  /** Every element's part, in document order. */
  parts: Map<Element, Part>
  shapes: Shapes
}

const OPAQUE = wordSet('select textarea svg object video audio map canvas')
const IGNORED = wordSet('head link style colgroup source')
const LABEL = /^\p{L}[\p{L} .#/-]{0,30}[:：]$/u
const SHORTEST_SENTENCE = 25
const WORD = /[\p{L}\p{N}]/u
// One such character says about as much as a short word.
const IDEOGRAPH = /[぀-ヿ一-鿿가-힣]/g

const STYLES = wordSet('font b i u strong em small big nobr center span')

/** A style tag that was left open is repeated round all that follows, by chance and to no end. */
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

/** A link within a long sentence, or the text after such a link, is no text of its own. */
function continuesSentence({ parent, index, shape }: Part): boolean {
  const before = parent?.children[index - 1]
  if (!before) return false
  if (shape.tag === TEXT) return before.shape.tag === 'a' && continuesSentence(before)
  return (
    shape.tag === 'a' && before.text.length > SHORTEST_SENTENCE && /[\p{L},]/u.test(before.text.slice(-1))
  )
}

class Builder {
  readonly parts = new Map<Element, Part>()
  readonly shapes = new Shapes()
  readonly #marks = new Map<string, string>()
  readonly #emphasis: Set<Element>
  readonly #pathOf: ReturnType<typeof pathNumbering>
  readonly #roots: Set<AnyNode>

  constructor(roots: ParentNode[]) {
    this.#emphasis = emphasisIn(roots)
    this.#pathOf = pathNumbering(roots.filter(isDocument))
    this.#roots = new Set(roots)
  }

  root(node: ParentNode, page: number): Part {
    const part = this.#blank(undefined, isTag(node) ? node : undefined, [node])
    part.page = page
    return this.#fill(part, node.children, '')
  }

  #blank(parent: Part | undefined, element: Element | undefined, nodes: AnyNode[]): Part {
    return {
      element,
      nodes,
      parent,
      index: parent?.children.length ?? 0,
      children: [],
      shape: parent?.shape ?? this.shapes.of('', '', []),
      path: -1,
      page: parent?.page ?? 0,
      text: '',
      letters: 0,
      linkLetters: 0,
      runs: 0,
      links: 0,
      hasTitle: element?.name === 'h1',
      hidden: parent?.hidden ?? false,
    }
  }

  #marksOf(element: Element): string {
    const { class: names = '', itemprop } = element.attribs
    let marks = this.#marks.get(names)
    if (marks === undefined) {
      marks = [...getStableClasses(element), ...getClassStems(element)].join(' ').replace(/\d+/g, '')
      this.#marks.set(names, marks)
    }
    return itemprop ? `${marks} ${itemprop}`.trim() : marks
  }

  #element(element: Element, parent: Part): Part {
    const part = this.#blank(parent, element, [element])
    const marks = this.#marksOf(element)
    part.path = this.#pathOf(element, marks, parent.path)
    part.hidden ||= isInvisible(element)
    this.parts.set(element, part)
    this.#fill(part, OPAQUE.has(element.name) ? [] : element.children, marks)
    if (element.name === 'a' && element.attribs.href !== undefined) {
      part.linkLetters = part.letters
      part.links = 1
    }
    return part
  }

  #addRun(nodes: AnyNode[], parent: Part): void {
    let raw = ''
    for (const node of nodes) raw += rawText(node)
    const text = raw.trim().replace(/\s\s+/g, ' ')
    if (!text) return
    const run = this.#blank(parent, undefined, nodes)
    run.text = text
    run.shape = this.shapes.of(TEXT, LABEL.test(text) ? text : '', [])
    if (WORD.test(text)) {
      run.letters = text.length + 2 * (text.match(IDEOGRAPH)?.length ?? 0)
      run.runs = 1
    }
    parent.children.push(run)
  }

  #addChildren(nodes: AnyNode[], part: Part): void {
    let run: AnyNode[] = []
    for (const node of nodes) {
      if (isText(node) || (isTag(node) && this.#emphasis.has(node) && !isInvisible(node))) run.push(node)
      // A record inside a record is read by itself.
      else if (isTag(node) && !isUnrendered(node) && !IGNORED.has(node.name) && !this.#roots.has(node)) {
        this.#addRun(run, part)
        run = []
        if (isStrayStyle(node)) this.#addChildren(node.children, part)
        else part.children.push(this.#element(node, part))
      }
    }
    this.#addRun(run, part)
  }

  #fill(part: Part, nodes: AnyNode[], marks: string): Part {
    this.#addChildren(nodes, part)
    const shown = part.children.filter(({ hidden }) => hidden === part.hidden)
    for (const child of shown) {
      part.letters += child.letters
      part.linkLetters += child.linkLetters
      part.runs += continuesSentence(child) ? 0 : child.runs
      part.links += child.links
      part.hasTitle ||= child.hasTitle
    }
    const inner = shown.map(({ shape }) => shape)
    part.shape = this.shapes.of(part.element?.name ?? '', marks, inner)
    return part
  }
}

/** Reduces pages, or records, to the trees that all the methods work on. */
export function outlineOf(nodes: ParentNode[]): Outline {
  const builder = new Builder(nodes)
  const roots = nodes.map((node, page) => builder.root(node, page))
  return { roots, parts: builder.parts, shapes: builder.shapes }
}
