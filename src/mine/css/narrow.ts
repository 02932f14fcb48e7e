import type { Element } from 'domhandler'
import { parentElement } from '../../extract/nodes.ts'
import { spread } from '../collections.ts'
import { above, extended, matches, type Path, type Scopes, type Step, shortenings } from './path.ts'
import { neighbourTraits, positionTraits } from './position-traits.ts'
import { attributeTraitsOf, contentTraitsOf, negated, type Trait } from './traits.ts'

/** Elements of one tag name that a selector should and should not match. */
export interface Examples {
  wanted: Element[]
  unwanted: Element[]
  scopes: Scopes
}

interface Move {
  steps: Step[]
  cost: number
}

const HIGHEST_STEP = 14
const HIGHEST_CHEAP_STEP = 4
const HIGHEST_CONTENT_STEP = 2
const MOST_MOVES = 6
const UNWANTED_SAMPLE = 24
/** The share of wanted elements that may be given up to shut out more unwanted ones. */
const BEARABLE_LOSS = 0.12
/** How much of the unwanted a move must shut out to be worth one unit of cost. */
const PRICE_OF_COST = 0.09

function movesFor({ wanted, unwanted, scopes }: Examples, dearest: number): Move[] {
  const cheapOnly = dearest < Infinity
  const moves: Move[] = []
  const between: Step[] = []
  let level = [wanted[wanted.length >> 1] as Element, ...wanted]
  let others = spread(unwanted, 3)
  for (let height = 0; height <= HIGHEST_STEP; height++) {
    const [typical] = level
    if (!typical || typical.name === 'html') break
    if (cheapOnly && height > HIGHEST_CHEAP_STEP) break
    const tag = typical.name
    const traits: Trait[] = [...attributeTraitsOf(typical), ...positionTraits(level, scopes)]
    if (!cheapOnly) traits.push(...neighbourTraits(typical))
    if (!cheapOnly && height <= HIGHEST_CONTENT_STEP) {
      const foreign = others
        .filter(({ name }) => name === tag)
        .flatMap((other) => [...attributeTraitsOf(other), ...(height === 0 ? contentTraitsOf(other) : [])])
      traits.push(...foreign.map(negated), ...(height === 0 ? contentTraitsOf(typical) : []))
    }
    const reach = height === 0 ? 0 : 0.4 + height * 0.05
    const choices = [...new Map(traits.map((trait) => [trait.css, [trait]])).values()]
    for (const chosen of height > 0 ? [[], ...choices] : choices) {
      const step = { height, tag, traits: chosen }
      const cost = reach + (chosen[0]?.cost ?? (/^h\d$/.test(tag) ? 0.6 : 1.6))
      if (cost <= dearest) moves.push({ steps: [step], cost })
      // Naming every level between them tells apart what nested tables and lists confuse.
      if (height > 1 && !cheapOnly) moves.push({ steps: [...between, step], cost: cost + height * 0.5 })
    }
    if (height > 0) between.push({ height, tag, traits: [] })
    if (scopes.has(typical.parent)) break
    level = [
      ...new Set(
        level.flatMap((element) => (scopes.has(element.parent) ? [] : (parentElement(element) ?? []))),
      ),
    ]
    others = others.flatMap((element) => above(element, scopes) ?? [])
  }
  return moves.sort((a, b) => a.cost - b.cost)
}

function countMisses(path: Path, elements: Element[], scopes: Scopes, limit = Infinity): number {
  let misses = 0
  for (const element of elements) if (!matches(path, element, scopes) && ++misses > limit) break
  return misses
}

function bestMove(
  path: Path,
  moves: Move[],
  { wanted, unwanted, scopes }: Examples,
  loss: number,
): Path | undefined {
  const sample = spread(unwanted, UNWANTED_SAMPLE)
  const bearable = Math.floor(wanted.length * loss)
  let best: Path | undefined
  let bestWorth = -Infinity
  for (const { steps, cost } of moves) {
    if (1 - cost * PRICE_OF_COST <= bestWorth) break
    const next = extended(path, steps)
    if (!next) continue
    // Counting stops once the move has let through too many to be the best.
    const mostLeft = sample.length * (1 - cost * PRICE_OF_COST - bestWorth)
    let left = 0
    for (const element of sample) if (matches(next, element, scopes) && ++left > mostLeft) break
    if (left > mostLeft || left === sample.length) continue
    const shutOut = sample.length - left
    const lost = countMisses(next, wanted, scopes, bearable)
    if (lost > bearable) continue
    const worth = shutOut / sample.length - (lost > 0 ? 0.6 + lost / wanted.length : 0) - cost * PRICE_OF_COST
    if (shutOut > lost && worth > bestWorth) [best, bestWorth] = [next, worth]
  }
  return best
}

/**
 * Adds to a path, one condition at a time, whatever shuts out the most unwanted elements for its cost.
 * With `dearest`, only conditions up to that cost are used, and no wanted element is given up.
 */
export function narrow(start: Path, examples: Examples, dearest?: number): Path {
  const { scopes } = examples
  const remainingOf = (path: Path, from: Examples): Examples => ({
    wanted: from.wanted.filter((element) => matches(path, element, scopes)),
    unwanted: from.unwanted.filter((element) => matches(path, element, scopes)),
    scopes,
  })
  const initial = remainingOf(start, examples)
  let path = start
  let left = initial
  let rounds = 0
  for (; rounds < MOST_MOVES && left.unwanted.length > 0 && left.wanted.length > 0; rounds++) {
    const moves = movesFor(left, dearest ?? Infinity)
    const next = bestMove(path, moves, left, dearest === undefined ? BEARABLE_LOSS : 0)
    if (!next) break
    path = next
    left = remainingOf(path, left)
  }
  if (rounds < 2 || dearest !== undefined) return path

  // A later condition often makes an earlier one needless.
  const shutOut = initial.unwanted.length - left.unwanted.length
  const isAsGood = (shorter: Path): boolean =>
    (start[0] as Step).traits.every((trait) => shorter[0]?.traits.includes(trait)) &&
    countMisses(shorter, left.wanted, scopes, 0) === 0 &&
    countMisses(shorter, initial.unwanted, scopes) >= shutOut
  for (let shorter: Path | undefined = path; shorter; shorter = shortenings(path).find(isAsGood))
    path = shorter
  return path
}
