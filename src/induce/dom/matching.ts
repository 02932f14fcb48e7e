import { NODE_MATCH } from '../weights.ts'
import { type Shape, TEXT } from './shape.ts'

/** What two nodes of one tag add to a matching: less where their classes or labels disagree. */
function nodeMatchScore(a: Shape, b: Shape): number {
  if (a.signature === b.signature) return 1
  if (!a.signature || !b.signature) return NODE_MATCH.oneUnnamed
  if (a.tag === TEXT) return NODE_MATCH.otherLabel
  const names = a.signature.split(' ')
  return b.signature.split(' ').some((name) => names.includes(name))
    ? NODE_MATCH.sharedClass
    : NODE_MATCH.otherClasses
}

/** The table of best totals for pairing the first i of one sequence, in order, with the first j of another. */
function alignmentTable<A, B>(left: A[], right: B[], score: (a: A, b: B) => number): Float64Array {
  const width = right.length + 1
  const totals = new Float64Array((left.length + 1) * width)
  for (let i = 0; i < left.length; i++) {
    for (let j = 0; j < right.length; j++) {
      const at = i * width + j
      const paired = (totals[at] as number) + score(left[i] as A, right[j] as B)
      totals[at + width + 1] = Math.max(paired, totals[at + 1] as number, totals[at + width] as number)
    }
  }
  return totals
}

/** For each item on the right, the index of its partner on the left, or -1. Ties go to the earlier items. */
export function alignSequences<A, B>(left: A[], right: B[], score: (a: A, b: B) => number): number[] {
  const totals = alignmentTable(left, right, score)
  const width = right.length + 1
  const partners = right.map(() => -1)
  for (let i = left.length, j = right.length; i > 0 && j > 0; ) {
    const total = totals[i * width + j]
    if (total === totals[(i - 1) * width + j]) i--
    else if (total === totals[i * width + j - 1]) j--
    else partners[--j] = --i
  }
  return partners
}

/** Simple tree matching (Yang, 1991): how many nodes can be paired without crossing levels or order. */
export function matchSize(a: Shape, b: Shape): number {
  if (a === b) return a.size
  if (a.tag !== b.tag) return 0
  if (a.size === 1 || b.size === 1) return nodeMatchScore(a, b)
  if (a.id < b.id) return matchSize(b, a)
  a.matched ??= new Map()
  let size = a.matched.get(b.id)
  if (size === undefined) {
    size = nodeMatchScore(a, b) + (alignmentTable(a.children, b.children, matchSize).at(-1) as number)
    a.matched.set(b.id, size)
  }
  return size
}

/** From 0 to 1. */
export function similarity(a: Shape, b: Shape): number {
  if (a.size > b.size * NODE_MATCH.maxSizeRatio || b.size > a.size * NODE_MATCH.maxSizeRatio) return 0
  return (2 * matchSize(a, b)) / (a.size + b.size)
}
