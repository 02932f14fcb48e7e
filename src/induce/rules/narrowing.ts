import { type AnyNode, isTag, isText } from 'domhandler'
import { searchElements } from '../../document/nodes.ts'
import { visibleLines, visibleTextNodes } from '../../document/text.ts'
import type { Part } from '../../extract/fields/locate.ts'
import { escapeCssName } from '../selectors/escape.ts'
import type { ExpectedValue } from '../values/expected.ts'
import type { RuleOption } from './types.ts'

const MAX_DISTANCE = 12

/** Steps that count to the one of several texts that holds the value, from either end. */
function positionSteps(
  step: 'line' | 'textNode',
  texts: string[],
  expected: ExpectedValue,
  extra: number,
): RuleOption[] {
  const holding = texts.flatMap((text, index) =>
    Math.min(index, texts.length - index) < MAX_DISTANCE && expected.findIn(text).length > 0 ? index : [],
  )
  const crowding = Math.max(0, Math.log(texts.length / 4) / 2)
  return holding.slice(0, 2).flatMap((index) =>
    [index, index - texts.length].map((position) => {
      const distance = position < 0 ? -position - 1 : position
      const cost = (position < 0 ? 0.9 : 0.4) + (distance > 0 ? 0.6 + distance * 0.3 : 0) + extra + crowding
      return { rule: { [step]: position }, cost, risk: distance > 0 ? 0.6 : 0, byPosition: distance > 0 }
    }),
  )
}

/** Leaves out the children that do not hold the value. */
function omitSteps(nodes: AnyNode[], expected: ExpectedValue): RuleOption[] {
  const children = nodes.filter(isTag).filter((child) => visibleTextNodes(child).length > 0)
  const foreign = children.filter(
    (child) => !visibleTextNodes(child).some((text) => expected.findIn(text).length > 0),
  )
  const tags = [...new Set(foreign.map(({ name }) => escapeCssName(name)))]
  if (tags.length === 0 || children.length > MAX_DISTANCE) return []
  const ownTexts = nodes.filter((node) => isText(node) && /\S/.test(node.data)).length
  const cost = ownTexts === 1 && !nodes.some((node) => isTag(node) && node.name === 'br') ? 0.3 : 0.7
  const byTag = tags.length < 4 ? [{ rule: { omit: tags.join(', ') }, cost: cost + 0.2 }] : []
  return foreign.length === children.length ? [{ rule: { omit: '*' }, cost }, ...byTag] : byTag
}

/** Steps that take only the part of some nodes' text in which a value stands. The first takes it all. */
export function listNarrowings(part: Part, expected: ExpectedValue, repeated: boolean): RuleOption[] {
  const whole: RuleOption = { rule: {}, cost: 0 }
  const textNodes = visibleTextNodes(part)
  if (textNodes.length === 1) {
    // On other pages, more links or a "see all" often follow a link, or a text on its label's line.
    const nodes = Array.isArray(part) ? part : part.children
    const isLoose =
      (Array.isArray(part) && !part.some(isTag)) || searchElements(nodes, {}, ({ name }) => name === 'a')
    const isText =
      expected.needle !== undefined && !/^[^\p{L}\d]*\d[\d.,]*[^\p{L}\d]*$/u.test(textNodes[0] ?? '-')
    return [whole, { rule: { textNode: 0 }, cost: isLoose && isText && !repeated ? -0.05 : 0.4 }]
  }
  const lines = visibleLines(part)
  return [
    whole,
    ...(Array.isArray(part)
      ? omitSteps(part, expected).map((option) => ({ ...option, cost: option.cost + 0.3 }))
      : omitSteps(part.children, expected)),
    // Lists of results mark the words that were searched for, which splits their texts.
    ...positionSteps('textNode', textNodes, expected, repeated ? 0.3 : 0),
    ...(lines.length > 1 ? positionSteps('line', lines, expected, repeated ? -0.1 : 0.05) : []),
  ]
}
