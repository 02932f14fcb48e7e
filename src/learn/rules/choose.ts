import { groupBy, maxBy, shareOf, sumOf } from '../../mine/collections.ts'
import { ALIKE, likenessTo } from '../values/likeness.ts'
import { fallbackFor } from './fallback.ts'
import { type Candidate, isConstant, priorOf, type Scored, type Task } from './types.ts'

/** Rules to be tried in order. */
export interface Choice {
  rules: Scored[]
  /** What they give in each case. */
  texts: (string | undefined)[]
  hits: boolean[]
  price: number
  /** Every candidate, the best first. */
  ranking: Scored[]
}

/** What it costs to get a labelled case wrong, by what the rules give there. */
export interface Penalties {
  nothing: number
  other: number
  /** A value where there should be none. */
  surplus: number
}

export const STRICT: Penalties = { nothing: 8, other: 10, surplus: 8 }

const EVIDENCE_WEIGHT = 5
const ALTERNATIVE_COST = 1.5
const MOST_ALTERNATIVES = 4
/** How much dearer than the best rule another may be, and still count as a witness. */
const NEAR = 2.2

/** Prices each candidate by what it gives on the unlabelled cases, beside what the others give there. */
function score(candidates: Candidate[], task: Task, likeness: (text: string) => number): Scored[] {
  const unknown = task.cases.flatMap(({ wanted }, index) => (wanted === undefined ? index : []))
  const priced = candidates.map((candidate) => ({ ...candidate, price: priorOf(candidate, task) }))
  if (unknown.length === 0) return priced
  const mostHits = Math.max(...priced.map(({ hits }) => sumOf(hits, Number)))
  const fullest = priced.filter(({ hits }) => sumOf(hits, Number) === mostHits)
  // A value that never changes is rather the site's own, if a sound rule finds one that does.
  const near = Math.min(...fullest.map(({ price }) => price)) + NEAR
  const isLively = (rival: Scored): boolean =>
    !rival.byPosition &&
    rival.price <= near &&
    !isConstant(rival) &&
    shareOf(rival.texts, (text) => text && likeness(text) >= ALIKE) > 0.7
  const isStuck = fullest.some(isLively) ? isConstant : (): boolean => false
  const witnesses = fullest.filter((witness) => !isStuck(witness))
  const likeliest = unknown.map((index) => {
    // Rules from one place of the page tend to err together, so each place has one vote for a text.
    const votes = [...groupBy(witnesses, ({ texts }) => texts[index])].map(([text, voters]) => {
      const weights = [...groupBy(voters, ({ place }) => place).values()].map((same) =>
        Math.exp(-Math.min(...same.map(({ price, byPosition }) => price + (byPosition ? 1 : 0)))),
      )
      return { text, weight: sumOf(weights, Number) * (text === undefined ? 0.15 : likeness(text) ** 3) }
    })
    return maxBy(votes, ({ weight }) => weight)?.text
  })
  return priced.map((candidate) => {
    const faults = sumOf(unknown.entries(), ([rank, index]) => {
      const text = candidate.texts[index]
      const dissent = text === likeliest[rank] ? 0 : 0.4
      return dissent + (text === undefined ? 0.3 : 1 - likeness(text))
    })
    return {
      ...candidate,
      price:
        candidate.price + (EVIDENCE_WEIGHT * faults) / (unknown.length + 0.5) + (isStuck(candidate) ? 1 : 0),
    }
  })
}

function choiceOf(rules: Scored[], task: Task, penalties: Penalties, ranking: Scored[]): Choice {
  const answering = task.cases.map((_, index) => rules.find(({ texts }) => texts[index] !== undefined))
  const texts = answering.map((rule, index) => rule?.texts[index])
  const hits = answering.map((rule, index) => rule?.hits[index] ?? false)
  const faults = sumOf(task.cases.entries(), ([index, { wanted }]) => {
    const text = texts[index]
    if (wanted === undefined || hits[index]) return 0
    if (wanted === null) return text === undefined ? 0 : penalties.surplus
    return text === undefined ? penalties.nothing : penalties.other
  })
  const prices = rules.map(({ price }) => price)
  const price =
    Math.max(...prices) + sumOf(prices, Number) / 100 + ALTERNATIVE_COST * (rules.length - 1) + faults
  return { rules, texts, hits, price, ranking }
}

/** The cheapest list of rules for the labelled cases, by a beam search over the rules' patterns of success. */
function cover(ranking: Scored[], task: Task, penalties: Penalties): Choice | undefined {
  const patternOf = ({ texts, hits }: Scored): string =>
    task.cases
      .map(({ wanted }, index) => (wanted === undefined ? '' : hits[index] ? '+' : texts[index] ? 'x' : '-'))
      .join('')
  const distinct = [...groupBy(ranking, patternOf).values()].map(([best]) => best as Scored)
  let beam: Scored[][] = [[]]
  let best: Choice | undefined
  for (let length = 1; length <= MOST_ALTERNATIVES; length++) {
    const choices = beam
      .flatMap((rules) => distinct.filter((rule) => !rules.includes(rule)).map((rule) => [...rules, rule]))
      .map((rules) => choiceOf(rules, task, penalties, ranking))
      .sort((a, b) => a.price - b.price)
    if (choices[0] && (!best || choices[0].price < best.price)) best = choices[0]
    const hasGap = ({ texts }: Choice): boolean =>
      task.cases.some(({ wanted }, index) => wanted && !texts[index])
    beam = choices
      .filter(hasGap)
      .slice(0, 6)
      .map(({ rules }) => rules)
  }
  return best
}

/** The best rule, or several where the cases have several layouts. `extra` adds to a candidate's price. */
export function choose(
  candidates: Candidate[],
  task: Task,
  penalties: Penalties,
  extra: (candidate: Candidate) => number,
): Choice | undefined {
  const likeness = likenessTo(
    candidates
      .flatMap(({ texts, hits }) => texts.filter((_, index) => hits[index]) as string[])
      .sort((a, b) => a.length - b.length)
      .slice(0, 400),
  )
  const ranking = score(candidates, task, likeness)
    .map((scored) => ({ ...scored, price: scored.price + extra(scored) }))
    .sort((a, b) => a.price - b.price)
  const choice = cover(ranking, task, penalties)
  const fallback = choice && fallbackFor(choice, task, likeness)
  return fallback
    ? { ...choiceOf([...choice.rules, fallback], task, penalties, ranking), price: choice.price }
    : choice
}
