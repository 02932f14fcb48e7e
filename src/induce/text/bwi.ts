import type { BwiModel, Detector } from '../../extract/text-model/schema.ts'
import { type Boundary, findBoundaries, generalize } from './boundary.ts'
import { lengthHistogram, quasiRandom, type TextTrainingSet } from './examples.ts'
import { type RuleSearch, serializeTests, totalWeight } from './rule-search.ts'
import { rounded, rulesWithin } from './serialize.ts'
import { buildTokenIndex, type TokenIndex } from './token-index.ts'

const ROUNDS = 150
/** How many first tests each round follows up. */
const FIRST_TESTS = 2
/** Keeps a detector that makes no mistake from an endless weight. */
const SMOOTHING = 0.4
const MAX_BOUNDARY_BYTES = 40_000

/** Draws a boundary by its weight, so that the search starts from those still missed. */
function drawSeed(positions: Int32Array, weights: Float64Array, round: number): number {
  let remaining = quasiRandom(round) * totalWeight(positions, weights)
  for (const at of positions) {
    remaining -= weights[at] as number
    if (remaining < 0) return at
  }
  return positions[0] as number
}

/** Confidence-rated boosting: each round learns a detector, then shifts weight to the cases still wrong. */
function boost(tokenIndex: TokenIndex, boundary: Boundary): Detector[] {
  const { positions } = boundary
  const weights = new Float64Array(tokenIndex.length).fill(1)
  const quality = (right: number, wrong: number): number => Math.sqrt(right) - Math.sqrt(wrong)
  const search: RuleSearch = { tokenIndex, weights, quality }
  const detectors = new Map<string, Detector>()
  for (let round = 1; round <= ROUNDS; round++) {
    const seed = drawSeed(positions, weights, round)
    const [best] = generalize(search, boundary, { seed, positives: positions, count: FIRST_TESTS }).sort(
      (a, b) => quality(b.right, b.wrong) - quality(a.right, a.wrong),
    )
    if (!best || best.right <= best.wrong) continue
    const weight = Math.log((best.right + SMOOTHING) / (best.wrong + SMOOTHING)) / 2
    for (const at of best.positives) weights[at] = (weights[at] as number) * Math.exp(-weight)
    for (const at of best.negatives) weights[at] = (weights[at] as number) * Math.exp(weight)
    const pattern = serializeTests(tokenIndex, best.tests)
    const key = JSON.stringify(pattern)
    detectors.set(key, { pattern, weight: rounded(weight + (detectors.get(key)?.weight ?? 0)) })
  }
  return rulesWithin(
    MAX_BOUNDARY_BYTES,
    [...detectors.values()].sort((a, b) => b.weight - a.weight),
  )
}

/** Boosted wrapper induction (Freitag and Kushmerick). A test of anything but the word is a wildcard. */
export function trainBwi(training: TextTrainingSet): BwiModel {
  const tokenIndex = buildTokenIndex(training)
  return {
    method: 'bwi',
    start: boost(tokenIndex, findBoundaries(tokenIndex, 'first')),
    end: boost(tokenIndex, findBoundaries(tokenIndex, 'last')),
    lengths: lengthHistogram(training.examples),
  }
}
