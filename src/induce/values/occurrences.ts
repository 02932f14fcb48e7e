import { type AnyNode, type Element, isTag, type ParentNode } from 'domhandler'
import { visibleText } from '../../document/text.ts'
import { findImageUrl } from '../../extract/image/url.ts'
import type { Scope } from '../../extract/records/scope.ts'
import { fieldTypes } from '../../types/registry.ts'
import { commonParent } from '../dom/ancestors.ts'
import { getTextIndex, type IndexedText, type TextIndex, textPositionAt } from '../dom/text-index.ts'
import { EXACTNESS } from '../weights.ts'
import { NO_DATA_ATTRIBUTE } from '../words.ts'
import type { ExpectedValue } from './expected.ts'
import { findAmong, liesWithin } from './named-elements.ts'

/** A place in a tree where a value stands. */
export interface Occurrence {
  /** The text in which the value begins, or the element that has it in an attribute. */
  node: AnyNode
  /** The lowest node that holds all of it. */
  holder: ParentNode
  /** Index of `node` among the index's text nodes; -1 for an attribute. */
  textPosition: number
  attr?: string
  /** The value is the element's picture, in whichever attribute a lazy loader keeps it. */
  isImage?: boolean
  /** How many characters of those texts are not the value's. */
  excess: number
}

const MAX_OCCURRENCES = 400
/** A typed value that markup splits, such as a price with raised cents, lies in a small element. */
const MAX_SPLIT_LENGTH = 60

function textOccurrence(textIndex: TextIndex, first: number, last: number, length: number): Occurrence {
  const [from, to] = [textIndex.textNodes[first] as IndexedText, textIndex.textNodes[last] as IndexedText]
  const end = textIndex.textNodes[last + 1]?.start ?? textIndex.normalizedText.length
  const excess = Math.max(0, end - from.start - length)
  return { node: from.node, holder: commonParent(from.node, to.node), textPosition: first, excess }
}

function findLiteral(textIndex: TextIndex, expected: ExpectedValue, needle: string): Occurrence[] {
  const { normalizedText, textNodes } = textIndex
  const occurrences: Occurrence[] = []
  for (let at = normalizedText.indexOf(needle); at >= 0 && occurrences.length < MAX_OCCURRENCES; ) {
    const [first, last] = [textPositionAt(textIndex, at), textPositionAt(textIndex, at + needle.length - 1)]
    const texts = textNodes.slice(first, last + 1).map(({ text }) => text)
    const isWords = expected.findIn(texts.join(' ')).length > 0
    if (isWords) occurrences.push(textOccurrence(textIndex, first, last, needle.length))
    at = normalizedText.indexOf(needle, first === last ? (textNodes[first + 1]?.start ?? Infinity) : at + 1)
  }
  return occurrences
}

function findSplit(
  textIndex: TextIndex,
  first: number,
  expected: ExpectedValue,
  tried: Set<ParentNode>,
): Occurrence[] {
  const [from, to] = [textIndex.textNodes[first] as IndexedText, textIndex.textNodes[first + 1]]
  if (
    !to ||
    !/\d/.test(from.text) ||
    expected.findIn(to.text).length > 0 ||
    from.text.length + to.text.length > MAX_SPLIT_LENGTH
  )
    return []
  const holder = commonParent(from.node, to.node)
  if (tried.has(holder) || holder.children.length > 8) return []
  tried.add(holder)
  const far = textIndex.textNodes[first + 8]
  if (far && commonParent(from.node, far.node) === holder) return []
  const text = visibleText(holder, { numeric: typeof expected.given === 'number' })
  const isThere = text.length <= MAX_SPLIT_LENGTH && expected.findIn(text).length > 0
  return isThere ? [{ node: from.node, holder, textPosition: first, excess: 0 }] : []
}

function findTyped(textIndex: TextIndex, expected: ExpectedValue): Occurrence[] {
  const tried = new Set<ParentNode>()
  return textIndex.textNodes.flatMap(({ text }, index) => {
    const [range] = expected.findIn(text)
    return range
      ? textOccurrence(textIndex, index, index, range[1] - range[0])
      : findSplit(textIndex, index, expected, tried)
  })
}

function findInAttributes(element: Element, expected: ExpectedValue): Occurrence[] {
  const isImage = element.name === 'img' && expectsUrl(expected) && expected.is(findImageUrl(element) ?? '')
  if (isImage) return [{ node: element, holder: element, textPosition: -1, attr: 'src', isImage, excess: 0 }]
  const occurrences: Occurrence[] = []
  for (const attr in element.attribs) {
    const value = element.attribs[attr] as string
    if (value.length < (expected.needle?.length ?? 1) || NO_DATA_ATTRIBUTE.test(attr)) continue
    // A long attribute holds almost any small number by chance.
    const isPlain = expected.needle || expectsUrl(expected) || value.length < MAX_SPLIT_LENGTH
    const [range] = isPlain ? expected.findIn(value) : []
    const excess = range ? value.length - range[1] + range[0] : 0
    if (range) occurrences.push({ node: element, holder: element, textPosition: -1, attr, excess })
  }
  return occurrences
}

const found = new WeakMap<ExpectedValue, Map<TextIndex, Occurrence[]>>()

/** Where a value stands in a page or a record: its texts first, then its attributes. */
export function findOccurrences(scope: Scope, expected: ExpectedValue): Occurrence[] {
  const textIndex = getTextIndex(scope)
  const known = found.get(expected) ?? new Map<TextIndex, Occurrence[]>()
  found.set(expected, known)
  let occurrences = known.get(textIndex)
  if (!occurrences) {
    occurrences = expected.needle
      ? findLiteral(textIndex, expected, expected.needle)
      : findTyped(textIndex, expected)
    for (const element of textIndex.elements) occurrences.push(...findInAttributes(element, expected))
    const { within } = expected
    // The text that was clicked may lie inside the link that has the value.
    const isNamed = ({ holder, attr }: Occurrence, elements: Element[]): boolean =>
      liesWithin(holder, elements, scope) || (attr !== undefined && findAmong([holder], elements).size > 0)
    if (within) occurrences = occurrences.filter((occurrence) => isNamed(occurrence, within))
    known.set(textIndex, occurrences)
  }
  return occurrences
}

/** Also in the cells of a table's record that lie outside its row: those that span rows, or all of a column's. */
export function findRecordOccurrences(scope: Scope, expected: ExpectedValue): Occurrence[] {
  const { open, row, node: own } = scope
  if (!row) return findOccurrences(scope, expected)
  const isRow = own !== undefined && isTag(own) && own.name === 'tr'
  const others = [...new Set(row.cells)].flatMap((node) =>
    node && node.parent !== own ? findOccurrences({ open, node }, expected) : [],
  )
  return [
    ...(isRow ? findOccurrences(scope, expected) : []),
    ...others.map((occurrence) => ({ ...occurrence, textPosition: -1 })),
  ]
}

function expectsUrl({ spellings }: ExpectedValue): boolean {
  return spellings?.[0] !== undefined && fieldTypes[spellings[0].type].isUrl
}

/** From 0 to 1: a whole text is the plainest place for a value, and a part of an attribute the least plain. */
export function exactness({ attr, excess }: Occurrence): number {
  return excess === 0
    ? attr
      ? EXACTNESS.attribute
      : 1
    : attr
      ? EXACTNESS.partOfAttribute
      : EXACTNESS.partOfText
}
