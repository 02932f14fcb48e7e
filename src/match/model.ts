import type { Comparator } from './compare.ts'

export interface Model {
  weights: number[]
  /** Where most records have a match, a record's best candidate is likelier to be it, by these log odds. */
  bonus: number
}

/** What one field adds to a pair's log odds. */
export function weighField(
  { weights }: Model,
  { offsets }: Comparator,
  features: Float32Array,
  field: number,
): number {
  let sum = 0
  for (let at = offsets[field]!; at < offsets[field + 1]!; at++) sum += weights[at]! * features[at]!
  return sum
}

/** A pair's log odds. The bonus makes up for a lack of evidence, and not for a field that sets the two apart. */
export function scoreFeatures(model: Model, comparator: Comparator, features: Float32Array): number {
  let [score, bonus] = [model.weights[0]!, model.bonus]
  for (let field = 0; field < comparator.fields.length; field++) {
    const { role } = comparator.fields[field]!
    const weight = weighField(model, comparator, features, field)
    score += weight
    if (weight < 0 && role !== 'name' && role !== 'prose' && role !== 'number') bonus += weight
  }
  return score + Math.max(0, bonus)
}
