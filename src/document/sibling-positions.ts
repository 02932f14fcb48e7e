import { type Element, isTag, type ParentNode } from 'domhandler'

/** An element's place among its sibling elements, from 0. */
interface Position {
  child: number
  ofType: number
  siblings: { count: number; ofType: Map<string, number> }
}

// Counted once for all siblings: counting for each one would be quadratic in a long table.
const positions = new WeakMap<ParentNode, Map<Element, Position>>()

function countChildren(parent: ParentNode): Map<Element, Position> {
  const counted = new Map<Element, Position>()
  const siblings = { count: 0, ofType: new Map<string, number>() }
  for (const child of parent.children) {
    if (!isTag(child)) continue
    const ofType = siblings.ofType.get(child.name) ?? 0
    siblings.ofType.set(child.name, ofType + 1)
    counted.set(child, { child: siblings.count++, ofType, siblings })
  }
  positions.set(parent, counted)
  return counted
}

function getPosition(element: Element): Position {
  const parent = element.parent as ParentNode
  return positions.get(parent)?.get(element) ?? (countChildren(parent).get(element) as Position)
}

/** For each `:nth-*` pseudo-class, the number that it tests, from 0. */
export const ordinals = new Map<string, (element: Element) => number>([
  ['nth-child', (element) => getPosition(element).child],
  ['nth-of-type', (element) => getPosition(element).ofType],
  [
    'nth-last-child',
    (element) => {
      const { child, siblings } = getPosition(element)
      return siblings.count - 1 - child
    },
  ],
  [
    'nth-last-of-type',
    (element) => {
      const { ofType, siblings } = getPosition(element)
      return (siblings.ofType.get(element.name) ?? 0) - 1 - ofType
    },
  ],
])
