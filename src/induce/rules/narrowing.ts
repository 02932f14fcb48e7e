import { type AnyNode, isTag } from 'domhandler'
import { searchElements, toNodes } from '../../document/nodes.ts'
import { visibleLines, visibleTextNodes } from '../../document/text.ts'
import type { Part } from '../../extract/fields/locate.ts'
import { escapeCssName } from '../selectors/escape.ts'
import type { ExpectedValue } from '../values/expected.ts'
import { STEP_COST } from '../weights.ts'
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
  return holding.slice(0, 2).flatMap((index) =>
    [index, index - texts.length].map((position) => {
      const distance = position < 0 ? -position - 1 : position
      const cost =
        (position < 0 ? STEP_COST.last : STEP_COST.first) +
        (distance > 0 ? STEP_COST.counted + distance * STEP_COST.perPosition : 0) +
        extra
      return { rule: { [step]: position }, cost, byPosition: distance > 0 }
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
  const cost = STEP_COST.omit
  const byTag = tags.length < 4 ? [{ rule: { omit: tags.join(', ') }, cost: cost + STEP_COST.omitByTag }] : []
  return foreign.length === children.length ? [{ rule: { omit: '*' }, cost }, ...byTag] : byTag
}

/** Steps that take only the part of some nodes' text in which a value stands. The first takes it all. */
export function listNarrowings(part: Part, expected: ExpectedValue, repeated: boolean): RuleOption[] {
  const whole: RuleOption = { rule: {}, cost: 0 }
  const textNodes = visibleTextNodes(part)
  if (textNodes.length === 1) {
    // On other pages, more links or a "see all" often follow a link, or a text on its label's line.

    const isLoose =
      (Array.isArray(part) && !part.some(isTag)) || searchElements(part, {}, ({ name }) => name === 'a')
    const isText =
      expected.needle !== undefined && !/^[^\p{L}\d]*\d[\d.,]*[^\p{L}\d]*$/u.test(textNodes[0] ?? '-')
    return [
      whole,
      {
        rule: { textNode: 0 },
        cost: isLoose && isText && !repeated ? STEP_COST.firstOfLinks : STEP_COST.first,
      },
    ]
  }
  const lines = visibleLines(part)
  return [
    whole,
    ...omitSteps(toNodes(part), expected),
    // Lists of results mark the words that were searched for, which splits their texts.
    ...positionSteps('textNode', textNodes, expected, repeated ? STEP_COST.textNodeInList : 0),
    ...(lines.length > 1 ? positionSteps('line', lines, expected, 0) : []),
  ]
}
