import type { Feature } from '../../extract/text-model/features.ts'
import { passes, type Test } from '../../extract/text-model/patterns.ts'
import { type Continuation, closesOf } from '../../extract/text-model/rapier.ts'
import type { RapierModel, RapierRule } from '../../extract/text-model/shapes.ts'
import type { Span } from '../../extract/text-model/tokens.ts'
import type { Lesson } from './examples.ts'
import { rulesWithin } from './saving.ts'
import {
  confidenceOf,
  type Draft,
  draftOf,
  frequencyOf,
  isReliable,
  type Option,
  patternOf,
  reliability,
  type Search,
  specialize,
} from './search.ts'
import { RULE_FEATURES, type Sheet, sheetOf } from './sheet.ts'

const CONTEXT = 4
const PARTNERS = 4
/** A filler that matches more often than this share of all tokens is too general to be worth a search. */
const MAX_MATCH_SHARE = 0.08
const MIN_MATCH_LIMIT = 5000
const MAX_ALTERNATIVES = 4
const BEST_PER_SEED = 3
const MAX_BYTES = 80_000
/** What a filler keeps of its pair, from nearly everything to the bare kinds of tokens. */
const FILLER_LEVELS: Feature[][] = [['word'], ['shape'], ['kind', 'case']]

interface Filler extends Continuation {
  start: Test[]
}

/** A rule of the rule base, by the examples that it was generalised from. */
type Sources = Span[]

interface Rule {
  sources: Sources
  filler: Filler
  draft: Draft
  matches: Matches
}

/** Every span that a filler matches, as the cases of a search. */
interface Matches {
  firsts: Int32Array
  lasts: Int32Array
  search: Search
  all: Draft
}

/** The least general tests that hold at all these tokens. One with too many alternatives is dropped. */
function commonTests(sheet: Sheet, features: Feature[], anchors: number[], at: number): Test[] {
  return features.flatMap((feature) => {
    const ids = [...new Set(anchors.map((anchor) => sheet.columns[feature][anchor + at] ?? 0))].sort()
    return ids.includes(0) || ids.length > MAX_ALTERNATIVES ? [] : [{ at, feature, ids }]
  })
}

/** Fillers of one length generalise token by token; others to a first token, a list and a last token. */
function fillerOf(sheet: Sheet, sources: Sources, features: Feature[]): Filler {
  const lengths = sources.map(({ first, last }) => last - first + 1)
  const [minLength, maxLength] = [Math.min(...lengths), Math.max(...lengths)]
  const firsts = sources.map(({ first }) => first)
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
    end: commonTests(
      sheet,
      features,
      sources.map(({ last }) => last),
      0,
    ),
    minLength,
    maxLength,
  }
}

function matchesOf(sheet: Sheet, filler: Filler, lastOf: Map<number, number>): Matches | undefined {
  const [key] = filler.start.toSorted((a, b) => frequencyOf(sheet, a) - frequencyOf(sheet, b))
  if (!key) return undefined
  const [firsts, lasts, positives, negatives]: [number[], number[], number[], number[]] = [[], [], [], []]
  for (const id of key.ids) {
    for (const position of sheet.positionsOf(id)) {
      const first = position - key.at
      if (!passes(filler.start, sheet.columns, first)) continue
      for (const last of closesOf(filler, sheet.columns, first)) {
        ;(lastOf.get(first) === last ? positives : negatives).push(firsts.length)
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

/** What the sources' pre-fillers and post-fillers have in common, working outwards from the filler. */
function contextOf(sheet: Sheet, sources: Sources, { firsts, lasts }: Matches): Option[] {
  const options: Option[] = []
  const add = (anchors: Int32Array, side: keyof Span, at: number): void => {
    const features = RULE_FEATURES.filter((feature) => feature !== 'lineHead' || at === 0)
    for (const test of commonTests(
      sheet,
      features,
      sources.map((span) => span[side]),
      at,
    )) {
      if (test.ids.length <= 2) options.push({ ...test, anchors })
    }
  }
  for (let distance = 0; distance <= CONTEXT; distance++) {
    add(firsts, 'first', 0 - distance)
    add(lasts, 'last', distance)
  }
  return options
}

/** The examples whose fillers and nearest neighbours most resemble this one's. */
function partnersOf(sheet: Sheet, seed: Span): Span[] {
  const likeness = (other: Span): number => {
    let shared = 0
    for (const feature of RULE_FEATURES) {
      const column = sheet.columns[feature]
      for (let at = -2; at <= 1; at++) {
        shared += Number(column[seed.first + at] === column[other.first + at])
        shared += Number(column[seed.last - at] === column[other.last - at])
      }
    }
    return shared
  }
  const ranked = sheet.spans
    .filter((span) => span !== seed)
    .map((span) => ({ span, likeness: likeness(span) }))
    .sort((a, b) => b.likeness - a.likeness)
  // Ever less alike, since near twins give a rule that covers little else.
  return Array.from({ length: PARTNERS }, (_, rank) => ranked[3 ** rank - 1]?.span ?? []).flat()
}

function savedRule(sheet: Sheet, { filler, draft, matches }: Rule): RapierRule {
  const anchoredOn = (anchors: Int32Array): Test[] => draft.tests.filter((test) => test.anchors === anchors)
  return {
    start: patternOf(sheet, [...filler.start, ...anchoredOn(matches.firsts)]),
    inside: patternOf(sheet, filler.inside),
    end: patternOf(sheet, [...filler.end, ...anchoredOn(matches.lasts)]),
    minLength: filler.minLength,
    maxLength: filler.maxLength,
    confidence: confidenceOf(draft),
  }
}

/**
 * Rapier (Califf and Mooney). Each example begins as a rule that matches only itself. Pairs of rules are
 * generalised, filler first and then as much context as keeps out wrong matches, and a good
 * generalisation replaces the rules that it subsumes.
 */
export function trainRapier(lesson: Lesson): RapierModel {
  const sheet = sheetOf(lesson)
  const lastOf = new Map(sheet.spans.map(({ first, last }) => [first, last]))
  const known = new Map<string, Matches | undefined>()
  const generalizations = (sources: Sources): Rule[] =>
    FILLER_LEVELS.flatMap((features) => {
      const filler = fillerOf(sheet, sources, features)
      const key = JSON.stringify(filler)
      if (!known.has(key)) known.set(key, matchesOf(sheet, filler, lastOf))
      const matches = known.get(key)
      if (!matches) return []
      return {
        sources,
        filler,
        matches,
        draft: specialize(matches.search, matches.all, contextOf(sheet, sources, matches)),
      }
    })

  const subsumed = new Map<number, Sources>()
  const rules = new Map<string, RapierRule>()
  for (const seed of sheet.spans) {
    if (subsumed.has(seed.first)) continue
    const best = partnersOf(sheet, seed)
      .flatMap((partner) => [[partner], subsumed.get(partner.first)])
      .flatMap((sources) => (sources ? generalizations([seed, ...sources]) : []))
      .filter(({ draft }) => isReliable(draft))
      .sort((a, b) => reliability(b.draft.right, b.draft.wrong) - reliability(a.draft.right, a.draft.wrong))
      .slice(0, BEST_PER_SEED)
    for (const rule of best.reverse()) {
      const saved = savedRule(sheet, rule)
      rules.set(JSON.stringify(saved), saved)
      for (const item of rule.draft.positives) subsumed.set(rule.matches.firsts[item] as number, rule.sources)
    }
  }
  const strongest = [...rules.values()].sort((a, b) => b.confidence - a.confidence)
  return { method: 'rapier', rules: rulesWithin(MAX_BYTES, strongest) }
}
