import { isBlock } from '../../document/display.ts'
import { median, sampleEvenly, shareOf } from '../collections.ts'
import { similarity } from '../tree/matching.ts'
import type { Part } from '../tree/outline.ts'
import type { Shape, Shapes } from '../tree/shape.ts'

/** A generalised node: the siblings that may be one record. */
export interface Span {
  /** The element that a template's `each` selects. */
  head: Part
  parts: Part[]
  shape: Shape
  letters: number
  linkLetters: number
  runs: number
  links: number
}

/** A way to cut some siblings into records. */
export interface Cut {
  spans: Span[]
  /** The records lie in the columns of this many rows. */
  stack?: number
}

const SAMPLE = 40

export function spanOf(head: Part, parts: Part[], shapes: Shapes): Span {
  const shown = parts.length === 1 ? parts : parts.filter(({ hidden }) => hidden === head.hidden)
  const inner = shown.map(({ shape }) => shape)
  const shape = shapes.of('', '', inner)
  const span = { head, parts, shape, letters: 0, linkLetters: 0, runs: 0, links: 0 }
  for (const part of shown) {
    span.letters += part.letters
    span.linkLetters += part.linkLetters
    span.runs += part.runs
    span.links += part.links
  }
  return span
}

export const isInline = ({ element }: Part): boolean => !element || !isBlock(element)

/** Where the line of an inline head begins, unless that is the line of the head before it. */
function lineStart(head: Part, previous: Part | undefined): number {
  const siblings = (head.parent as Part).children
  let start = head.index
  while (isInline(head) && start > 0 && isInline(siblings[start - 1] as Part)) {
    if (siblings[--start] === previous) return head.index
  }
  return start
}

function startsOf(heads: Part[]): number[] {
  const lineStarts = heads.map((head, at) => lineStart(head, heads[at - 1]))
  const isLed = (at: number): boolean => {
    const { parent, index } = heads[at] as Part
    return (parent as Part).children.slice(lineStarts[at], index).some(({ letters }) => letters > 0)
  }
  return shareOf([...heads.keys()], isLed) > 0.5 ? lineStarts : heads.map(({ index }) => index)
}

/** Whether a span has swallowed the next record, which only lacks something that its head has. */
function takesItsLike({ head, parts }: Span, isRegular: boolean): boolean {
  const { tag, marks } = head.shape
  if (isInline(head) || (isRegular && marks === '' && tag !== 'li')) return false
  return parts.some(
    ({ shape }, at) =>
      parts[at] !== head &&
      shape.tag === tag &&
      shape.marks === marks &&
      head.runs > 1 &&
      similarity(shape, head.shape) > 0.7,
  )
}

/** Bare lines, each of which ends at one of the breaks. */
function cutBefore(breaks: Part[], shapes: Shapes): Cut {
  const spans = breaks.map((head, at) => {
    const siblings = (head.parent as Part).children
    let start = head.index
    while (start > 0 && isInline(siblings[start - 1] as Part) && siblings[start - 1] !== breaks[at - 1])
      start--
    return spanOf(head, siblings.slice(start, head.index + 1), shapes)
  })
  return { spans }
}

/** Cuts siblings at the given heads: into the heads alone, or into each head and all up to the next. */
export function cutsAt(heads: Part[], shapes: Shapes): Cut[] {
  const starts = startsOf(heads)
  const lengths = heads.map((head, at) =>
    heads[at + 1]?.parent === head.parent ? (starts[at + 1] as number) - (starts[at] as number) : undefined,
  )
  const usual = median(lengths.filter((length) => length !== undefined))
  const alone = (): Cut => ({ spans: heads.map((head) => spanOf(head, [head], shapes)) })
  if (usual <= 1 && shareOf(lengths, (length = 1) => length > 1) < 0.2) return [alone()]

  const spans = heads.map((head, at) => {
    const start = starts[at] as number
    // What follows the last record, or interrupts the list, is no part of a record.
    const length = lengths[at] ?? Infinity
    const end = Math.max(start + (length > usual * 2 + 2 ? usual : length), head.index + 1)
    return spanOf(head, (head.parent as Part).children.slice(start, end), shapes)
  })
  const extended = shareOf(spans, ({ head, letters }) => letters > head.letters)
  if (
    extended < 0.2 ||
    shareOf(sampleEvenly(spans, SAMPLE), (span) => takesItsLike(span, extended > 0.8)) > 0.15
  )
    return [alone()]
  if (heads[0]?.shape.tag === 'br') return [{ spans }, cutBefore(heads, shapes)]
  return extended > 0.8 ? [{ spans }] : [alone(), { spans }]
}
