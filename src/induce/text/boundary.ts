import {
  type CandidateTest,
  createDraft,
  type DraftRule,
  informationGain,
  passing,
  type RuleSearch,
  specialize,
  testFrequency,
  totalWeight,
} from './rule-search.ts'
import { RULE_FEATURES, type TokenIndex } from './token-index.ts'

/** The tokens at which a field's values start, or those at which they end. */
export interface Boundary {
  side: 'first' | 'last'
  positions: Int32Array
  /** 1 at each of those positions. */
  marks: Uint8Array
}

/** How many tokens a rule sees on each side of a boundary. */
const WINDOW = 4

export function findBoundaries(tokenIndex: TokenIndex, side: Boundary['side']): Boundary {
  const positions = Int32Array.from(tokenIndex.spans, (span) => span[side])
  const marks = new Uint8Array(tokenIndex.length)
  for (const at of positions) marks[at] = 1
  return { side, positions, marks }
}

/** The most specific rule for one example: all that is true of the tokens around its boundary. */
export function windowAt(tokenIndex: TokenIndex, { side }: Boundary, seed: number): CandidateTest[] {
  const from = side === 'first' ? -WINDOW : 1 - WINDOW
  const options: CandidateTest[] = []
  for (let at = from; at < from + 2 * WINDOW; at++) {
    for (const feature of RULE_FEATURES) {
      const id = tokenIndex.columns[feature][seed + at]
      if (id && (feature !== 'lineHead' || at === 0))
        options.push({ at, feature, ids: [id], anchors: undefined })
    }
  }
  return options
}

/** The tokens that pass a test and are no boundary. */
function findNegatives(tokenIndex: TokenIndex, { marks }: Boundary, { at, ids }: CandidateTest): Int32Array {
  const negatives = tokenIndex.positionsOf(ids[0] as number).slice()
  const words = tokenIndex.columns.word
  let count = 0
  for (let index = 0; index < negatives.length; index++) {
    const anchor = (negatives[index] as number) - at
    if (!marks[anchor] && words[anchor]) negatives[count++] = anchor
  }
  return negatives.subarray(0, count)
}

/** Generalisations of the window around `seed`, each grown from one of its most telling tests. */
export function generalize(
  search: RuleSearch,
  boundary: Boundary,
  { seed, positives, count }: { seed: number; positives: Int32Array; count: number },
): DraftRule[] {
  const { tokenIndex, weights } = search
  const options = windowAt(tokenIndex, boundary, seed)
  const everything = { right: totalWeight(positives, weights), wrong: tokenIndex.length }
  return options
    .map((option) => {
      const kept = passing(tokenIndex, positives, option)
      return {
        option,
        kept,
        gain: informationGain(everything, totalWeight(kept, weights), testFrequency(tokenIndex, option)),
      }
    })
    .sort((a, b) => b.gain - a.gain)
    .slice(0, count)
    .map(({ option, kept }) => {
      const negatives = findNegatives(tokenIndex, boundary, option)
      return specialize(search, createDraft(search, [option], kept, negatives), options)
    })
}
