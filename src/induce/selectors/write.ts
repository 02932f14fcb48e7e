import type { Element, ParentNode } from 'domhandler'
import { takeWhile } from 'es-toolkit'
import { compileSelector } from '../../document/select.ts'
import { fractionWhere, groupBy, largestGroup, memoizeWeakly, sampleEvenly } from '../arrays.ts'
import { elementsAbove } from '../dom/ancestors.ts'
import { descendantElements } from '../dom/elements.ts'
import { CHEAP_COST } from '../weights.ts'
import { attributeConditions, isName, type SelectorCondition } from './conditions.ts'
import { escapeCssName, quoteCssString } from './escape.ts'
import { extendPath, matches, type ScopeRoots, type SelectorPath, writePath } from './path.ts'
import { refineSelector } from './refine.ts'

const SAMPLE_SIZE = 30

const elementsByTag = memoizeWeakly((scope: ParentNode) =>
  groupBy(descendantElements(scope), ({ name }) => name),
)
const elementsNamed = (scope: ParentNode, tag: string): Element[] => elementsByTag(scope).get(tag) ?? []

/** The name that all the elements share, and that the fewest others have. */
function findSharedName(elements: Element[], others: Element[]): SelectorCondition | undefined {
  const sample = sampleEvenly(others, SAMPLE_SIZE)
  return attributeConditions(elements[0] as Element)
    .filter((condition) => isName(condition) && elements.every(condition.matches))
    .sort((a, b) => fractionWhere(sample, a.matches) - fractionWhere(sample, b.matches))[0]
}

function startingPath(positives: Element[], others: Element[]): SelectorPath {
  const name = findSharedName(positives, others)
  return [{ height: 0, tag: (positives[0] as Element).name, conditions: name ? [name] : [] }]
}

/** The tag and the best name of some similar elements, with nothing about where they stand. */
export function writeKindSelector(elements: Element[], others: Element[]): string {
  return writePath(startingPath(elements, others))
}

/** A selector with no name in it may match anything on the next page, so it gets a named ancestor or its parent. */
function addAnchor(path: SelectorPath, positives: Element[], scopes: ScopeRoots): SelectorPath {
  if (path.some(({ conditions }) => conditions.some(isName))) return path
  const kept = positives.filter((element) => matches(path, element, scopes))
  const ancestors = kept[0] ? elementsAbove(kept[0]).slice(1) : []
  const inScope = takeWhile(ancestors, (ancestor) => !scopes.has(ancestor))
  const named = takeWhile(inScope, ({ name }) => name !== 'body').flatMap((ancestor, at) => {
    const name = attributeConditions(ancestor).find(isName)
    return name ? { height: at + 1, tag: ancestor.name, conditions: [name] } : []
  })
  const isBare = path.length === 1 && path[0]?.conditions.length === 0
  const parent = isBare && inScope[0] ? [{ height: 1, tag: inScope[0].name, conditions: [] }] : []
  const longer = [...named, ...parent].map((step) => extendPath(path, [step]))
  return longer.find((each) => each && kept.every((element) => matches(each, element, scopes))) ?? path
}

/**
 * A readable selector for these elements and, as nearly as CSS allows, no others in the given pages or records.
 * It may or may not match those that are `tolerated`.
 */
export function writeSetSelector(
  elements: Element[],
  pages: ParentNode[],
  tolerated?: ReadonlySet<Element>,
): string {
  const alike = largestGroup(elements, ({ name }) => name)
  const chosen = new Set(alike)
  const positives = sampleEvenly(alike, SAMPLE_SIZE)
  const negatives = pages
    .flatMap((page) => elementsNamed(page, (alike[0] as Element).name))
    .filter((element) => !chosen.has(element) && !tolerated?.has(element))
  const scopes = new Set(pages)
  const path = refineSelector(startingPath(positives, negatives), { positives, negatives, scopes })
  return writePath(addAnchor(path, positives, scopes))
}

/** A record or a page, and the element in it that a field should read, if it has one. */
export interface FieldTarget {
  scope: ParentNode
  element: Element | undefined
}

/** A readable selector whose first match in each scope is, as nearly as CSS allows, the target's element. */
export function writeFieldSelector(targets: FieldTarget[]): string {
  const positives = largestGroup(
    targets.flatMap(({ element }) => element ?? []),
    ({ name }) => name,
  )
  const tag = (positives[0] as Element).name
  const scopes = new Set(targets.map(({ scope }) => scope))
  const rivals = targets.map(({ scope, element }) => {
    const all = elementsNamed(scope, tag)
    const index = element ? all.indexOf(element) : -1
    return index < 0
      ? { earlier: all, later: [] }
      : { earlier: all.slice(0, index), later: all.slice(index + 1), element }
  })
  const earlier = rivals.flatMap((rival) => rival.earlier)
  const later = rivals.flatMap((rival) => rival.later)

  const needed = refineSelector(startingPath(positives, [...earlier, ...later]), {
    positives,
    negatives: earlier,
    scopes,
  })
  // Where the element is missing, a later one must not take its place.
  const path = refineSelector(
    needed,
    { positives, negatives: sampleEvenly(later, SAMPLE_SIZE * 2), scopes },
    CHEAP_COST,
  )
  const ranks = rivals
    .filter(({ element }) => element)
    .map((rival) => rival.earlier.filter((element) => matches(path, element, scopes)).length)
  const [rank = 0] = largestGroup(ranks, (value) => value)
  return rank > 0 ? `${writePath(path)}:eq(${rank})` : writePath(path)
}

/** Selects an element by a text in it. A layout's outer cells hold that text too, so they are shut out. */
export function writeTextSelector(element: Element, text: string, name?: string): string {
  const tag = escapeCssName(element.name)
  const mayNest = /^(?:td|div|li)$/.test(tag) && !compileSelector(tag).first(element)
  return `${name ?? (mayNest ? `${tag}:not(:has(${tag}))` : tag)}:contains(${quoteCssString(text)})`
}
