import type { Comparator } from './compare.ts'

/** The most that a pair with a contradiction scores. It is enough to be shown to a person. */
const MAX_CONTRADICTED_SCORE = -1

export interface Model {
  weights: number[]
  /** Where most records have a match, a record's best candidate is likelier to be it, by these log odds. Where few have, it is negative. */
  bonus: number
  /** The fields whose contradictions people have overruled. */
  overruled: number[]
}

/**
 * A pair's log odds. `byField` is given what each field adds to them.
 *
 * The bonus makes up for a lack of evidence, and not for a field that sets the two apart. And no amount of agreement
 * makes up for a contradiction, as the variants of one thing agree in everything else.
 */
export function scoreFeatures(
  model: Model,
  comparator: Comparator,
  features: Float32Array,
  byField: number[] = [],
): number {
  const { fields, offsets } = comparator
  const { weights, overruled } = model
  let { bonus } = model
  let score = weights[0]!
  let contradicted: number | undefined
  for (let field = 0; field < fields.length; field++) {
    const { role } = fields[field]!
    let weight = 0
    for (let at = offsets[field]!; at < offsets[field + 1]!; at++) weight += weights[at]! * features[at]!
    byField[field] = weight
    score += weight
    if (weight < 0 && role !== 'name' && role !== 'prose' && role !== 'number') bonus += weight
    if (comparator.hasContradiction(features, field) && !overruled.includes(field)) contradicted = field
  }
  score += Math.min(0, model.bonus)
  if (contradicted === undefined) return score + Math.max(0, bonus)
  const excess = Math.max(0, score - MAX_CONTRADICTED_SCORE)
  byField[contradicted]! -= excess
  return score - excess
}
