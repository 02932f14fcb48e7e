export interface Example {
  features: Float32Array
  /** The probability that it is a match. */
  label: number
  weight: number
}

export function dot(weights: ArrayLike<number>, features: Float32Array): number {
  let sum = 0
  for (let at = 0; at < features.length; at++) sum += weights[at]! * features[at]!
  return sum
}

export function sigmoid(score: number): number {
  return 1 / (1 + Math.exp(-score))
}

/** Solves `matrix · x = vector` in place, for a positive definite matrix given by its upper triangle. */
function solve(matrix: Float64Array[], vector: Float64Array): Float64Array {
  const size = vector.length
  for (let pivot = 0; pivot < size; pivot++) {
    for (let row = pivot + 1; row < size; row++) {
      const factor = matrix[pivot]![row]! / matrix[pivot]![pivot]!
      for (let column = row; column < size; column++)
        matrix[row]![column]! -= factor * matrix[pivot]![column]!
      vector[row]! -= factor * vector[pivot]!
    }
  }
  for (let row = size - 1; row >= 0; row--) {
    for (let column = row + 1; column < size; column++)
      vector[row]! -= matrix[row]![column]! * vector[column]!
    vector[row]! /= matrix[row]![row]!
  }
  return vector
}

/** A full step overshoots where the examples are nearly separable. */
const MAX_STEP = 1.5

/** One Newton step of logistic regression, with each weight drawn towards its prior by `stiffness`. */
export function improveWeights(
  weights: number[],
  examples: Example[],
  priors: number[],
  stiffness: number,
): number[] {
  const gradient = Float64Array.from(weights, (weight, at) => stiffness * (priors[at]! - weight))
  const hessian = weights.map((_, row) => new Float64Array(weights.length).fill(stiffness, row, row + 1))
  const used = new Int32Array(weights.length)
  for (const { features, label, weight } of examples) {
    const predicted = sigmoid(dot(weights, features))
    const curvature = weight * predicted * (1 - predicted)
    let count = 0
    for (let at = 0; at < features.length; at++) if (features[at] !== 0) used[count++] = at
    for (let i = 0; i < count; i++) {
      const row = used[i]!
      gradient[row]! += weight * (label - predicted) * features[row]!
      if (curvature < 1e-3) continue
      for (let j = i; j < count; j++)
        hessian[row]![used[j]!]! += curvature * features[row]! * features[used[j]!]!
    }
  }
  const step = solve(hessian, gradient)
  const scale = Math.min(1, MAX_STEP / Math.max(...step.map(Math.abs)))
  return weights.map((weight, at) => weight + scale * step[at]!)
}
