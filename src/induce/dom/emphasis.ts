import { type AnyNode, type Element, isTag, isText, type ParentNode } from 'domhandler'
import { wordSet } from '../../document/display.ts'
import { parentElement } from '../../document/nodes.ts'
import { fractionWhere, groupBy } from '../arrays.ts'
import { NOISE } from '../weights.ts'
import { HIGHLIGHT_CLASS } from '../words.ts'
import { descendantElements } from './elements.ts'

const INLINE = wordSet('b strong i em u mark sub sup wbr span font abbr acronym code q')
const MAX_NESTING = 4

function holdsOnlyText({ name, children }: Element, levels: number): boolean {
  return (
    INLINE.has(name) &&
    children.every((child) => !isTag(child) || (levels > 1 && holdsOnlyText(child, levels - 1)))
  )
}

function textAt(node: AnyNode | null): string {
  return node && isText(node) ? node.data : ''
}

function isInSentence(element: Element): boolean {
  const follows = /[\p{L},(]$/u.test(textAt(element.prev).trimEnd().slice(-1))
  const { class: name } = element.attribs
  if (name === undefined) return follows
  return HIGHLIGHT_CLASS.test(name) || (follows && /^\s*\p{L}/u.test(textAt(element.next)))
}

function styleKey(element: Element): string {
  const parent = parentElement(element)
  const { class: name, color } = element.attribs
  return `${parent?.parent && parentElement(parent)?.name} ${parent?.name} ${element.name} ${name} ${color}`
}

/** Elements that only stress words of a running text, as search results do, and so hold no field. */
export function findEmphasis(roots: ParentNode[]): Set<Element> {
  const inline = roots.flatMap((root) =>
    descendantElements(root).filter((element) => holdsOnlyText(element, MAX_NESTING)),
  )
  return new Set(
    [...groupBy(inline, styleKey).values()].flatMap((kind) =>
      fractionWhere(kind, isInSentence) >= NOISE.emphasisShare ? kind : kind.filter(isInSentence),
    ),
  )
}
