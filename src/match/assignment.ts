/** Two slots, and the log odds that they are one thing, were there no other candidates. */
export interface ScoredPair {
  a: number
  b: number
  score: number
}

const ROUNDS = 4
/** Keeps sums of odds exact enough to subtract from. */
const MAX_SCORE = 28

/** A person's decision overrules the score. */
export function applyDecision(same: boolean | undefined, score: number): number {
  if (same === undefined) return score
  return same ? Number.POSITIVE_INFINITY : Number.NEGATIVE_INFINITY
}

/**
 * The probability of each pair, given that a record is the same as at most one record of each other source. A
 * rival lowers it, unless that rival has a better partner. This is belief propagation for bipartite matching.
 */
export function estimateProbabilities(pairs: ScoredPair[], sources: Int32Array): Float64Array {
  // A node is one record's choice among the records of one other source. Ends 2i and 2i + 1 are those of pair i.
  const nodeIds = new Map<number, number>()
  const nodes = new Int32Array(pairs.length * 2).map((_, end) => {
    const { a, b } = pairs[end >> 1]!
    const key = end & 1 ? sources[a]! * sources.length + b : sources[b]! * sources.length + a
    if (!nodeIds.has(key)) nodeIds.set(key, nodeIds.size)
    return nodeIds.get(key) as number
  })
  const odds = new Float64Array(pairs.length).map((_, index) =>
    Math.exp(Math.min(pairs[index]!.score, MAX_SCORE)),
  )
  // How free each end's record is to take this pair.
  let freedom = new Float64Array(nodes.length).fill(1)
  for (let round = 0; round < ROUNDS; round++) {
    const before = freedom
    const totals = new Float64Array(nodeIds.size)
    for (let end = 0; end < nodes.length; end++) totals[nodes[end]!]! += odds[end >> 1]! * before[end ^ 1]!
    freedom = before.map(
      (_, end) => 1 / (1 + Math.max(0, totals[nodes[end]!]! - odds[end >> 1]! * before[end ^ 1]!)),
    )
  }
  const totals = new Float64Array(nodeIds.size)
  for (let end = 0; end < nodes.length; end++) totals[nodes[end]!]! += odds[end >> 1]! * freedom[end ^ 1]!
  // The lower of the two ends' beliefs, so that no record's probabilities add up to more than 1.
  return odds.map((own, index) => {
    const [left, right] = [2 * index, 2 * index + 1]
    return (
      own *
      Math.min(freedom[right]! / (1 + totals[nodes[left]!]!), freedom[left]! / (1 + totals[nodes[right]!]!))
    )
  })
}
