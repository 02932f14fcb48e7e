import type { Element } from 'domhandler'
import { parentElement } from '../../document/nodes.ts'
import { sampleEvenly } from '../arrays.ts'
import { CONDITION_COST, REFINEMENT } from '../weights.ts'
import { attributeConditions, contentConditions, negate, type SelectorCondition } from './conditions.ts'
import {
  extendPath,
  listShorterPaths,
  matches,
  parentInScope,
  type ScopeRoots,
  type SelectorPath,
  type SelectorStep,
} from './path.ts'
import { positionConditions, siblingConditions } from './positions.ts'

/** Elements of one tag name that a selector should and should not match. */
export interface SelectorExamples {
  positives: Element[]
  negatives: Element[]
  scopes: ScopeRoots
}

interface Refinement {
  steps: SelectorStep[]
  cost: number
}

const MAX_HEIGHT = 14
const MAX_CHEAP_HEIGHT = 4
const MAX_CONTENT_HEIGHT = 2
const MAX_REFINEMENTS = 6
const NEGATIVE_SAMPLE_SIZE = 24

function listRefinements({ positives, negatives, scopes }: SelectorExamples, maxCost: number): Refinement[] {
  const cheapOnly = maxCost < Infinity
  const refinements: Refinement[] = []
  const between: SelectorStep[] = []
  let level = [positives[positives.length >> 1] as Element, ...positives]
  let others = sampleEvenly(negatives, 3)
  for (let height = 0; height <= MAX_HEIGHT; height++) {
    const [typical] = level
    if (!typical || typical.name === 'html') break
    if (cheapOnly && height > MAX_CHEAP_HEIGHT) break
    const tag = typical.name
    const conditions: SelectorCondition[] = [
      ...attributeConditions(typical),
      ...positionConditions(level, scopes),
    ]
    if (!cheapOnly) conditions.push(...siblingConditions(typical))
    if (!cheapOnly && height <= MAX_CONTENT_HEIGHT) {
      const foreign = others
        .filter(({ name }) => name === tag)
        .flatMap((other) => [
          ...attributeConditions(other),
          ...(height === 0 ? contentConditions(other) : []),
        ])
      conditions.push(...foreign.map(negate), ...(height === 0 ? contentConditions(typical) : []))
    }
    const reach = height === 0 ? 0 : CONDITION_COST.ancestor + height * CONDITION_COST.perLevel
    const choices = [...new Map(conditions.map((condition) => [condition.css, [condition]])).values()]
    for (const chosen of height > 0 ? [[], ...choices] : choices) {
      const step = { height, tag, conditions: chosen }
      const cost =
        reach + (chosen[0]?.cost ?? (/^h\d$/.test(tag) ? CONDITION_COST.inHeading : CONDITION_COST.inTag))
      if (cost <= maxCost) refinements.push({ steps: [step], cost })
      // Naming every level between them tells apart what nested tables and lists confuse.
      if (height > 1 && !cheapOnly)
        refinements.push({ steps: [...between, step], cost: cost + height * CONDITION_COST.perWrittenLevel })
    }
    if (height > 0) between.push({ height, tag, conditions: [] })
    if (scopes.has(typical.parent)) break
    level = [
      ...new Set(
        level.flatMap((element) => (scopes.has(element.parent) ? [] : (parentElement(element) ?? []))),
      ),
    ]
    others = others.flatMap((element) => parentInScope(element, scopes) ?? [])
  }
  return refinements.sort((a, b) => a.cost - b.cost)
}

function countMisses(path: SelectorPath, elements: Element[], scopes: ScopeRoots, limit = Infinity): number {
  let misses = 0
  for (const element of elements) if (!matches(path, element, scopes) && ++misses > limit) break
  return misses
}

function applyBestRefinement(
  path: SelectorPath,
  refinements: Refinement[],
  { positives, negatives, scopes }: SelectorExamples,
  loss: number,
): SelectorPath | undefined {
  const sample = sampleEvenly(negatives, NEGATIVE_SAMPLE_SIZE)
  const maxLost = Math.floor(positives.length * loss)
  let best: SelectorPath | undefined
  let bestScore = -Infinity
  for (const { steps, cost } of refinements) {
    if (1 - cost * REFINEMENT.perCost <= bestScore) break
    const next = extendPath(path, steps)
    if (!next) continue
    // Counting stops once a refinement has let through too many to be the best.
    const maxLeft = sample.length * (1 - cost * REFINEMENT.perCost - bestScore)
    let left = 0
    for (const element of sample) if (matches(next, element, scopes) && ++left > maxLeft) break
    if (left > maxLeft || left === sample.length) continue
    const excluded = sample.length - left
    const lost = countMisses(next, positives, scopes, maxLost)
    if (lost > maxLost) continue
    const score =
      excluded / sample.length -
      (lost > 0 ? REFINEMENT.anyLoss + lost / positives.length : 0) -
      cost * REFINEMENT.perCost
    if (excluded > lost && score > bestScore) [best, bestScore] = [next, score]
  }
  return best
}

/**
 * Adds to a path, one condition at a time, whatever shuts out the most negatives for its cost.
 * With `maxCost`, only conditions up to that cost are used, and no positive is given up.
 */
export function refineSelector(
  start: SelectorPath,
  examples: SelectorExamples,
  maxCost?: number,
): SelectorPath {
  const { scopes } = examples
  const keepMatching = (path: SelectorPath, from: SelectorExamples): SelectorExamples => ({
    positives: from.positives.filter((element) => matches(path, element, scopes)),
    negatives: from.negatives.filter((element) => matches(path, element, scopes)),
    scopes,
  })
  const initial = keepMatching(start, examples)
  let path = start
  let left = initial
  let rounds = 0
  for (; rounds < MAX_REFINEMENTS && left.negatives.length > 0 && left.positives.length > 0; rounds++) {
    const refinements = listRefinements(left, maxCost ?? Infinity)
    const next = applyBestRefinement(path, refinements, left, maxCost === undefined ? REFINEMENT.maxLoss : 0)
    if (!next) break
    path = next
    left = keepMatching(path, left)
  }
  if (rounds < 2 || maxCost !== undefined) return path

  // A later condition often makes an earlier one needless.
  const excluded = initial.negatives.length - left.negatives.length
  const isAsGood = (shorter: SelectorPath): boolean =>
    (start[0] as SelectorStep).conditions.every((condition) => shorter[0]?.conditions.includes(condition)) &&
    countMisses(shorter, left.positives, scopes, 0) === 0 &&
    countMisses(shorter, initial.negatives, scopes) >= excluded
  for (let shorter: SelectorPath | undefined = path; shorter; shorter = listShorterPaths(path).find(isAsGood))
    path = shorter
  return path
}
