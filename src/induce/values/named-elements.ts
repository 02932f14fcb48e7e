// An example may name the element that its value is in, where the page shows the same text in several.
import { type AnyNode, type Element, isTag } from 'domhandler'
import { searchElements } from '../../document/nodes.ts'
import { visibleText } from '../../document/text.ts'
import type { Part } from '../../extract/fields/locate.ts'
import { isWrapper } from '../../extract/records/runs.ts'
import type { Scope } from '../../extract/records/scope.ts'
import { contains, elementsAbove } from '../dom/ancestors.ts'
import type { ExpectedValue } from './expected.ts'

/** A record of several parts is read from copies, which share only their attributes with the page's elements. */
const isOneOf = (elements: Element[], element: Element): boolean =>
  !isWrapper(element) && elements.some(({ attribs }) => attribs === element.attribs)

/** Whether a node of a page or a record lies in one of the elements. */
export function liesWithin(node: AnyNode, elements: Element[], { anchor }: Scope): boolean {
  return (
    elementsAbove(node).some((above) => isOneOf(elements, above)) ||
    elements.some((element) => anchor?.parent && contains(element, anchor.parent))
  )
}

/** Those of the elements that are among some nodes, or inside them. */
export function findAmong(nodes: AnyNode[], elements: Element[]): Set<AnyNode> {
  const found = new Set<AnyNode>()
  searchElements(nodes, {}, (element) => {
    if (isOneOf(elements, element)) found.add(element)
    return false
  })
  return found
}

/** Whether a part of a page holds the value where its example says, and nowhere else. */
export function holdsNamedValue(part: Part | undefined, expected: ExpectedValue, scope: Scope): boolean {
  const { within } = expected
  if (!within || !part) return !within
  const nodes = [part].flat()
  if (nodes.every((node) => liesWithin(node, within, scope))) return true
  const omit = findAmong(
    nodes.flatMap((node) => (isTag(node) || !('children' in node) ? node : node.children)),
    within,
  )
  return omit.size > 0 && expected.findIn(visibleText(nodes, { omit })).length === 0
}
