import { type AnyNode, type Element, isTag, isText } from 'domhandler'
import { continueNumber, DIGIT_BREAK, isRaised, looksLikeCents, type SetApart } from './digits.ts'
import { isBlock, isUnseen } from './layout.ts'
import { isXml } from './markup/xml.ts'
import { parentElement, searchElements } from './nodes.ts'

export interface TextOptions {
  /** Descendants to leave out. */
  omit?: ReadonlySet<AnyNode>
  /** Put a line break between blocks, instead of a space. */
  lines?: boolean
  /** The text is to be read as a number: see digits.ts. */
  numeric?: boolean
}

// The pieces of a text are strings, and these marks for what stood between them.
const NO_EDGE = 0
const INLINE_EDGE = 1
const RAISED_EDGE = 2
const BLOCK_EDGE = 3
type Edge = typeof NO_EDGE | typeof INLINE_EDGE | typeof RAISED_EDGE | typeof BLOCK_EDGE
type Piece = string | SetApart | Edge

const NEARBY_PIECES = 12
const IDLE_BREAK = /(?<!\d[.,]?)\n|\n(?![.,]?\d)/g
const PLAIN = /^[!-~]+(?: [!-~]+)*$/
const INVISIBLE = /[\0\u00ad\u200b\u2060\ufeff]/g
const ENDS_IN_DIGIT = /\p{Nd}$/u
const STARTS_WITH_DIGIT = /^\p{Nd}/u
const STARTS_WITH_CENTS = /^\d\d(?![\d.,:/-]\d|\d)/

/** Collapses white space, drops invisible characters, and composes (NFC). */
export function cleanText(text: string): string {
  if (PLAIN.test(text)) return text
  return text.replace(INVISIBLE, '').replace(/\s+/g, ' ').trim().toWellFormed().normalize()
}

function cleanLines(text: string): string {
  return text.split('\n').map(cleanText).filter(Boolean).join('\n')
}

function setApart(element: Element, options: TextOptions): SetApart {
  const isLink = ({ name }: Element): boolean => name === 'a'
  return {
    text: textOf(element, { omit: options.omit }),
    raised: isRaised(element),
    linked: searchElements(element, {}, isLink) || parentElement(element)?.name === 'a',
    namedCents: element.name !== 'small' && looksLikeCents(element),
  }
}

function collect(nodes: AnyNode[], pieces: Piece[], options: TextOptions, preformatted: boolean): void {
  for (const node of nodes) {
    if (isText(node)) {
      const keepsBreaks = preformatted || !(options.lines || options.numeric)
      pieces.push(keepsBreaks ? node.data : node.data.replaceAll('\n', ' '))
    } else if (!isTag(node) || isUnseen(node)) {
      // Comments and hidden elements leave no trace.
    } else if (options.omit?.has(node)) {
      pieces.push(isBlock(node) ? BLOCK_EDGE : INLINE_EDGE)
    } else if (options.numeric && isSetApart(node)) {
      pieces.push(setApart(node, options))
    } else {
      const edge = isBlock(node) ? BLOCK_EDGE : isRaised(node) ? RAISED_EDGE : INLINE_EDGE
      pieces.push(edge)
      collect(node.children, pieces, options, preformatted || node.name === 'pre')
      pieces.push(edge)
    }
  }
}

function isSetApart(element: Element): boolean {
  return isRaised(element) || (looksLikeCents(element) && /^[.,]?\d\d\D{0,4}$/.test(textOf(element)))
}

function separator(edge: Edge, before: string, after: string, options: TextOptions): string {
  if (edge === BLOCK_EDGE) return options.lines || options.numeric ? '\n' : ' '
  if (!STARTS_WITH_DIGIT.test(after) || !ENDS_IN_DIGIT.test(before.slice(-2))) return ''
  if (options.numeric) return DIGIT_BREAK
  return edge === RAISED_EDGE || STARTS_WITH_CENTS.test(after) ? ' ' : ''
}

function join(pieces: Piece[], options: TextOptions): string {
  const done: string[] = []
  let last = ''
  let edge: Edge = NO_EDGE
  for (const [index, piece] of pieces.entries()) {
    if (typeof piece === 'number') {
      if (piece > edge) edge = piece
    } else if (typeof piece === 'object') {
      // A number and its sign may lie in several pieces.
      const before = done.splice(-NEARBY_PIECES).join('') + last
      const after = pieces.slice(index + 1, index + NEARBY_PIECES).filter((next) => typeof next === 'string')
      const continued = continueNumber(before, piece, after.join(''))
      done.push(continued.slice(0, -NEARBY_PIECES))
      last = continued.slice(-NEARBY_PIECES)
      edge = INLINE_EDGE
    } else if (piece) {
      done.push(edge === NO_EDGE ? last : last + separator(edge, last, piece, options))
      last = piece
      edge = NO_EDGE
    }
  }
  return done.join('') + last
}

/**
 * Text as a reader sees it: space collapsed, a break between blocks, nothing from scripts or hidden
 * descendants. A node that is asked for by itself is read even if it is hidden.
 */
export function textOf(source: AnyNode | AnyNode[], options: TextOptions = {}): string {
  const nodes = contentOf(source)
  const [only] = nodes
  if (nodes.length === 1 && only && isText(only) && !options.lines) return cleanText(only.data)

  const pieces: Piece[] = []
  collect(nodes, pieces, options, !Array.isArray(source) && isTag(source) && keepsLines(source))
  const text = join(pieces, options)
  if (options.lines) return cleanLines(text)
  return options.numeric ? cleanLines(text).replace(IDLE_BREAK, ' ') : cleanText(text)
}

/** The non-blank lines of a text. They end at `<br>`, at blocks, and at line breaks in `<pre>`. */
export function linesOf(source: AnyNode | AnyNode[], options: TextOptions = {}): string[] {
  const text = textOf(source, { ...options, lines: true })
  return text ? text.split('\n') : []
}

/** The non-blank texts between tags that a reader sees, at any depth. */
export function textNodesOf(source: AnyNode | AnyNode[], omit?: ReadonlySet<AnyNode>): string[] {
  return contentOf(source).flatMap((node) => {
    if (isText(node)) return cleanText(node.data) || []
    return isTag(node) && !isUnseen(node) && !omit?.has(node) ? textNodesOf(node, omit) : []
  })
}

function contentOf(source: AnyNode | AnyNode[]): AnyNode[] {
  return Array.isArray(source) ? source : isText(source) ? [source] : childrenOf(source)
}

function childrenOf(node: AnyNode): AnyNode[] {
  return 'children' in node ? node.children : []
}

function keepsLines(element: Element): boolean {
  return element.name === 'pre' || element.name === 'textarea' || isXml(element)
}

/** The characters that a node holds, untouched: the code of a script, for one. */
export function rawTextOf(node: AnyNode): string {
  return isText(node) ? node.data : childrenOf(node).map(rawTextOf).join('')
}

/** The form in which labels and headers are compared: letter case and a closing colon do not count. */
export function foldLabel(text: string): string {
  return cleanText(text)
    .toLowerCase()
    .replace(/ ?[:：]$/, '')
}
