import type { Element, ParentNode } from 'domhandler'
import { parentElement } from '../../document/nodes.ts'
import { groupBy, largestGroup, sampleEvenly, shareOf } from '../arrays.ts'
import { descendantElements } from '../dom/elements.ts'
import { attributeConditions, type Condition } from './conditions.ts'
import { extendPath, matches, type ScopeRoots, type SelectorPath, writePath } from './path.ts'
import { refineSelector } from './refine.ts'

const SAMPLE_SIZE = 30
/** Names, headings and table columns cost no more than this. */
const CHEAP_COST = 2.7
const NAME_COST = 1.5

const indexes = new WeakMap<ParentNode, Map<string, Element[]>>()

function elementsNamed(scope: ParentNode, tag: string): Element[] {
  const index = indexes.get(scope) ?? groupBy(descendantElements(scope), ({ name }) => name)
  indexes.set(scope, index)
  return index.get(tag) ?? []
}

/** The name that all the elements share, and that the fewest others have. */
function findSharedName(elements: Element[], others: Element[]): Condition | undefined {
  const sample = sampleEvenly(others, SAMPLE_SIZE)
  return attributeConditions(elements[0] as Element)
    .filter(({ cost, matches }) => cost <= NAME_COST && elements.every(matches))
    .sort((a, b) => shareOf(sample, a.matches) - shareOf(sample, b.matches))[0]
}

function startingPath(wanted: Element[], others: Element[]): SelectorPath {
  const name = findSharedName(wanted, others)
  return [{ height: 0, tag: (wanted[0] as Element).name, conditions: name ? [name] : [] }]
}

/** The tag and the best name of some like elements, with nothing about where they stand. */
export function writeKindSelector(elements: Element[], others: Element[]): string {
  return writePath(startingPath(elements, others))
}

/** A selector with no name in it may match anything on the next page, so it gets a named ancestor or its parent. */
function addAnchor(path: SelectorPath, wanted: Element[], scopes: ScopeRoots): SelectorPath {
  if (path.some(({ conditions }) => conditions.some(({ cost }) => cost <= NAME_COST))) return path
  const kept = wanted.filter((element) => matches(path, element, scopes))
  let ancestor = kept[0] && parentElement(kept[0])
  for (
    let height = 1;
    ancestor && ancestor.name !== 'body' && !scopes.has(ancestor);
    height++, ancestor = parentElement(ancestor)
  ) {
    const name = findSharedName([ancestor], [])
    const longer = name && extendPath(path, [{ height, tag: ancestor.name, conditions: [name] }])
    if (longer && kept.every((element) => matches(longer, element, scopes))) return longer
  }
  const parent = kept[0] && parentElement(kept[0])
  const longer =
    parent &&
    !scopes.has(parent) &&
    path.length === 1 &&
    extendPath(path, [{ height: 1, tag: parent.name, conditions: [] }])
  const isBare = path[0]?.conditions.length === 0
  return isBare && longer && kept.every((element) => matches(longer, element, scopes)) ? longer : path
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
  const wanted = sampleEvenly(alike, SAMPLE_SIZE)
  const unwanted = pages
    .flatMap((page) => elementsNamed(page, (alike[0] as Element).name))
    .filter((element) => !chosen.has(element) && !tolerated?.has(element))
  const scopes = new Set(pages)
  return writePath(
    addAnchor(
      refineSelector(startingPath(wanted, unwanted), { positives: wanted, negatives: unwanted, scopes }),
      wanted,
      scopes,
    ),
  )
}

/** A record or a page, and the element in it that a field should read, if it has one. */
export interface FieldTarget {
  scope: ParentNode
  element: Element | undefined
}

/** A readable selector whose first match in each scope is, as nearly as CSS allows, the target's element. */
export function writeFieldSelector(targets: FieldTarget[]): string {
  const wanted = largestGroup(
    targets.flatMap(({ element }) => element ?? []),
    ({ name }) => name,
  )
  const tag = (wanted[0] as Element).name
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

  const needed = refineSelector(startingPath(wanted, [...earlier, ...later]), {
    positives: wanted,
    negatives: earlier,
    scopes,
  })
  // Where the element is missing, a later one must not take its place.
  const path = refineSelector(
    needed,
    { positives: wanted, negatives: sampleEvenly(later, SAMPLE_SIZE * 2), scopes },
    CHEAP_COST,
  )
  const ranks = rivals
    .filter(({ element }) => element)
    .map((rival) => rival.earlier.filter((element) => matches(path, element, scopes)).length)
  const [rank = 0] = largestGroup(ranks, (value) => value)
  return rank > 0 ? `${writePath(path)}:eq(${rank})` : writePath(path)
}
