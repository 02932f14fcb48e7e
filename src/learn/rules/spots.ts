import { type AnyNode, type Element, isTag, type ParentNode } from 'domhandler'
import { findImageUrl } from '../../extract/image/url.ts'
import type { Scope } from '../../extract/records/scope.ts'
import { textOf } from '../../extract/text.ts'
import type { Wanted } from '../values/wanted.ts'
import { type Piece, pieceAt, type Survey, surveyOf } from './survey.ts'
import { commonParent } from './tree.ts'

/** A place in a tree where a value stands. */
export interface Spot {
  /** The text in which the value begins, or the element that has it in an attribute. */
  node: AnyNode
  /** The lowest node that holds all of it. */
  holder: ParentNode
  /** Index of `node` among the survey's pieces; -1 for an attribute. */
  piece: number
  attr?: string
  /** The value is the element's picture, in whichever attribute a lazy loader keeps it. */
  isImage?: boolean
  /** How many characters of those texts are not the value's. */
  excess: number
}

const MOST_SPOTS = 400
/** A typed value that markup splits, such as a price with raised cents, lies in a small element. */
const LONGEST_SPLIT = 60
const NO_DATA =
  /^(?:style|id|on\w+|width|height|size|(?:col|row)span|cell\w+|border|tabindex|d|viewbox|points)$/i

function textSpot(survey: Survey, first: number, last: number, length: number): Spot {
  const [from, to] = [survey.pieces[first] as Piece, survey.pieces[last] as Piece]
  const end = survey.pieces[last + 1]?.start ?? survey.squeezed.length
  const excess = Math.max(0, end - from.start - length)
  return { node: from.node, holder: commonParent(from.node, to.node), piece: first, excess }
}

function literalSpots(survey: Survey, wanted: Wanted, needle: string): Spot[] {
  const { squeezed, pieces } = survey
  const spots: Spot[] = []
  for (let at = squeezed.indexOf(needle); at >= 0 && spots.length < MOST_SPOTS; ) {
    const [first, last] = [pieceAt(survey, at), pieceAt(survey, at + needle.length - 1)]
    const texts = pieces.slice(first, last + 1).map(({ text }) => text)
    const isWords = wanted.findIn(texts.join(' ')).length > 0
    if (isWords) spots.push(textSpot(survey, first, last, needle.length))
    at = squeezed.indexOf(needle, first === last ? (pieces[first + 1]?.start ?? Infinity) : at + 1)
  }
  return spots
}

function splitSpot(survey: Survey, first: number, wanted: Wanted, tried: Set<ParentNode>): Spot[] {
  const [from, to] = [survey.pieces[first] as Piece, survey.pieces[first + 1]]
  if (
    !to ||
    !/\d/.test(from.text) ||
    wanted.findIn(to.text).length > 0 ||
    from.text.length + to.text.length > LONGEST_SPLIT
  )
    return []
  const holder = commonParent(from.node, to.node)
  if (tried.has(holder) || holder.children.length > 8) return []
  tried.add(holder)
  const far = survey.pieces[first + 8]
  if (far && commonParent(from.node, far.node) === holder) return []
  const text = textOf(holder, { numeric: typeof wanted.given === 'number' })
  const isThere = text.length <= LONGEST_SPLIT && wanted.findIn(text).length > 0
  return isThere ? [{ node: from.node, holder, piece: first, excess: 0 }] : []
}

function typedSpots(survey: Survey, wanted: Wanted): Spot[] {
  const tried = new Set<ParentNode>()
  return survey.pieces.flatMap(({ text }, index) => {
    const [range] = wanted.findIn(text)
    return range
      ? textSpot(survey, index, index, range[1] - range[0])
      : splitSpot(survey, index, wanted, tried)
  })
}

function attributeSpots(element: Element, wanted: Wanted): Spot[] {
  const isImage =
    element.name === 'img' && wanted.spellings?.[0]?.type === 'url' && wanted.is(findImageUrl(element) ?? '')
  if (isImage) return [{ node: element, holder: element, piece: -1, attr: 'src', isImage, excess: 0 }]
  const spots: Spot[] = []
  for (const attr in element.attribs) {
    const value = element.attribs[attr] as string
    if (value.length < (wanted.needle?.length ?? 1) || NO_DATA.test(attr)) continue
    // A long attribute holds almost any small number by chance.
    const isPlain = wanted.needle || wanted.spellings?.[0]?.type === 'url' || value.length < LONGEST_SPLIT
    const [range] = isPlain ? wanted.findIn(value) : []
    const excess = range ? value.length - range[1] + range[0] : 0
    if (range) spots.push({ node: element, holder: element, piece: -1, attr, excess })
  }
  return spots
}

const found = new WeakMap<Wanted, Map<Survey, Spot[]>>()

/** Where a value stands in a page or a record: its texts first, then its attributes. */
export function spotsOf(scope: Scope, wanted: Wanted): Spot[] {
  const survey = surveyOf(scope)
  const known = found.get(wanted) ?? new Map<Survey, Spot[]>()
  found.set(wanted, known)
  let spots = known.get(survey)
  if (!spots) {
    spots = wanted.needle ? literalSpots(survey, wanted, wanted.needle) : typedSpots(survey, wanted)
    for (const element of survey.elements) spots.push(...attributeSpots(element, wanted))
    known.set(survey, spots)
  }
  return spots
}

/** Also in the cells of a table's record that lie outside its row: those that span rows, or all of a column's. */
export function spotsIn(scope: Scope, wanted: Wanted): Spot[] {
  const { open, row, node: own } = scope
  if (!row) return spotsOf(scope, wanted)
  const isRow = own !== undefined && isTag(own) && own.name === 'tr'
  const others = [...new Set(row.cells)].flatMap((node) =>
    node && node.parent !== own ? spotsOf({ open, node }, wanted) : [],
  )
  return [...(isRow ? spotsOf(scope, wanted) : []), ...others.map((spot) => ({ ...spot, piece: -1 }))]
}
