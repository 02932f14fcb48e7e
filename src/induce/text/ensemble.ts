import { type Ballot, tally, type VotedValue } from '../../extract/text-model/vote.ts'

/** What the learners said of a text that they were not trained on. */
export interface ValidationResult {
  ballots: Ballot[]
  values: Set<string>
}

interface Ensemble {
  weights: number[]
  threshold: number
  f1: number
}

/** Never near 0: a model must be able to stay silent, even if every training text had a value. */
const THRESHOLDS = [0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6, 0.7, 0.8, 0.9]

/** So small that it only breaks ties. */
const DECOY_COST = 1e-9
const SECOND_SHARE = 0.25
/** A later choice must win by this much, as one or two texts may go its way by luck. */
const MIN_ADVANTAGE = 0.006

function f1At(
  threshold: number,
  answers: VotedValue[][],
  results: ValidationResult[],
  several: boolean,
): number {
  let [right, given, wanted] = [0, 0, 0]
  results.forEach(({ values }, index) => {
    const taken = (answers[index] ?? []).filter(
      ({ vote }, rank) => vote >= threshold && (several || rank === 0),
    )
    right += taken.filter(({ value }) => values.has(value)).length
    given += taken.length
    wanted += several ? values.size : Math.min(1, values.size)
  })
  return (2 * right) / (given + wanted || 1)
}

/** The wrong values that would be given if the right ones were missing from their texts. */
function countDecoys(threshold: number, answers: VotedValue[][], results: ValidationResult[]): number {
  return results.filter(({ values }, index) =>
    answers[index]?.some(({ value, vote }) => vote >= threshold && !values.has(value)),
  ).length
}

/** The threshold with the best F1 at and beside it; of equals, the one that lets fewest decoys through. */
function tuneThreshold(weights: number[], results: ValidationResult[], several: boolean): Ensemble {
  const answers = results.map(({ ballots }) => tally(ballots, weights))
  const scores = THRESHOLDS.map((threshold) => f1At(threshold, answers, results, several))
  const choices = THRESHOLDS.map((threshold, at) => {
    const f1 = scores[at] as number
    const smoothed = (scores[at - 1] ?? f1) + 2 * f1 + (scores[at + 1] ?? f1)
    return { threshold, f1, merit: smoothed - DECOY_COST * countDecoys(threshold, answers, results) }
  })
  const most = Math.max(...choices.map(({ merit: score }) => score))
  const ties = choices.filter(({ merit: score }) => score === most)
  const { threshold, f1 } = ties[Math.floor((ties.length - 1) / 2)] as (typeof ties)[number]
  return { weights, threshold, f1 }
}

/** Tries the first learner alone, then with each other as its second, then each other alone. */
export function selectEnsemble(results: ValidationResult[], several: boolean): Ensemble {
  const learners = [...(results[0]?.ballots.keys() ?? [])]
  const sharing = (other: number, share: number): number[] =>
    learners.map((learner) => (learner === 0 ? 1 - share : Number(learner === other) * share))
  const others = learners.slice(1)
  return [
    sharing(0, 0),
    ...others.map((other) => sharing(other, SECOND_SHARE)),
    ...others.map((other) => sharing(other, 1)),
  ]
    .map((weights) => tuneThreshold(weights, results, several))
    .reduce((best, next) => (next.f1 > best.f1 + MIN_ADVANTAGE ? next : best))
}
