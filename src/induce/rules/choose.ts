import { maxBy, sumBy } from 'es-toolkit'
import { fractionWhere, groupBy } from '../arrays.ts'
import { compileSimilarity } from '../values/similarity.ts'
import { CHOICE, MOST, SIMILARITY } from '../weights.ts'
import { findFallback } from './fallback.ts'
import { type FieldTask, isConstant, priorCost, type RuleCandidate, type ScoredRule } from './types.ts'

/** Rules to be tried in order. */
export interface RuleChoice {
  rules: ScoredRule[]
  /** What they give in each case. */
  texts: (string | undefined)[]
  hits: boolean[]
  totalCost: number
  /** Every candidate, the best first. */
  ranking: ScoredRule[]
}

/** What it costs to get a labelled case wrong, by what the rules give there. */
export interface Penalties {
  nothing: number
  other: number
  /** A value where there should be none. */
  surplus: number
}

const MAX_ALTERNATIVES = 4

/** Scores each candidate by what it gives on the unlabelled cases, beside what the others give there. */
function scoreCandidates(
  candidates: RuleCandidate[],
  task: FieldTask,
  similarity: (text: string) => number,
): ScoredRule[] {
  const unknown = task.cases.flatMap(({ expected }, index) => (expected === undefined ? index : []))
  const priced = candidates.map((candidate) => ({ ...candidate, totalCost: priorCost(candidate, task) }))
  if (unknown.length === 0) return priced
  const maxHits = Math.max(...priced.map(({ hits }) => sumBy(hits, Number)))
  const fullest = priced.filter(({ hits }) => sumBy(hits, Number) === maxHits)
  // A value that never changes is rather the site's own, if a sound rule finds one that does.
  const near = Math.min(...fullest.map(({ totalCost }) => totalCost)) + CHOICE.voterMargin
  const isVarying = (rival: ScoredRule): boolean =>
    !rival.byPosition &&
    rival.totalCost <= near &&
    !isConstant(rival) &&
    fractionWhere(rival.texts, (text) => text && similarity(text) >= SIMILARITY.plausible) > MOST
  const isStuck = fullest.some(isVarying) ? isConstant : (): boolean => false
  const voting = fullest.filter((voter) => !isStuck(voter))
  const likeliest = unknown.map((index) => {
    // Rules from one place of the page tend to err together, so each place has one vote for a text.
    const votes = [...groupBy(voting, ({ texts }) => texts[index])].map(([text, voters]) => {
      const weights = [...groupBy(voters, ({ origin }) => origin).values()].map((same) =>
        Math.exp(-Math.min(...same.map(({ totalCost }) => totalCost))),
      )
      return {
        text,
        weight: sumBy(weights, Number) * (text === undefined ? CHOICE.voteForNothing : similarity(text) ** 3),
      }
    })
    return maxBy(votes, ({ weight }) => weight)?.text
  })
  return priced.map((candidate) => {
    const faults = sumBy(unknown, (index, rank) => {
      const text = candidate.texts[index]
      const dissent = text === likeliest[rank] ? 0 : CHOICE.dissent
      return dissent + (text === undefined ? CHOICE.nothingFound : 1 - similarity(text))
    })
    return {
      ...candidate,
      totalCost:
        candidate.totalCost +
        (CHOICE.evidence * faults) / unknown.length +
        (isStuck(candidate) ? CHOICE.constant : 0),
    }
  })
}

function evaluateRules(
  rules: ScoredRule[],
  task: FieldTask,
  penalties: Penalties,
  ranking: ScoredRule[],
): RuleChoice {
  const answering = task.cases.map((_, index) => rules.find(({ texts }) => texts[index] !== undefined))
  const texts = answering.map((rule, index) => rule?.texts[index])
  const hits = answering.map((rule, index) => rule?.hits[index] ?? false)
  const faults = sumBy(task.cases, ({ expected }, index) => {
    const text = texts[index]
    if (expected === undefined || hits[index]) return 0
    if (expected === null) return text === undefined ? 0 : penalties.surplus
    return text === undefined ? penalties.nothing : penalties.other
  })
  const costs = rules.map(({ totalCost }) => totalCost)
  const totalCost =
    Math.max(...costs) + sumBy(costs, Number) / 100 + CHOICE.perAlternative * (rules.length - 1) + faults
  return { rules, texts, hits, totalCost, ranking }
}

/** The cheapest list of rules for the labelled cases, by a beam search over the rules' patterns of success. */
function searchRuleLists(
  ranking: ScoredRule[],
  task: FieldTask,
  penalties: Penalties,
): RuleChoice | undefined {
  const describeResults = ({ texts, hits }: ScoredRule): string =>
    task.cases
      .map(({ expected }, index) =>
        expected === undefined ? '' : hits[index] ? '+' : texts[index] ? 'x' : '-',
      )
      .join('')
  const distinct = [...groupBy(ranking, describeResults).values()].map(([best]) => best as ScoredRule)
  let beam: ScoredRule[][] = [[]]
  let best: RuleChoice | undefined
  for (let length = 1; length <= MAX_ALTERNATIVES; length++) {
    const choices = beam
      .flatMap((rules) => distinct.filter((rule) => !rules.includes(rule)).map((rule) => [...rules, rule]))
      .map((rules) => evaluateRules(rules, task, penalties, ranking))
      .sort((a, b) => a.totalCost - b.totalCost)
    if (choices[0] && (!best || choices[0].totalCost < best.totalCost)) best = choices[0]
    const hasGap = ({ texts }: RuleChoice): boolean =>
      task.cases.some(({ expected }, index) => expected && !texts[index])
    beam = choices
      .filter(hasGap)
      .slice(0, 6)
      .map(({ rules }) => rules)
  }
  return best
}

/** The best rule, or several where the cases have several layouts. `extra` adds to a candidate's cost. */
export function chooseRules(
  candidates: RuleCandidate[],
  task: FieldTask,
  penalties: Penalties,
  extra: (candidate: RuleCandidate) => number,
): RuleChoice | undefined {
  const similarity = compileSimilarity(
    candidates
      .flatMap(({ texts, hits }) => texts.filter((_, index) => hits[index]) as string[])
      .sort((a, b) => a.length - b.length)
      .slice(0, 400),
  )
  const ranking = scoreCandidates(candidates, task, similarity)
    .map((scored) => ({ ...scored, totalCost: scored.totalCost + extra(scored) }))
    .sort((a, b) => a.totalCost - b.totalCost)
  const choice = searchRuleLists(ranking, task, penalties)
  const fallback = choice && findFallback(choice, task, similarity)
  return fallback
    ? { ...evaluateRules([...choice.rules, fallback], task, penalties, ranking), totalCost: choice.totalCost }
    : choice
}
