import type { Feature, FeatureColumns, Lexicon } from './features.ts'
import { unpack } from './packed.ts'
import type { Weights } from './schema.ts'

/** Weights by the lexicon's ids, for the features that have any. */
export interface WeightTable {
  features: Feature[]
  byId: Float32Array
}

export function loadWeights(weights: Weights, lexicon: Lexicon): WeightTable {
  const entries = weights.flatMap(({ feature, values }) =>
    unpack(values).map(([value, weight]) => ({ id: lexicon.add(feature, value), weight })),
  )
  const byId = new Float32Array(lexicon.size)
  for (const { id, weight } of entries) byId[id] = weight
  return { features: weights.map(({ feature }) => feature), byId }
}

/** Adds to each token's score the weights of the token `at` places on. */
export function addWeights(scores: Float64Array, table: WeightTable, columns: FeatureColumns, at = 0): void {
  const { features, byId } = table
  const end = Math.min(scores.length, scores.length - at)
  for (const feature of features) {
    const column = columns[feature]
    for (let position = Math.max(0, -at); position < end; position++) {
      scores[position] = (scores[position] as number) + (byId[column[position + at] as number] ?? 0)
    }
  }
}
