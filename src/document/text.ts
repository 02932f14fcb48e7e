import { type AnyNode, type Element, isTag, isText } from 'domhandler'
import { isBlock, isInvisible } from './display.ts'
import { parentElement, peekSoleText, searchElements } from './nodes.ts'
import { isSupOrSub, looksLikeCents, type NumberSuffix, resolveDigitBreaks } from './text/digits.ts'
import { Boundary, type JoinOptions, joinPieces, type Piece } from './text/pieces.ts'
import { decodeProtectedText, mayBeProtected } from './text/protected-email.ts'
import { isXml } from './xml.ts'

export interface TextOptions extends JoinOptions {
  /** Descendants to leave out. */
  omit?: ReadonlySet<AnyNode>
}

const NOT_PLAIN = /[^ -~]|^ | $| {2}/
const INVISIBLE = /[\0\u00ad\u200b\u2060\ufeff]/g
const NOT_COUNTED = /[\s\0\u00ad\u200b\u2060\p{M}]/gu

/** Collapses white space, drops invisible characters, and composes (NFC). */
export function cleanText(text: string): string {
  if (!NOT_PLAIN.test(text)) return text
  return text.replace(INVISIBLE, '').replace(/\s+/g, ' ').trim().toWellFormed().normalize()
}

function toNumberSuffix(element: Element, options: TextOptions): NumberSuffix {
  const parent = parentElement(element)
  const isLink = ({ name }: Element): boolean => name === 'a'
  return {
    text: visibleText(element, { omit: options.omit }),
    raised: isSupOrSub(element),
    lowered: element.name === 'sub',
    linked: searchElements(element, {}, isLink) || (parent?.name === 'a' && parent.children.length === 1),
    namedCents: element.name !== 'small' && looksLikeCents(element),
  }
}

function collectPieces(nodes: AnyNode[], pieces: Piece[], options: TextOptions, preformatted: boolean): void {
  for (const node of nodes) {
    if (isText(node)) {
      const keepsBreaks = preformatted || !options.lines
      const text = decodeProtectedText(node)
      pieces.push(keepsBreaks ? text : text.replaceAll('\n', ' '))
    } else if (!isTag(node) || isInvisible(node)) {
      // Comments and hidden elements leave no trace.
    } else if (options.omit?.has(node)) {
      pieces.push(isBlock(node) ? Boundary.Block : Boundary.Inline)
    } else if (options.numeric && isNumberSuffix(node)) {
      pieces.push(toNumberSuffix(node, options))
    } else {
      const edge = isBlock(node) ? Boundary.Block : isSupOrSub(node) ? Boundary.Raised : Boundary.Inline
      pieces.push(edge)
      collectPieces(node.children, pieces, options, preformatted || node.name === 'pre')
      pieces.push(edge)
    }
  }
}

function isNumberSuffix(element: Element): boolean {
  if (isSupOrSub(element)) return true
  return (
    looksLikeCents(element) &&
    !hasMoreTextThan(element, ',00 EUR'.length) &&
    /^[.,]?\d\d\D{0,4}$/.test(visibleText(element))
  )
}

/**
 * The text that a browser shows: space collapsed, a break between blocks, nothing from scripts or hidden
 * descendants. A node that is asked for by itself is read even if it is hidden.
 */
export function visibleText(source: AnyNode | AnyNode[], options: TextOptions = {}): string {
  const sole = Array.isArray(source) || options.lines ? undefined : peekSoleText(source)
  if (sole !== undefined && !mayBeProtected(sole)) return cleanText(sole)
  const nodes = contentNodes(source)
  const [only] = nodes
  if (nodes.length === 1 && only && isText(only) && !options.lines)
    return cleanText(decodeProtectedText(only))

  const pieces: Piece[] = []
  collectPieces(nodes, pieces, options, !Array.isArray(source) && isTag(source) && keepsLines(source))
  const text = joinPieces(pieces, options)
  const clean = options.numeric ? (line: string): string => resolveDigitBreaks(cleanText(line)) : cleanText
  return options.lines ? text.split('\n').map(clean).filter(Boolean).join('\n') : clean(text)
}

function countVisible(nodes: AnyNode[], enough: number): number {
  let count = 0
  for (const node of nodes) {
    if (isText(node)) count += node.data.replace(NOT_COUNTED, '').length
    else if (isTag(node) && !isInvisible(node)) count += countVisible(node.children, enough - count)
    if (count >= enough) break
  }
  return count
}

/** Whether the visible text has more than `characters` characters, not counting spaces. It stops early, unlike `visibleText`. */
export function hasMoreTextThan(source: AnyNode | AnyNode[], characters: number): boolean {
  const sole = Array.isArray(source) ? undefined : peekSoleText(source)
  if (sole !== undefined) return sole.length > characters && sole.replace(NOT_COUNTED, '').length > characters
  return countVisible(contentNodes(source), characters + 1) > characters
}

/** The non-blank lines of a text. They end at `<br>`, at blocks, and at line breaks in `<pre>`. */
export function visibleLines(source: AnyNode | AnyNode[], options: TextOptions = {}): string[] {
  const text = visibleText(source, { ...options, lines: true })
  return text ? text.split('\n') : []
}

/** The visible, non-blank text nodes, at any depth. */
export function visibleTextNodes(source: AnyNode | AnyNode[], omit?: ReadonlySet<AnyNode>): string[] {
  return contentNodes(source).flatMap((node) => {
    if (isText(node)) return cleanText(decodeProtectedText(node)) || []
    return isTag(node) && !isInvisible(node) && !omit?.has(node) ? visibleTextNodes(node, omit) : []
  })
}

function contentNodes(source: AnyNode | AnyNode[]): AnyNode[] {
  return Array.isArray(source) ? source : isText(source) ? [source] : childNodes(source)
}

function childNodes(node: AnyNode): AnyNode[] {
  return 'children' in node ? node.children : []
}

function keepsLines(element: Element): boolean {
  return element.name === 'pre' || element.name === 'textarea' || isXml(element)
}

/** A node's text exactly as written, such as the code of a script. */
export function rawText(node: AnyNode): string {
  return isText(node) ? node.data : childNodes(node).map(rawText).join('')
}

/** The form in which labels and headers are compared: letter case and a closing colon do not count. */
export function normalizeLabel(text: string): string {
  return cleanText(text)
    .toLowerCase()
    .replace(/ ?[:：]$/, '')
}
