import type { Feature, FeatureColumns, Lexicon, TokenizedText } from './features.ts'
import type { TokenCondition } from './schema.ts'

/** A condition whose values are the lexicon's ids. */
export interface TokenTest {
  at: number
  feature: Feature
  ids: number[]
}

export function compileTests(pattern: TokenCondition[], lexicon: Lexicon): TokenTest[] {
  return pattern.map(({ at, feature, oneOf }) => ({
    at,
    feature,
    ids: [...new Set(oneOf)].map((value) => lexicon.add(feature, value)),
  }))
}

export function passes(tests: TokenTest[], columns: FeatureColumns, anchor: number): boolean {
  for (const { at, feature, ids } of tests) {
    if (!ids.includes(columns[feature][anchor + at] ?? 0)) return false
  }
  return true
}

/** Calls `found` for each rule and each token at which its pattern holds. */
export type PatternMatcher<Rule> = (
  tokenized: TokenizedText,
  found: (rule: Rule, anchor: number) => void,
) => void

/** Files each rule under its first condition, so that a token meets only rules that may hold there. */
export function compilePatterns<Rule extends { pattern: TokenCondition[] }>(
  rules: Rule[],
  lexicon: Lexicon,
): PatternMatcher<Rule> {
  const unconditional: Rule[] = []
  const byFirstTest = new Map<number, { rule: Rule; at: number; rest: TokenTest[] }[]>()
  const features = new Set<Feature>()
  for (const rule of rules) {
    const [key, ...rest] = compileTests(rule.pattern, lexicon)
    if (!key) {
      unconditional.push(rule)
      continue
    }
    features.add(key.feature)
    for (const id of key.ids)
      byFirstTest.set(id, [...(byFirstTest.get(id) ?? []), { rule, at: key.at, rest }])
  }
  return ({ tokens, columns }, found) => {
    for (const rule of unconditional) for (const anchor of tokens.keys()) found(rule, anchor)
    for (const feature of features) {
      columns[feature].forEach((id, position) => {
        const entries = byFirstTest.get(id)
        if (!entries) return
        for (const { rule, at, rest } of entries) {
          const anchor = position - at
          if (anchor >= 0 && anchor < tokens.length && passes(rest, columns, anchor)) found(rule, anchor)
        }
      })
    }
  }
}
