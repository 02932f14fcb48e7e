import { type AnyNode, isTag, isText } from 'domhandler'
import type { Part } from '../../extract/fields/locate.ts'
import { searchElements } from '../../extract/nodes.ts'
import { linesOf, textNodesOf } from '../../extract/text.ts'
import { cssName } from '../../mine/css/escape.ts'
import type { Wanted } from '../values/wanted.ts'
import type { Option } from './types.ts'

const FARTHEST = 12

/** Steps that count to the one of several texts that holds the value, from either end. */
function counting(step: 'line' | 'textNode', texts: string[], wanted: Wanted, extra: number): Option[] {
  const holding = texts.flatMap((text, index) =>
    Math.min(index, texts.length - index) < FARTHEST && wanted.findIn(text).length > 0 ? index : [],
  )
  const crowding = Math.max(0, Math.log(texts.length / 4) / 2)
  return holding.slice(0, 2).flatMap((index) =>
    [index, index - texts.length].map((place) => {
      const distance = place < 0 ? -place - 1 : place
      const cost = (place < 0 ? 0.9 : 0.4) + (distance > 0 ? 0.6 + distance * 0.3 : 0) + extra + crowding
      return { rule: { [step]: place }, cost, risk: distance > 0 ? 0.6 : 0, byPosition: distance > 0 }
    }),
  )
}

/** Leaves out the children that do not hold the value. */
function omitting(nodes: AnyNode[], wanted: Wanted): Option[] {
  const children = nodes.filter(isTag).filter((child) => textNodesOf(child).length > 0)
  const foreign = children.filter(
    (child) => !textNodesOf(child).some((text) => wanted.findIn(text).length > 0),
  )
  const tags = [...new Set(foreign.map(({ name }) => cssName(name)))]
  if (tags.length === 0 || children.length > FARTHEST) return []
  const ownTexts = nodes.filter((node) => isText(node) && /\S/.test(node.data)).length
  const cost = ownTexts === 1 && !nodes.some((node) => isTag(node) && node.name === 'br') ? 0.3 : 0.7
  const byTag = tags.length < 4 ? [{ rule: { omit: tags.join(', ') }, cost: cost + 0.2 }] : []
  return foreign.length === children.length ? [{ rule: { omit: '*' }, cost }, ...byTag] : byTag
}

/** Steps that take only the part of some nodes' text in which a value stands. The first takes it all. */
export function narrowingsOf(part: Part, wanted: Wanted, repeated: boolean): Option[] {
  const whole: Option = { rule: {}, cost: 0 }
  const pieces = textNodesOf(part)
  if (pieces.length === 1) {
    // On other pages, more links or a "see all" often follow a link, or a text on its label's line.
    const nodes = Array.isArray(part) ? part : part.children
    const isLoose =
      (Array.isArray(part) && !part.some(isTag)) || searchElements(nodes, {}, ({ name }) => name === 'a')
    const isText = wanted.needle !== undefined && !/^[^\p{L}\d]*\d[\d.,]*[^\p{L}\d]*$/u.test(pieces[0] ?? '-')
    return [whole, { rule: { textNode: 0 }, cost: isLoose && isText && !repeated ? -0.05 : 0.4 }]
  }
  const lines = linesOf(part)
  return [
    whole,
    ...(Array.isArray(part)
      ? omitting(part, wanted).map((option) => ({ ...option, cost: option.cost + 0.3 }))
      : omitting(part.children, wanted)),
    // Lists of results mark the words that were searched for, which splits their texts.
    ...counting('textNode', pieces, wanted, repeated ? 0.3 : 0),
    ...(lines.length > 1 ? counting('line', lines, wanted, repeated ? -0.1 : 0.05) : []),
  ]
}
