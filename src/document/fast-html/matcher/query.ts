// Searches a scope for the selectors of the subset that ../index.ts states.
import { isTraversal, type PseudoSelector, SelectorType, type Selector as Token } from 'css-what'
import type { Element } from 'domhandler'
import { searchElements } from '../../nodes.ts'
import type { Visitor } from '../../prefilter.ts'
import {
  type ElementTest,
  getInnerSelectors,
  isPositional,
  isScope,
  isSiblingCombinator,
  type Query,
  SCOPE,
} from '../../selector-syntax.ts'
import { anyOf, compileComplex, MatchContext, type Matcher, searchFrom } from './complex.ts'
import { mergePrefilters } from './prefilter.ts'

const UNIVERSAL: Token = { type: SelectorType.Universal, namespace: null }

const inScope: Matcher = (element, context) => context.contains(element)

function collect(test: Matcher, search: (context: MatchContext, visit: Visitor<Element>) => unknown): Query {
  return (scope, limit) => {
    const context = new MatchContext(scope)
    const found: Element[] = []
    search(context, (element) => test(element, context) && found.push(element) >= limit)
    return found
  }
}

/** Selectors that match below the scope, all in one pass. */
function compilePlain(list: Token[][], xml: boolean): Query {
  const parts = list.map((tokens) =>
    compileComplex(tokens, xml, tokens.some(isTraversal) ? inScope : undefined),
  )
  const prefilter = mergePrefilters(parts.map((part) => part.prefilter))
  return collect(anyOf(parts.map(({ test }) => test)), ({ scope }, visit) =>
    searchElements(scope, prefilter, visit),
  )
}

/** A selector that begins with `:scope`, and so may match the scope itself or its siblings. */
function compileAnchored(tokens: Token[], xml: boolean): Query {
  const { test, prefilter } = compileComplex(tokens, xml)
  const combinators = tokens.filter(isTraversal)
  return collect(test, ({ anchor }, visit) => anchor && searchFrom(anchor, combinators, prefilter, visit))
}

/** The matches that a position keeps, as arguments of `slice`. */
function toRange({ name, data }: PseudoSelector): [start: number, end: number] | undefined {
  const index = Number(data)
  if (name === 'last' || (name === 'eq' && index === -1)) return [-1, Infinity]
  if (name === 'first') return [0, 1]
  if (!(data !== null && index >= 0)) return undefined
  return name === 'lt' ? [0, index] : name === 'gt' ? [index + 1, Infinity] : [index, index + 1]
}

function mentionsScope(token: Token): boolean {
  return isScope(token) || getInnerSelectors(token).flat().some(mentionsScope)
}

function compileSingle(tokens: Token[], xml: boolean): Query | undefined {
  const split = tokens.findIndex(isPositional)
  if (split < 0) return isScope(tokens[0]) ? compileAnchored(tokens, xml) : compilePlain([tokens], xml)
  const range = toRange(tokens[split] as PseudoSelector)
  if (!range) return undefined
  const [start, end] = range
  const head = compileSingle([...tokens.slice(0, split), UNIVERSAL], xml) as Query
  const pick: Query = (scope) => head(scope, end).slice(start, end)
  const rest = tokens.slice(split + 1)
  if (!rest[0]) return pick
  const keepsOne = start === -1 || end === start + 1
  const tail =
    keepsOne && isTraversal(rest[0]) && !rest.some(mentionsScope) && compileSingle([SCOPE, ...rest], xml)
  return tail ? (scope, limit) => pick(scope, 1).flatMap((element) => tail(element, limit)) : undefined
}

function matchesBelowScope(tokens: Token[]): boolean {
  const combinator = tokens.find(isTraversal)
  return !isScope(tokens[0]) || (combinator !== undefined && !isSiblingCombinator(combinator))
}

export function compileQuery(list: Token[][], xml: boolean): Query | undefined {
  if (list.length === 1) return compileSingle(list[0] as Token[], xml)
  return list.every(matchesBelowScope) && !list.flat().some(isPositional)
    ? compilePlain(list, xml)
    : undefined
}

export function compileTest(list: Token[][], xml: boolean): ElementTest {
  const test = anyOf(list.map((tokens) => compileComplex(tokens, xml).test))
  return (element) => test(element, new MatchContext(element))
}
