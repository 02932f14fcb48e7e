import type { Feature } from '../../extract/text-model/features.ts'
import { passes, type TokenTest } from '../../extract/text-model/patterns.ts'
import { type FillerConstraints, findFillerEnds } from '../../extract/text-model/rapier.ts'
import type { TokenSpan } from '../../extract/text-model/tokens.ts'
import { createDraft, type DraftRule, type RuleSearch, reliability, testFrequency } from './rule-search.ts'
import type { TokenIndex } from './token-index.ts'

/** A filler that matches more often than this share of all tokens is too general to be worth a search. */
const MAX_MATCH_SHARE = 0.08
const MIN_MATCH_LIMIT = 5000
const MAX_ALTERNATIVES = 4

export interface Filler extends FillerConstraints {
  start: TokenTest[]
}

/** A rule of the rule base, by the examples that it was generalised from. */
export type Sources = TokenSpan[]

/** Every span that a filler matches, as the cases of a search. */
export interface FillerMatches {
  firsts: Int32Array
  lasts: Int32Array
  search: RuleSearch
  all: DraftRule
}

/** The least general tests that hold at all these tokens. One with too many alternatives is dropped. */
export function commonTests(
  tokenIndex: TokenIndex,
  features: Feature[],
  anchors: number[],
  at: number,
): TokenTest[] {
  return features.flatMap((feature) => {
    const ids = [...new Set(anchors.map((anchor) => tokenIndex.columns[feature][anchor + at] ?? 0))].sort()
    return ids.includes(0) || ids.length > MAX_ALTERNATIVES ? [] : [{ at, feature, ids }]
  })
}

/** Fillers of one length generalise token by token; others to a first token, a list and a last token. */
export function generalizeFiller(tokenIndex: TokenIndex, sources: Sources, features: Feature[]): Filler {
  const lengths = sources.map(({ first, last }) => last - first + 1)
  const [minLength, maxLength] = [Math.min(...lengths), Math.max(...lengths)]
  const firsts = sources.map(({ first }) => first)
  const lasts = sources.map(({ last }) => last)
  if (minLength === maxLength) {
    const start = Array.from({ length: minLength }, (_, at) =>
      commonTests(tokenIndex, features, firsts, at),
    ).flat()
    return { start, inside: [], end: [], minLength, maxLength }
  }
  const between = sources.flatMap(({ first, last }) =>
    Array.from({ length: Math.max(0, last - first - 1) }, (_, index) => first + 1 + index),
  )
  return {
    start: commonTests(tokenIndex, features, firsts, 0),
    inside: between.length > 0 ? commonTests(tokenIndex, features, between, 0) : [],
    end: commonTests(tokenIndex, features, lasts, 0),
    minLength,
    maxLength,
  }
}

export function matchFiller(
  tokenIndex: TokenIndex,
  filler: Filler,
  lastOf: Map<number, number>,
): FillerMatches | undefined {
  const [key] = filler.start.toSorted((a, b) => testFrequency(tokenIndex, a) - testFrequency(tokenIndex, b))
  if (!key) return undefined
  const [firsts, lasts, positives, negatives]: [number[], number[], number[], number[]] = [[], [], [], []]
  for (const id of key.ids) {
    for (const position of tokenIndex.positionsOf(id)) {
      const first = position - key.at
      if (!passes(filler.start, tokenIndex.columns, first)) continue
      for (const last of findFillerEnds(filler, tokenIndex.columns, first)) {
        const side = lastOf.get(first) === last ? positives : negatives
        side.push(firsts.length)
        firsts.push(first)
        lasts.push(last)
      }
      if (negatives.length > Math.max(MIN_MATCH_LIMIT, tokenIndex.length * MAX_MATCH_SHARE)) return undefined
    }
  }
  const search = { tokenIndex, weights: new Float64Array(firsts.length).fill(1), quality: reliability }
  const all = createDraft(search, [], Int32Array.from(positives), Int32Array.from(negatives))
  return { firsts: Int32Array.from(firsts), lasts: Int32Array.from(lasts), search, all }
}
