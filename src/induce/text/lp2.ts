import type { Detector, Lp2Model, TagRules } from '../../extract/text-model/schema.ts'
import { type Boundary, findBoundaries, generalize, windowAt } from './boundary.ts'
import { lengthHistogram, maxValueLength, type TextTrainingSet } from './examples.ts'
import {
  createDraft,
  type DraftRule,
  isReliable,
  type RuleSearch,
  reliability,
  ruleConfidence,
  sampleSeeds,
  serializeTests,
  specialize,
} from './rule-search.ts'
import { rulesWithin } from './serialize.ts'
import { buildTokenIndex, type TokenIndex } from './token-index.ts'

const BEST_PER_SEED = 4
const MAX_LIST_BYTES = 25_000
const SHIFTS = [-2, -1, 1, 2]

/** Sequential covering: each positive that no rule covers yet seeds new rules. */
function cover(positives: Int32Array, rulesFrom: (seed: number) => DraftRule[]): DraftRule[] {
  const covered = new Set<number>()
  const rules = new Map<string, DraftRule>()
  for (const seed of sampleSeeds([...positives])) {
    if (covered.has(seed)) continue
    for (const rule of rulesFrom(seed).filter(isReliable)) {
      rules.set(
        rule.tests
          .map(({ at, ids }) => `${at}:${ids}`)
          .sort()
          .join(),
        rule,
      )
      for (const at of rule.positives) covered.add(at)
    }
  }
  return [...rules.values()].sort((a, b) => b.right - a.right)
}

/** Rules that tell the wanted positions from the others of a given few. */
function coverAmong(
  search: RuleSearch,
  boundary: Boundary,
  among: number[],
  wanted: (at: number) => boolean,
): DraftRule[] {
  const positives = Int32Array.from(among.filter(wanted))
  const all = createDraft(search, [], positives, Int32Array.from(among.filter((at) => !wanted(at))))
  return cover(positives, (seed) => [specialize(search, all, windowAt(search.tokenIndex, boundary, seed))])
}

function toDetectors(tokenIndex: TokenIndex, rules: DraftRule[]): Detector[] {
  return rules.map((rule) => ({
    pattern: serializeTests(tokenIndex, rule.tests),
    weight: ruleConfidence(rule),
  }))
}

interface Tagging {
  boundary: Boundary
  rules: Detector[]
  /** Where the rules put tags in the training texts, rightly or not. */
  tagged: number[]
}

function learnTagging(search: RuleSearch, boundary: Boundary): Tagging {
  const positives = boundary.positions
  const drafts = cover(positives, (seed) =>
    generalize(search, boundary, { seed, positives, count: BEST_PER_SEED }),
  )
  const tagged = new Set(drafts.flatMap(({ positives, negatives }) => [...positives, ...negatives]))
  return { boundary, rules: toDetectors(search.tokenIndex, drafts), tagged: [...tagged] }
}

/** Rules too loose to stand alone, which are reliable within reach of the value's other tag. */
function learnContextual(
  search: RuleSearch,
  { boundary }: Tagging,
  other: Tagging,
  reach: number,
): Detector[] {
  const { tokenIndex } = search
  const step = boundary.side === 'last' ? 1 : -1
  const near = new Set<number>()
  for (const from of other.tagged) {
    for (let at = from; Math.abs(at - from) < reach && tokenIndex.columns.word[at]; at += step) near.add(at)
  }
  return toDetectors(
    tokenIndex,
    coverAmong(search, boundary, [...near], (at) => boundary.marks[at] === 1),
  )
}

/** Rules that move the tags which the tagging rules put just beside the right place. */
function learnCorrections(search: RuleSearch, { boundary, tagged }: Tagging): TagRules['corrections'] {
  const { marks } = boundary
  return SHIFTS.flatMap((shift) =>
    coverAmong(search, boundary, tagged, (at) => !marks[at] && marks[at + shift] === 1)
      .filter(({ wrong }) => wrong === 0)
      .map(({ tests }) => ({ pattern: serializeTests(search.tokenIndex, tests), shift })),
  )
}

/** (LP)² (Ciravegna): rules that place a value's two tags apart from each other. */
export function trainLp2(training: TextTrainingSet): Lp2Model {
  const tokenIndex = buildTokenIndex(training)
  const search: RuleSearch = {
    tokenIndex,
    weights: new Float64Array(tokenIndex.length).fill(1),
    quality: reliability,
  }
  const starts = learnTagging(search, findBoundaries(tokenIndex, 'first'))
  const ends = learnTagging(search, findBoundaries(tokenIndex, 'last'))
  const buildRules = (own: Tagging, other: Tagging): TagRules => ({
    tagging: rulesWithin(MAX_LIST_BYTES, own.rules),
    contextual: rulesWithin(
      MAX_LIST_BYTES,
      learnContextual(search, own, other, maxValueLength(training.examples)),
    ),
    corrections: rulesWithin(MAX_LIST_BYTES, learnCorrections(search, own)),
  })
  return {
    method: 'lp2',
    start: buildRules(starts, ends),
    end: buildRules(ends, starts),
    lengths: lengthHistogram(training.examples),
  }
}
