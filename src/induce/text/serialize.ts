import type { Feature, Lexicon } from '../../extract/text-model/features.ts'
import { pack } from '../../extract/text-model/packed.ts'
import { MAX_RULES, type Weights } from '../../extract/text-model/schema.ts'

/** With the caps on counts, this keeps a model small whatever texts it was trained on. */
const MAX_NAME_BYTES = 64

export function rounded(number: number): number {
  return Math.round(number * 1000) / 1000 || 0
}

/** The entries of most weight, for or against. */
export function largestWeights(weights: [number, number][], limit: number): [number, number][] {
  return weights.sort((a, b) => Math.abs(b[1]) - Math.abs(a[1])).slice(0, limit)
}

export function isShort(name: string): boolean {
  return Buffer.byteLength(name) <= MAX_NAME_BYTES
}

/** Weights by the lexicon's ids as a model holds them, in the same order. */
export function serializeWeights(byId: [number, number][], lexicon: Lexicon): Weights {
  const byFeature = new Map<Feature, [string, number][]>()
  for (const [id, weight] of byId) {
    const { feature, value } = lexicon.entryOf(id)
    if (!isShort(value)) continue
    const values = byFeature.get(feature) ?? []
    values.push([value, rounded(weight)])
    byFeature.set(feature, values)
  }
  return [...byFeature].map(([feature, values]) => ({ feature, values: pack(values) }))
}

/** As many of the first rules as fit. */
export function rulesWithin<Rule>(bytes: number, rules: Rule[]): Rule[] {
  let used = 0
  return rules.slice(0, MAX_RULES).filter((rule) => {
    used += Buffer.byteLength(JSON.stringify(rule))
    return used <= bytes
  })
}
