import type { BwiModel, Detector } from '../../extract/text-model/shapes.ts'
import { type Boundary, boundaryOf, generalize } from './boundary.ts'
import { type Lesson, lengthSharesOf, scatter } from './examples.ts'
import { rounded, rulesWithin } from './saving.ts'
import { patternOf, type Search, weightOf } from './search.ts'
import { type Sheet, sheetOf } from './sheet.ts'

const ROUNDS = 150
/** How many first tests each round follows up. */
const OPENINGS = 2
/** Keeps a detector that makes no mistake from an endless weight. */
const SMOOTHING = 0.4
const MAX_BOUNDARY_BYTES = 40_000

/** Draws a boundary by its weight, so that the search starts from those still missed. */
function drawSeed(positions: Int32Array, weights: Float64Array, round: number): number {
  let remaining = scatter(round) * weightOf(positions, weights)
  for (const at of positions) {
    remaining -= weights[at] as number
    if (remaining < 0) return at
  }
  return positions[0] as number
}

/** Confidence-rated boosting: each round learns a detector, then shifts weight to the cases still wrong. */
function boost(sheet: Sheet, boundary: Boundary): Detector[] {
  const { positions } = boundary
  const weights = new Float64Array(sheet.length).fill(1)
  const quality = (right: number, wrong: number): number => Math.sqrt(right) - Math.sqrt(wrong)
  const search: Search = { sheet, weights, quality }
  const detectors = new Map<string, Detector>()
  for (let round = 1; round <= ROUNDS; round++) {
    const seed = drawSeed(positions, weights, round)
    const [best] = generalize(search, boundary, { seed, positives: positions, count: OPENINGS }).sort(
      (a, b) => quality(b.right, b.wrong) - quality(a.right, a.wrong),
    )
    if (!best || best.right <= best.wrong) continue
    const weight = Math.log((best.right + SMOOTHING) / (best.wrong + SMOOTHING)) / 2
    for (const at of best.positives) weights[at] = (weights[at] as number) * Math.exp(-weight)
    for (const at of best.negatives) weights[at] = (weights[at] as number) * Math.exp(weight)
    const pattern = patternOf(sheet, best.tests)
    const key = JSON.stringify(pattern)
    detectors.set(key, { pattern, weight: rounded(weight + (detectors.get(key)?.weight ?? 0)) })
  }
  return rulesWithin(
    MAX_BOUNDARY_BYTES,
    [...detectors.values()].sort((a, b) => b.weight - a.weight),
  )
}

/** Boosted wrapper induction (Freitag and Kushmerick). A test of anything but the word is a wildcard. */
export function trainBwi(lesson: Lesson): BwiModel {
  const sheet = sheetOf(lesson)
  return {
    method: 'bwi',
    start: boost(sheet, boundaryOf(sheet, 'first')),
    end: boost(sheet, boundaryOf(sheet, 'last')),
    lengths: lengthSharesOf(lesson.examples),
  }
}
