import type { TokenTest } from '../../extract/text-model/patterns.ts'
import type { TokenCondition } from '../../extract/text-model/schema.ts'
import { evenSample } from './examples.ts'
import { rounded } from './serialize.ts'
import type { TokenIndex } from './token-index.ts'

/** A test that may join a rule. `anchors` gives each case's token; without it, a case is its token. */
export interface CandidateTest extends TokenTest {
  anchors?: Int32Array
}

/** A rule in the making, with the cases that it covers and their weight. */
export interface DraftRule {
  tests: CandidateTest[]
  positives: Int32Array
  negatives: Int32Array
  right: number
  wrong: number
}

export interface RuleSearch {
  tokenIndex: TokenIndex
  /** Of each case. */
  weights: Float64Array
  /** What a finished rule is judged by. It must not rise with `wrong`. */
  quality(right: number, wrong: number): number
}

const MAX_SEEDS = 600
const MAX_TESTS = 6
const SAMPLE_SIZE = 1000
const MIN_PRECISION = 0.6
/** Taken off a test's worth for each token between it and its anchor, as nearer tests carry over better. */
const DISTANCE_COST = 0.02

/** An even sample of the examples to grow rules from, so that time stays in proportion to the texts. */
export function sampleSeeds<Example>(examples: Example[]): Example[] {
  return evenSample(examples, MAX_SEEDS)
}

/** Precision, discounted for a rule that rests on few cases. */
export function reliability(right: number, wrong: number): number {
  return right / (right + wrong + 4)
}

/** The chance that a rule is right on a new text. */
export function ruleConfidence({ right, wrong }: DraftRule): number {
  return rounded(right / (right + wrong + 2))
}

/** Whether a rule is worth keeping: it holds of more than one case, and mostly rightly. */
export function isReliable({ right, wrong }: DraftRule): boolean {
  return right >= 2 && right / (right + wrong) >= MIN_PRECISION
}

export function totalWeight(cases: Int32Array, weights: Float64Array): number {
  let sum = 0
  for (const item of cases) sum += weights[item] as number
  return sum
}

/** The weight of the cases that pass, from a sample if they are many. Stops early once past `limit`. */
function weightPassing(
  search: RuleSearch,
  cases: Int32Array,
  option: CandidateTest,
  limit = Infinity,
): number {
  const { weights } = search
  const { anchors, at, ids } = option
  const column = search.tokenIndex.columns[option.feature]
  const [only, several] = [ids[0], ids.length > 1]
  const stride = Math.ceil(cases.length / SAMPLE_SIZE)
  let sum = 0
  for (let index = 0; index < cases.length && sum <= limit; index += stride) {
    const item = cases[index] as number
    const id = column[(anchors ? (anchors[item] as number) : item) + at] as number
    if (id === only || (several && ids.includes(id))) sum += stride * (weights[item] as number)
  }
  return sum
}

export function passing(
  tokenIndex: TokenIndex,
  cases: Int32Array,
  { anchors, at, feature, ids }: CandidateTest,
): Int32Array {
  const column = tokenIndex.columns[feature]
  const kept = new Int32Array(cases.length)
  let count = 0
  for (let index = 0; index < cases.length; index++) {
    const item = cases[index] as number
    if (ids.includes(column[(anchors ? (anchors[item] as number) : item) + at] as number))
      kept[count++] = item
  }
  return kept.subarray(0, count)
}

export function createDraft(
  search: RuleSearch,
  tests: CandidateTest[],
  positives: Int32Array,
  negatives: Int32Array,
): DraftRule {
  const { weights } = search
  return {
    tests,
    positives,
    negatives,
    right: totalWeight(positives, weights),
    wrong: totalWeight(negatives, weights),
  }
}

/** The information that a narrower rule gains on the positives that it keeps (Quinlan's measure). */
export function informationGain(
  from: Pick<DraftRule, 'right' | 'wrong'>,
  right: number,
  wrong: number,
): number {
  return right * Math.log((right / (right + wrong)) * ((from.right + from.wrong) / from.right))
}

function bestTest(search: RuleSearch, draft: DraftRule, options: CandidateTest[]): CandidateTest | undefined {
  const ranked = options
    .map((option) => ({ option, right: weightPassing(search, draft.positives, option) }))
    .sort((a, b) => b.right - a.right)
  let best: CandidateTest | undefined
  let bestGain = 1e-9
  for (const { option, right } of ranked) {
    // Past this much wrong weight, the option cannot beat the best so far.
    const limit = right * (((draft.right + draft.wrong) / draft.right) * Math.exp(-bestGain / right) - 1)
    if (!(limit > 0)) break
    const wrong = weightPassing(search, draft.negatives, option, limit)
    const gain = informationGain(draft, right, wrong) * (1 - DISTANCE_COST * Math.abs(option.at))
    if (gain > bestGain) [best, bestGain] = [option, gain]
  }
  return best
}

/** Adds the most telling test again and again, and gives the best rule met on the way. */
export function specialize(search: RuleSearch, start: DraftRule, options: CandidateTest[]): DraftRule {
  const { tokenIndex, quality } = search
  let [draft, best] = [start, start]
  while (draft.wrong > 0 && draft.tests.length < MAX_TESTS) {
    if (quality(draft.right, 0) <= quality(best.right, best.wrong)) break
    const option = bestTest(search, draft, options)
    if (!option) break
    const [positives, negatives] = [
      passing(tokenIndex, draft.positives, option),
      passing(tokenIndex, draft.negatives, option),
    ]
    draft = createDraft(search, [...draft.tests, option], positives, negatives)
    if (quality(draft.right, draft.wrong) > quality(best.right, best.wrong)) best = draft
  }
  return best
}

/** The rarest test goes first, as that is the one under which a matcher files the rule. */
export function serializeTests(tokenIndex: TokenIndex, tests: TokenTest[]): TokenCondition[] {
  return tests
    .toSorted((a, b) => testFrequency(tokenIndex, a) - testFrequency(tokenIndex, b))
    .map(({ at, feature, ids }) => ({
      at,
      feature,
      oneOf: ids.map((id) => tokenIndex.lexicon.entryOf(id).value),
    }))
}

export function testFrequency(tokenIndex: TokenIndex, { ids }: TokenTest): number {
  return ids.reduce((sum, id) => sum + tokenIndex.positionsOf(id).length, 0)
}
