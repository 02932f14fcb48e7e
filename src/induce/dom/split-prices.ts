// Prices that the markup splits, such as `<i>$</i>5<sup>60</sup>`. Their pieces are one text, and not a field each.
import { type AnyNode, type Element, isTag, isText, type ParentNode } from 'domhandler'
import { isBlock, isInvisible } from '../../document/display.ts'
import { looksLikeCents } from '../../document/text/digits.ts'
import { hasMoreTextThan, visibleText } from '../../document/text.ts'
import { findCurrencyMentions } from '../../types/parse/currency.ts'
import { fractionWhere, groupBy } from '../arrays.ts'
import { getStableClasses } from '../selectors/stable-names.ts'
import { MOST } from '../weights.ts'
import { PRICE_PIECE_CLASS } from '../words.ts'
import { descendantElements } from './elements.ts'

const MAX_PIECES = 5
const MAX_PIECE_LENGTH = 24
const NO_PIECE = /^(?:a|td|th|li|dt|dd|option|button|h\d)$/

// These match texts in which `¤` is any currency, and `|` the edge between two nodes.
const WHOLE = String.raw`\d+(?:[.,' ]\d{3})*`
const CENTS = String.raw`(?:\|?[.,]\|?(?:\d\d?(?:\|9)?|[-–—]+)|\|(?:¤\|?)?(?<bare>\d\d))`
const PRICE = new RegExp(String.raw`^(?:[^\d¤|]*?(?:¤ ?\|?)?)${WHOLE}${CENTS}?(?:\|? ?¤)?[^\d¤|]*$`, 'u')
const MAY_BE_PIECE = /^\s*(?:[.,]?\d\d?\s?\D{0,4}|[.,]\W*|\D{1,4})\s*$/

export const hasCurrency = (text: string): boolean => /\d/.test(text) && findCurrencyMentions(text).length > 0

/** A text with each currency as `¤`. */
export function maskCurrencies(text: string): string {
  return findCurrencyMentions(text).reduceRight(
    (rest, { start, end }) => `${rest.slice(0, start)}¤${rest.slice(end)}`,
    text,
  )
}

const isRaised = (node: AnyNode): boolean =>
  isTag(node) && (/^su[pb]$/.test(node.name) || looksLikeCents(node))

/** Two bare digits may as well be the next field, unless they are raised, or have an element with the price alone. */
function areCents(node: AnyNode, isAlone: boolean): boolean {
  if (isRaised(node)) return true
  if (!isAlone) return false
  const classes = isTag(node) ? getStableClasses(node) : []
  return (
    classes.some((name) => PRICE_PIECE_CLASS.test(name)) || !(isTag(node) && (classes[0] || isBlock(node)))
  )
}

function isPrice(nodes: AnyNode[], texts: string[], isAlone: boolean): boolean {
  const text = texts.join('|')
  const match = PRICE.exec(text)
  // An element with other words in it is a label or a unit, and has a place of its own.
  if (!match || nodes.some((node, at) => isTag(node) && /\p{L}{2}/u.test(texts[at] as string))) return false
  if (!texts.every((own) => /[\d¤.,]/.test(own))) return false
  // Blocks are the cells of a row, unless they have an element to themselves.
  if (!isAlone && nodes.some((node) => isTag(node) && isBlock(node))) return false
  const last = nodes[texts.findLastIndex((own) => /\d/.test(own))] as AnyNode
  if (match.groups?.bare)
    return areCents(last, isAlone) && (text.includes('¤') || looksLikeCents(last as Element))
  return text.includes('¤') || /\d(?:\|[.,]|[.,]\|)\|?\d/.test(text)
}

/** The runs of children that are each one price. */
function findPricesIn({ children }: ParentNode): AnyNode[][] {
  const shown = children.filter(
    (node) => (isText(node) || (isTag(node) && !isInvisible(node))) && hasMoreTextThan(node, 0),
  )
  const texts = shown.map((node) =>
    hasMoreTextThan(node, MAX_PIECE_LENGTH) || (isTag(node) && NO_PIECE.test(node.name))
      ? ''
      : maskCurrencies(visibleText(node)),
  )
  const prices: AnyNode[][] = []
  for (let start = 0; start < shown.length - 1; start++) {
    for (let end = Math.min(shown.length, start + MAX_PIECES); end > start + 1; end--) {
      const nodes = shown.slice(start, end)
      if (!isPrice(nodes, texts.slice(start, end), nodes.length === shown.length)) continue
      prices.push(nodes)
      start = end - 1
    }
  }
  return prices
}

function mayBePiece({ children: [first, second] }: Element): boolean {
  if (!first || second || !isText(first) || !MAY_BE_PIECE.test(first.data)) return false
  return /[\d.,]/.test(first.data) || findCurrencyMentions(first.data).length > 0
}

function describeKind(element: Element): string {
  const parent = element.parent as Element
  return [parent.name, parent.attribs?.class, element.name, element.attribs.class].join(' ')
}

/** Codes or names that differ from row to row, each beside a plain number, are a field: the currencies of a list of rates. */
function areCodes(pieces: Element[]): boolean {
  const texts = new Set(pieces.map((piece) => visibleText(piece)))
  return texts.size > 1 && [...texts].every((text) => /^\p{L}+$/u.test(text))
}

/** The elements that hold only a piece of a price. Like ones are taken too, so that `$5` aligns with `$5⁶⁰`. */
export function findPricePieces(roots: ParentNode[]): Element[] {
  const all = roots.flatMap((root) => descendantElements(root))
  const parents = new Set(all.filter(mayBePiece).map(({ parent }) => parent as ParentNode))
  const prices = [...parents].flatMap(findPricesIn)
  if (prices.length === 0) return []
  const codes = new Set<AnyNode>(
    [
      ...groupBy(
        prices
          .filter(({ length }) => length === 2)
          .flat()
          .filter(isTag)
          .filter((piece) => !/\d/.test(visibleText(piece))),
        describeKind,
      ).values(),
    ]
      .filter(areCodes)
      .flat(),
  )
  const pieces = new Set(prices.filter((own) => !own.some((piece) => codes.has(piece))).flat())
  const holders = new Set([...pieces].map(({ parent }) => parent))
  const isPiece = (element: Element): boolean => pieces.has(element)
  const isAmount = (element: Element): boolean =>
    isPiece(element) ||
    (!holders.has(element.parent) &&
      !hasMoreTextThan(element, MAX_PIECE_LENGTH) &&
      PRICE.test(maskCurrencies(visibleText(element))))
  return [...groupBy(all, describeKind).values()]
    .filter((kind) => kind.some(isPiece))
    .flatMap((kind) =>
      kind.filter(kind[0]?.attribs.class && fractionWhere(kind, isAmount) >= MOST ? isAmount : isPiece),
    )
}
