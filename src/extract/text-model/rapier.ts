import type { FeatureColumns, Lexicon } from './features.ts'
import { compilePatterns, compileTests, passes, type TokenTest } from './patterns.ts'
import type { RapierModel } from './schema.ts'
import { combineConfidence, type SpanCandidate, type SpanFinder } from './vote.ts'

/** What a rule asks once its opening has matched. */
export interface FillerConstraints {
  inside: TokenTest[]
  end: TokenTest[]
  minLength: number
  maxLength: number
}

/** The tokens at which a filler that opens at `first` may close. */
export function findFillerEnds(rule: FillerConstraints, columns: FeatureColumns, first: number): number[] {
  const ends: number[] = []
  const limit = Math.min(first + rule.maxLength, columns.word.length)
  for (let last = first; last < limit; last++) {
    if (last - first + 1 >= rule.minLength && passes(rule.end, columns, last)) ends.push(last)
    if (last > first && !passes(rule.inside, columns, last)) break
  }
  return ends
}

export function compileRapier({ rules }: RapierModel, lexicon: Lexicon): SpanFinder {
  const match = compilePatterns(
    rules.map((rule) => ({
      ...rule,
      pattern: rule.start,
      inside: compileTests(rule.inside, lexicon),
      end: compileTests(rule.end, lexicon),
    })),
    lexicon,
  )
  return (tokenized) => {
    const candidates = new Map<number, SpanCandidate>()
    match(tokenized, (rule, first) => {
      for (const last of findFillerEnds(rule, tokenized.columns, first)) {
        const key = first * tokenized.tokens.length + last
        const earlier = candidates.get(key)?.confidence ?? 0
        candidates.set(key, { first, last, confidence: combineConfidence(earlier, rule.confidence) })
      }
    })
    return [...candidates.values()]
  }
}
