import type { Feature } from '../../extract/text-model/features.ts'
import type { TokenTest } from '../../extract/text-model/patterns.ts'
import type { RapierModel, RapierRule } from '../../extract/text-model/schema.ts'
import type { TokenSpan } from '../../extract/text-model/tokens.ts'
import type { TextTrainingSet } from './examples.ts'
import {
  commonTests,
  type Filler,
  type FillerMatches,
  generalizeFiller,
  matchFiller,
  type Sources,
} from './filler.ts'
import {
  type CandidateTest,
  type DraftRule,
  isReliable,
  reliability,
  ruleConfidence,
  sampleSeeds,
  serializeTests,
  specialize,
} from './rule-search.ts'
import { rulesWithin } from './serialize.ts'
import { buildTokenIndex, RULE_FEATURES, type TokenIndex } from './token-index.ts'

const CONTEXT = 4
const PARTNERS = 4
/** A context test with more alternatives than this says little more than that it has seen them. */
const MAX_CONTEXT_ALTERNATIVES = 2
const BEST_PER_SEED = 3
const MAX_BYTES = 80_000
/** What a filler keeps of its pair, from nearly everything to the bare kinds of tokens. */
const FILLER_LEVELS: Feature[][] = [['word'], ['shape'], ['kind', 'case']]

interface CandidateRule {
  sources: Sources
  filler: Filler
  draft: DraftRule
  matches: FillerMatches
}

/** What the sources' pre-fillers and post-fillers have in common, working outwards from the filler. */
function contextTests(
  tokenIndex: TokenIndex,
  sources: Sources,
  { firsts, lasts }: FillerMatches,
): CandidateTest[] {
  const options: CandidateTest[] = []
  const add = (anchors: Int32Array, side: keyof TokenSpan, at: number): void => {
    const features = RULE_FEATURES.filter((feature) => feature !== 'lineHead' || at === 0)
    const tokens = sources.map((span) => span[side])
    for (const test of commonTests(tokenIndex, features, tokens, at)) {
      if (test.ids.length <= MAX_CONTEXT_ALTERNATIVES) options.push({ ...test, anchors })
    }
  }
  for (let distance = 0; distance <= CONTEXT; distance++) {
    add(firsts, 'first', 0 - distance)
    add(lasts, 'last', distance)
  }
  return options
}

/** The examples whose fillers and nearest neighbours most resemble this one's. */
function findPartners(tokenIndex: TokenIndex, seed: TokenSpan): TokenSpan[] {
  const similarity = (other: TokenSpan): number => {
    let shared = 0
    for (const feature of RULE_FEATURES) {
      const column = tokenIndex.columns[feature]
      for (let at = -2; at <= 1; at++) {
        shared += Number(column[seed.first + at] === column[other.first + at])
        shared += Number(column[seed.last - at] === column[other.last - at])
      }
    }
    return shared
  }
  const ranked = tokenIndex.spans
    .filter((span) => span !== seed)
    .map((span) => ({ span, likeness: similarity(span) }))
    .sort((a, b) => b.likeness - a.likeness)
  // Ever less alike, since near twins give a rule that covers little else.
  return Array.from({ length: PARTNERS }, (_, rank) => ranked[3 ** rank - 1]?.span ?? []).flat()
}

function serializeRule(tokenIndex: TokenIndex, { filler, draft, matches }: CandidateRule): RapierRule {
  const anchoredOn = (anchors: Int32Array): TokenTest[] =>
    draft.tests.filter((test) => test.anchors === anchors)
  return {
    start: serializeTests(tokenIndex, [...filler.start, ...anchoredOn(matches.firsts)]),
    inside: serializeTests(tokenIndex, filler.inside),
    end: serializeTests(tokenIndex, [...filler.end, ...anchoredOn(matches.lasts)]),
    minLength: filler.minLength,
    maxLength: filler.maxLength,
    confidence: ruleConfidence(draft),
  }
}

/**
 * Rapier (Califf and Mooney). Each example begins as a rule that matches only itself. Pairs of rules are
 * generalised, filler first and then as much context as keeps out wrong matches, and a good
 * generalisation replaces the rules that it subsumes.
 */
export function trainRapier(training: TextTrainingSet): RapierModel {
  const tokenIndex = buildTokenIndex(training)
  const lastByFirst = new Map(tokenIndex.spans.map(({ first, last }) => [first, last]))
  const known = new Map<string, FillerMatches | undefined>()
  const generalizations = (sources: Sources): CandidateRule[] =>
    FILLER_LEVELS.flatMap((features) => {
      const filler = generalizeFiller(tokenIndex, sources, features)
      const key = JSON.stringify(filler)
      if (!known.has(key)) known.set(key, matchFiller(tokenIndex, filler, lastByFirst))
      const matches = known.get(key)
      if (!matches) return []
      return {
        sources,
        filler,
        matches,
        draft: specialize(matches.search, matches.all, contextTests(tokenIndex, sources, matches)),
      }
    })

  const subsumed = new Map<number, Sources>()
  const rules = new Map<string, RapierRule>()
  for (const seed of sampleSeeds(tokenIndex.spans)) {
    if (subsumed.has(seed.first)) continue
    const best = findPartners(tokenIndex, seed)
      .flatMap((partner) => [[partner], subsumed.get(partner.first)])
      .flatMap((sources) => (sources ? generalizations([seed, ...sources]) : []))
      .filter(({ draft }) => isReliable(draft))
      .sort((a, b) => reliability(b.draft.right, b.draft.wrong) - reliability(a.draft.right, a.draft.wrong))
      .slice(0, BEST_PER_SEED)
    // The best comes last, to be the one that stands for the examples it subsumes.
    for (const rule of best.reverse()) {
      const saved = serializeRule(tokenIndex, rule)
      rules.set(JSON.stringify(saved), saved)
      for (const item of rule.draft.positives) subsumed.set(rule.matches.firsts[item] as number, rule.sources)
    }
  }
  const strongest = [...rules.values()].sort((a, b) => b.confidence - a.confidence)
  return { method: 'rapier', rules: rulesWithin(MAX_BYTES, strongest) }
}
