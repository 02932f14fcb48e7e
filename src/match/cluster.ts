// Decides which of the scored pairs are linked, and so which records are one entity.
import { applyDecision, estimateProbabilities, type ScoredPair } from './assignment.ts'

/** A wrong link is worse than a missed one, so a little more than even odds is not enough. */
const MIN_LINK_PROBABILITY = 0.6
const MIN_UNSURE_PROBABILITY = 0.1
/** Two records that score less are not one thing, whatever lies between them. */
export const MIN_SCORE = -2.5

/** `rejected` pairs are kept, as they may win when a rival goes. */
export type PairStatus = 'linked' | 'unsure' | 'rejected'

/** Why a pair is unsure: its own evidence, another candidate, or the other records of the two entities. */
export type Doubt = 'weak' | 'rival' | 'conflict'

export interface Pair extends ScoredPair {
  probability: number
  status: PairStatus
  doubt: Doubt | null
}

export interface ClusterContext {
  sources: Int32Array
  score(a: number, b: number): number
  /** A person's decision on two records. */
  findDecision(a: number, b: number): boolean | undefined
}

/** Every record of one group must fit every record of the other, so a chain of weak links joins nothing. */
function canMerge(pair: Pair, left: number[], right: number[], context: ClusterContext): boolean {
  const { sources, score, findDecision } = context
  const across = left.flatMap((a) => right.map((b) => [a, b] as const))
  if (across.some(([a, b]) => sources[a] === sources[b] || findDecision(a, b) === false)) return false
  if (across.length === 1 || findDecision(pair.a, pair.b)) return true
  const scores = across.filter(([a, b]) => !findDecision(a, b)).map(([a, b]) => score(a, b))
  return Math.min(...scores) >= MIN_SCORE && scores.filter((each) => each > 0).length * 2 > scores.length
}

/** Sets the probability, status and doubt of each pair. `pairs` must hold all the rivals of each. */
export function resolvePairs(pairs: Pair[], context: ClusterContext): void {
  const decided = pairs.map(({ a, b, score }) => ({
    a,
    b,
    score: applyDecision(context.findDecision(a, b), score),
  }))
  const probabilities = estimateProbabilities(decided, context.sources)
  for (const [index, pair] of pairs.entries()) {
    const { score } = decided[index]!
    pair.probability = score === Infinity ? 1 : probabilities[index]!
  }
  const order = [...pairs.keys()].sort((i, j) => decided[j]!.score - decided[i]!.score || 0)
  const groups = new Map<number, number[]>()
  const groupOf = (slot: number): number[] => groups.get(slot) ?? [slot]
  for (const index of order) {
    const pair = pairs[index]!
    const [left, right] = [groupOf(pair.a), groupOf(pair.b)]
    if (left === right || pair.probability < MIN_LINK_PROBABILITY || !canMerge(pair, left, right, context))
      continue
    const merged = [...left, ...right]
    for (const slot of merged) groups.set(slot, merged)
  }
  for (const pair of pairs) {
    const { a, b, probability, score } = pair
    const isLinked = groupOf(a) === groupOf(b)
    pair.status = isLinked ? 'linked' : probability >= MIN_UNSURE_PROBABILITY ? 'unsure' : 'rejected'
    if (pair.status !== 'unsure') pair.doubt = null
    else if (probability >= MIN_LINK_PROBABILITY) pair.doubt = 'conflict'
    else pair.doubt = score > Math.log(MIN_LINK_PROBABILITY / (1 - MIN_LINK_PROBABILITY)) ? 'rival' : 'weak'
  }
}
