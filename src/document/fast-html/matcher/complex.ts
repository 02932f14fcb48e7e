import { isTraversal, SelectorType, type Selector as Token } from 'css-what'
import { type Element, isTag, type ParentNode } from 'domhandler'
import { closest, parentElement, searchElements, siblingElement } from '../../nodes.ts'
import type { SelectorPrefilter, Visitor } from '../../prefilter.ts'
import { getScopeElement, isScope, isSiblingCombinator, SCOPE } from '../../selector-syntax.ts'
import { buildPrefilter } from './prefilter.ts'
import { compileSimple } from './simple.ts'

const MIN_WALKS_TO_MEMOIZE = 16

/** One search, from one scope. */
export class MatchContext {
  readonly scope: ParentNode
  #walks = 0
  #memos: Map<Matcher, Map<Element, boolean>> | undefined

  constructor(scope: ParentNode) {
    this.scope = scope
  }

  get anchor(): Element | undefined {
    return getScopeElement(this.scope)
  }

  contains(element: Element): boolean {
    const { scope } = this
    return !isTag(scope) || closest(element, (above) => above === scope) !== undefined
  }

  /** A test's cached results. A short search caches none, as that would cost more than it saves. */
  getMemo(test: Matcher): Map<Element, boolean> | undefined {
    if (++this.#walks < MIN_WALKS_TO_MEMOIZE) return undefined
    this.#memos ??= new Map()
    const memo = this.#memos.get(test) ?? new Map<Element, boolean>()
    this.#memos.set(test, memo)
    return memo
  }
}

export type Matcher = (element: Element, context: MatchContext) => boolean
type Step = (element: Element) => Element | undefined

const previous: Step = (element) => siblingElement(element, 'prev')
const next: Step = (element) => siblingElement(element, 'next')

/** Whether any element along a path passes. Results are cached, or long paths would be walked again and again. */
function anyAlong(step: Step, test: Matcher): Matcher {
  return (element, context) => {
    const memo = context.getMemo(test)
    const walked: Element[] = []
    let answer: boolean | undefined
    for (let other = step(element); other && answer === undefined; other = step(other)) {
      if (memo) walked.push(other)
      answer = memo?.get(other) ?? (test(other, context) || undefined)
    }
    for (const other of walked) memo?.set(other, answer ?? false)
    return answer ?? false
  }
}

function oneStep(step: Step, test: Matcher): Matcher {
  return (element, context) => {
    const other = step(element)
    return other !== undefined && test(other, context)
  }
}

/** For a parent's test that reads its content, which would be done again for each child. */
function memoized(test: Matcher): Matcher {
  return (element, context) => {
    const memo = context.getMemo(test)
    const answer = memo?.get(element) ?? test(element, context)
    memo?.set(element, answer)
    return answer
  }
}

function compileCombinator(combinator: Token, left: Matcher): Matcher {
  const { type } = combinator
  const walk = type === SelectorType.Child || type === SelectorType.Adjacent ? oneStep : anyAlong
  return walk(isSiblingCombinator(combinator) ? previous : parentElement, left)
}

/** Visits what a relative selector can reach from an element. Returns whether the visitor stopped the search. */
export function searchFrom(
  element: Element,
  combinators: Token[],
  prefilter: SelectorPrefilter,
  visit: Visitor<Element>,
): boolean {
  if (combinators.length === 0) return visit(element)
  if (!isSiblingCombinator(combinators[0])) return searchElements(element, prefilter, visit)
  const steps = combinators.filter(isSiblingCombinator)
  let left = steps.every(({ type }) => type === SelectorType.Adjacent) ? steps.length : Infinity
  for (let sibling = next(element); sibling && left-- > 0; sibling = next(sibling))
    if (searchElements([sibling], prefilter, visit)) return true
  return false
}

/** `:has(~ a b)` asks for a later sibling that is `a:has(b)`, a result that all the siblings can share. */
function compileHasSibling([combinator, ...tokens]: Token[], xml: boolean): Matcher {
  const split = tokens.findIndex(isTraversal)
  const { test } = compileComplex(split < 0 ? tokens : tokens.slice(0, split), xml)
  const sibling = split < 0 ? test : bothOf(test, compileHas(tokens.slice(split), xml))
  return (combinator?.type === SelectorType.Adjacent ? oneStep : anyAlong)(next, sibling)
}

function compileHas(tokens: Token[], xml: boolean): Matcher {
  const [first] = tokens
  if (isSiblingCombinator(first)) return compileHasSibling(tokens, xml)
  const lead: Token[] = first && isTraversal(first) ? [SCOPE] : [SCOPE, { type: SelectorType.Descendant }]
  const relative = isScope(first) ? tokens : [...lead, ...tokens]
  const { test, prefilter } = compileComplex(relative, xml)
  const combinators = relative.filter(isTraversal)
  return (element) => {
    const context = new MatchContext(element)
    return searchFrom(element, combinators, prefilter, (other) => test(other, context))
  }
}

export function anyOf(tests: Matcher[]): Matcher {
  return tests.reduce((a, b) => (element, context) => a(element, context) || b(element, context))
}

function compileToken(token: Token, xml: boolean): Matcher {
  if (isScope(token)) return (element, context) => element === context.anchor
  if (token.type !== SelectorType.Pseudo || !Array.isArray(token.data)) return compileSimple(token, xml)
  if (token.name === 'has') return anyOf(token.data.map((tokens) => compileHas(tokens, xml)))
  const inner = anyOf(token.data.map((tokens) => compileComplex(tokens, xml).test))
  return token.name === 'not' ? (element, context) => !inner(element, context) : inner
}

function bothOf(a: Matcher, b: Matcher): Matcher {
  return (element, context) => a(element, context) && b(element, context)
}

/** Tests from right to left. `leftmost` is a further condition on the first compound. */
export function compileComplex(
  tokens: Token[],
  xml: boolean,
  leftmost?: Matcher,
): { test: Matcher; prefilter: SelectorPrefilter } {
  const split = tokens.findLastIndex(isTraversal)
  const compound = tokens.slice(split + 1)
  const tests = compound.map((token) => compileToken(token, xml))
  const combinator = tokens[split]
  const left = combinator && compileComplex(tokens.slice(0, split), xml, leftmost)
  const readsParent =
    combinator?.type === SelectorType.Child &&
    tokens.slice(0, split).some((token) => token.type === SelectorType.Pseudo && !isScope(token))
  const rest = left ? compileCombinator(combinator, readsParent ? memoized(left.test) : left.test) : leftmost
  return {
    test: (rest ? [...tests, rest] : tests).reduce(bothOf),
    prefilter: buildPrefilter(compound, xml, combinator, left?.prefilter),
  }
}
