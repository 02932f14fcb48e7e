import type { Columns, Lexicon } from './features.ts'
import { compileMatcher, passes, type Test, testsOf } from './patterns.ts'
import type { RapierModel } from './shapes.ts'
import { type Candidate, type Finder, together } from './vote.ts'

/** What a rule asks once its opening has matched. */
export interface Continuation {
  inside: Test[]
  end: Test[]
  minLength: number
  maxLength: number
}

/** The tokens at which a filler that opens at `first` may close. */
export function closesOf(rule: Continuation, columns: Columns, first: number): number[] {
  const closes: number[] = []
  const limit = Math.min(first + rule.maxLength, columns.word.length)
  for (let last = first; last < limit; last++) {
    if (last - first + 1 >= rule.minLength && passes(rule.end, columns, last)) closes.push(last)
    if (last > first && !passes(rule.inside, columns, last)) break
  }
  return closes
}

export function compileRapier({ rules }: RapierModel, lexicon: Lexicon): Finder {
  const match = compileMatcher(
    rules.map((rule) => ({
      ...rule,
      pattern: rule.start,
      inside: testsOf(rule.inside, lexicon),
      end: testsOf(rule.end, lexicon),
    })),
    lexicon,
  )
  return (passage) => {
    const candidates = new Map<number, Candidate>()
    match(passage, (rule, first) => {
      for (const last of closesOf(rule, passage.columns, first)) {
        const key = first * passage.tokens.length + last
        const earlier = candidates.get(key)?.confidence ?? 0
        candidates.set(key, { first, last, confidence: together(earlier, rule.confidence) })
      }
    })
    return [...candidates.values()]
  }
}
