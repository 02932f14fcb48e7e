import { type AnyNode, type Element, isTag, isText } from 'domhandler'
import { isBlock, isUnseen } from './layout.ts'
import { isXml } from './markup/xml.ts'
import { parentElement, searchElements } from './nodes.ts'
import { isRaised, looksLikeCents, type SetApart, settleBreaks } from './text/digits.ts'
import { Edge, type Joining, joinPieces, type Piece } from './text/pieces.ts'
import { revealText } from './text/protected-email.ts'

export interface TextOptions extends Joining {
  /** Descendants to leave out. */
  omit?: ReadonlySet<AnyNode>
}

const NOT_PLAIN = /[^ -~]|^ | $| {2}/
const INVISIBLE = /[\0\u00ad\u200b\u2060\ufeff]/g
const NOT_SHOWN = /[\s\0\u00ad\u200b\u2060\p{M}]/gu

/** Collapses white space, drops invisible characters, and composes (NFC). */
export function cleanText(text: string): string {
  if (!NOT_PLAIN.test(text)) return text
  return text.replace(INVISIBLE, '').replace(/\s+/g, ' ').trim().toWellFormed().normalize()
}

function setApart(element: Element, options: TextOptions): SetApart {
  const parent = parentElement(element)
  const isLink = ({ name }: Element): boolean => name === 'a'
  return {
    text: textOf(element, { omit: options.omit }),
    raised: isRaised(element),
    lowered: element.name === 'sub',
    linked: searchElements(element, {}, isLink) || (parent?.name === 'a' && parent.children.length === 1),
    namedCents: element.name !== 'small' && looksLikeCents(element),
  }
}

function collect(nodes: AnyNode[], pieces: Piece[], options: TextOptions, preformatted: boolean): void {
  for (const node of nodes) {
    if (isText(node)) {
      const keepsBreaks = preformatted || !options.lines
      const text = revealText(node)
      pieces.push(keepsBreaks ? text : text.replaceAll('\n', ' '))
    } else if (!isTag(node) || isUnseen(node)) {
      // Comments and hidden elements leave no trace.
    } else if (options.omit?.has(node)) {
      pieces.push(isBlock(node) ? Edge.Block : Edge.Inline)
    } else if (options.numeric && isSetApart(node)) {
      pieces.push(setApart(node, options))
    } else {
      const edge = isBlock(node) ? Edge.Block : isRaised(node) ? Edge.Raised : Edge.Inline
      pieces.push(edge)
      collect(node.children, pieces, options, preformatted || node.name === 'pre')
      pieces.push(edge)
    }
  }
}

function isSetApart(element: Element): boolean {
  if (isRaised(element)) return true
  return (
    looksLikeCents(element) &&
    !showsMoreThan(element, ',00 EUR'.length) &&
    /^[.,]?\d\d\D{0,4}$/.test(textOf(element))
  )
}

/**
 * Text as a reader sees it: space collapsed, a break between blocks, nothing from scripts or hidden
 * descendants. A node that is asked for by itself is read even if it is hidden.
 */
export function textOf(source: AnyNode | AnyNode[], options: TextOptions = {}): string {
  const nodes = contentOf(source)
  const [only] = nodes
  if (nodes.length === 1 && only && isText(only) && !options.lines) return cleanText(revealText(only))

  const pieces: Piece[] = []
  collect(nodes, pieces, options, !Array.isArray(source) && isTag(source) && keepsLines(source))
  const text = joinPieces(pieces, options)
  const clean = options.numeric ? (line: string): string => settleBreaks(cleanText(line)) : cleanText
  return options.lines ? text.split('\n').map(clean).filter(Boolean).join('\n') : clean(text)
}

function countShown(nodes: AnyNode[], enough: number): number {
  let count = 0
  for (const node of nodes) {
    if (isText(node)) count += node.data.replace(NOT_SHOWN, '').length
    else if (isTag(node) && !isUnseen(node)) count += countShown(node.children, enough - count)
    if (count >= enough) break
  }
  return count
}

/** Whether a reader sees more than some characters, spaces aside. It stops early, unlike `textOf`. */
export function showsMoreThan(source: AnyNode | AnyNode[], characters: number): boolean {
  return countShown(contentOf(source), characters + 1) > characters
}

/** The non-blank lines of a text. They end at `<br>`, at blocks, and at line breaks in `<pre>`. */
export function linesOf(source: AnyNode | AnyNode[], options: TextOptions = {}): string[] {
  const text = textOf(source, { ...options, lines: true })
  return text ? text.split('\n') : []
}

/** The non-blank texts between tags that a reader sees, at any depth. */
export function textNodesOf(source: AnyNode | AnyNode[], omit?: ReadonlySet<AnyNode>): string[] {
  return contentOf(source).flatMap((node) => {
    if (isText(node)) return cleanText(revealText(node)) || []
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
