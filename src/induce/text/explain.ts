import type { Feature } from '../../extract/text-model/features.ts'
import { unpack } from '../../extract/text-model/packed.ts'
import type {
  Detector,
  FinderModel,
  HmmModel,
  PositionWeights,
  RapierRule,
  TokenCondition,
} from '../../extract/text-model/schema.ts'

const SHOWN = 3

const quoted = (value: string): string => JSON.stringify(value)
const SHAPE_NAMES = new Map([
  ['aa', 'lower case'],
  ['A', 'an initial'],
  ['AA', 'all capitals'],
  ['Aa', 'capitalised'],
  ['aA', 'mixed case'],
  ['caseless', 'a word'],
])
const CASE_NAMES = new Map([
  ['capital', 'written with a capital'],
  ['lower', 'written without a capital'],
  ['none', 'without letter case'],
])
const FAMILIARITY_NAMES = new Map([
  ['everyday', 'an everyday word'],
  ['known', 'a familiar name'],
  ['new', 'unfamiliar'],
])
const EDGE_NAMES = new Map([
  ['first last', 'alone in its line'],
  ['first earlier', 'at the start of a line'],
  ['later last', 'at the end of a line'],
  ['later earlier', 'in the middle of a line'],
])
const GAP_NAMES = new Map([
  ['none', 'no space'],
  ['space', 'a space'],
  ['wide', 'a wide space'],
  ['line', 'a line break'],
  ['paragraph', 'a paragraph break'],
])

/** The features that can be put in plain words, which include all that rules test. */
const WORDINGS: Partial<Record<Feature, (value: string) => string>> = {
  word: quoted,
  kind: (kind) => (kind === 'punctuation' ? kind : `a ${kind}`),
  case: (letterCase) => CASE_NAMES.get(letterCase) ?? letterCase,
  shape: (shape) => SHAPE_NAMES.get(shape) ?? `like ${quoted(shape)}`,
  gapBefore: (gap) => `after ${GAP_NAMES.get(gap)}`,
  gapAfter: (gap) => `before ${GAP_NAMES.get(gap)}`,
  lineEdge: (edge) => EDGE_NAMES.get(edge) ?? edge,
  lineHead: (word) => `in a line that begins with ${quoted(word)}`,
  familiarity: (value) => {
    const [familiarity = '', letterCase = ''] = value.split(' ')
    return `${FAMILIARITY_NAMES.get(familiarity)}, ${CASE_NAMES.get(letterCase)}`
  },
  cue: (word) => `next after ${quoted(word)}`,
}

function tokenName(anchor: PositionWeights['anchor'], at: number): string {
  if (anchor === 'inside') return 'a token inside'
  if (at === 0) return `its ${anchor} token`
  const [side, distance] = [at < 0 ? 'before' : 'after', Math.abs(at)]
  const from = at < 0 === (anchor === 'first') ? 'it' : `its ${anchor}`
  return distance === 1 ? `the token ${side} ${from}` : `the token ${distance} places ${side} ${from}`
}

function describePattern(anchor: PositionWeights['anchor'], pattern: TokenCondition[]): string[] {
  const byToken = new Map<number, Set<string>>()
  for (const { at, feature, oneOf } of pattern.toSorted((a, b) => a.at - b.at)) {
    const wording = oneOf.map(WORDINGS[feature] ?? quoted).join(' or ')
    byToken.set(at, (byToken.get(at) ?? new Set<string>()).add(wording))
  }
  return [...byToken].map(([at, wordings]) => `${tokenName(anchor, at)} is ${[...wordings].join(', ')}`)
}

function describeBoundaries(starts: Detector[], ends: Detector[]): string[] {
  const strongest = (detectors: Detector[], anchor: PositionWeights['anchor'], verb: string): string[] =>
    detectors
      .slice(0, SHOWN)
      .map(({ pattern }) => `a value ${verb} where ${describePattern(anchor, pattern).join('; ')}`)
  return [...strongest(starts, 'first', 'starts'), ...strongest(ends, 'last', 'ends')]
}

function describeRapierRule({ start, inside, end, minLength, maxLength }: RapierRule): string {
  const length = minLength === maxLength ? minLength : `${minLength} to ${maxLength}`
  const clauses = [
    ...describePattern('first', start),
    ...describePattern('inside', inside),
    ...describePattern('last', end),
  ]
  return `a value has ${length} ${maxLength === 1 ? 'token' : 'tokens'}, where ${clauses.join('; ')}`
}

function describeTopWeights(places: PositionWeights[]): string[] {
  // Positions that look into the span mostly repeat, for short values, what the others say.
  const outward = places.filter(({ anchor, at }) => (anchor === 'first' ? at <= 0 : at >= 0))
  const signs = outward.flatMap(({ anchor, at, weights }) =>
    weights
      .filter(({ feature }) => WORDINGS[feature])
      .flatMap(({ feature, values }) =>
        unpack(values).map(([value, weight]) => ({
          anchor,
          weight,
          condition: { at, feature, oneOf: [value] },
        })),
      ),
  )
  return signs
    .sort((a, b) => b.weight - a.weight)
    .slice(0, 2 * SHOWN)
    .map(({ anchor, condition }) => `a value is likelier where ${describePattern(anchor, [condition])}`)
}

/** Prefix and suffix states stand in the order of their distance, and list their most telling words first. */
function describeHmm({ states }: HmmModel): string[] {
  const explainSide = (role: string, anchor: PositionWeights['anchor'], step: number): string[] =>
    states
      .filter((state) => state.role === role)
      .flatMap(({ emits }, index) => {
        const words = unpack(emits.find(({ feature }) => feature === 'word')?.values ?? '').slice(0, SHOWN)
        if (words.length === 0) return []
        const pattern: TokenCondition[] = [
          { at: step * (index + 1), feature: 'word', oneOf: words.map(([word]) => word) },
        ]
        return `a value is likelier where ${describePattern(anchor, pattern)}`
      })
  return [...explainSide('prefix', 'first', -1), ...explainSide('suffix', 'last', 1)]
}

/** A model's strongest rules, in words. */
export function explain(model: FinderModel): string[] {
  switch (model.method) {
    case 'hmm':
      return describeHmm(model)
    case 'rapier':
      return model.rules.slice(0, SHOWN).map(describeRapierRule)
    case 'bwi':
      return describeBoundaries(model.start, model.end)
    case 'lp2':
      return describeBoundaries(model.start.tagging, model.end.tagging)
    case 'ranker':
      return describeTopWeights(model.places)
  }
}
