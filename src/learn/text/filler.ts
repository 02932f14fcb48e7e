import type { Feature } from '../../extract/text-model/features.ts'
import { passes, type Test } from '../../extract/text-model/patterns.ts'
import { type Continuation, closesOf } from '../../extract/text-model/rapier.ts'
import type { Span } from '../../extract/text-model/tokens.ts'
import { type Draft, draftOf, frequencyOf, reliability, type Search } from './search.ts'
import type { Sheet } from './sheet.ts'

/** A filler that matches more often than this share of all tokens is too general to be worth a search. */
const MAX_MATCH_SHARE = 0.08
const MIN_MATCH_LIMIT = 5000
const MAX_ALTERNATIVES = 4

export interface Filler extends Continuation {
  start: Test[]
}

/** A rule of the rule base, by the examples that it was generalised from. */
export type Sources = Span[]

/** Every span that a filler matches, as the cases of a search. */
export interface Matches {
  firsts: Int32Array
  lasts: Int32Array
  search: Search
  all: Draft
}

/** The least general tests that hold at all these tokens. One with too many alternatives is dropped. */
export function commonTests(sheet: Sheet, features: Feature[], anchors: number[], at: number): Test[] {
  return features.flatMap((feature) => {
    const ids = [...new Set(anchors.map((anchor) => sheet.columns[feature][anchor + at] ?? 0))].sort()
    return ids.includes(0) || ids.length > MAX_ALTERNATIVES ? [] : [{ at, feature, ids }]
  })
}

/** Fillers of one length generalise token by token; others to a first token, a list and a last token. */
export function fillerOf(sheet: Sheet, sources: Sources, features: Feature[]): Filler {
  const lengths = sources.map(({ first, last }) => last - first + 1)
  const [minLength, maxLength] = [Math.min(...lengths), Math.max(...lengths)]
  const firsts = sources.map(({ first }) => first)
  const lasts = sources.map(({ last }) => last)
  if (minLength === maxLength) {
    const start = Array.from({ length: minLength }, (_, at) =>
      commonTests(sheet, features, firsts, at),
    ).flat()
    return { start, inside: [], end: [], minLength, maxLength }
  }
  const between = sources.flatMap(({ first, last }) =>
    Array.from({ length: Math.max(0, last - first - 1) }, (_, index) => first + 1 + index),
  )
  return {
    start: commonTests(sheet, features, firsts, 0),
    inside: between.length > 0 ? commonTests(sheet, features, between, 0) : [],
    end: commonTests(sheet, features, lasts, 0),
    minLength,
    maxLength,
  }
}

export function matchesOf(sheet: Sheet, filler: Filler, lastOf: Map<number, number>): Matches | undefined {
  const [key] = filler.start.toSorted((a, b) => frequencyOf(sheet, a) - frequencyOf(sheet, b))
  if (!key) return undefined
  const [firsts, lasts, positives, negatives]: [number[], number[], number[], number[]] = [[], [], [], []]
  for (const id of key.ids) {
    for (const position of sheet.positionsOf(id)) {
      const first = position - key.at
      if (!passes(filler.start, sheet.columns, first)) continue
      for (const last of closesOf(filler, sheet.columns, first)) {
        const side = lastOf.get(first) === last ? positives : negatives
        side.push(firsts.length)
        firsts.push(first)
        lasts.push(last)
      }
      if (negatives.length > Math.max(MIN_MATCH_LIMIT, sheet.length * MAX_MATCH_SHARE)) return undefined
    }
  }
  const search = { sheet, weights: new Float64Array(firsts.length).fill(1), quality: reliability }
  const all = draftOf(search, [], Int32Array.from(positives), Int32Array.from(negatives))
  return { firsts: Int32Array.from(firsts), lasts: Int32Array.from(lasts), search, all }
}
