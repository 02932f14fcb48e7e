import { type Columns, FEATURES, type Feature } from '../../extract/text-model/features.ts'
import { pack } from '../../extract/text-model/packed.ts'
import { shortlist, spanScorer, type WeightedPlace } from '../../extract/text-model/ranker.ts'
import type { Place, RankerModel } from '../../extract/text-model/shapes.ts'
import { type Span, spanText } from '../../extract/text-model/tokens.ts'
import { traitsIn } from '../../extract/text-model/traits.ts'
import { type Contender, judge } from './contest.ts'
import { type Example, type Lesson, maxLengthOf, scatter } from './examples.ts'
import { Parameters } from './parameters.ts'
import { heaviest, isShort, rounded, savedWeights } from './saving.ts'

const EPOCHS = 6
/** A handful of texts is gone through more often. */
const MIN_STEPS = 200
const MAX_PLACE_WEIGHTS = 500
const MAX_TRAITS = 3000
/** A labelled span must win by this much, so that easy texts go on teaching what hard ones will need. */
const MARGIN = 3
const NEGLIGIBLE_SLOPE = 0.002

const FAR: Feature[] = ['word', 'shape']
const NEAR: Feature[] = [...FAR, 'kind', 'familiarity', 'spacedShape', 'shapePair', 'wordPair']
/** Which features are weighed at which tokens in and around a span. */
const PLACES: [Place['anchor'], number, Feature[]][] = [
  ['first', -3, FAR],
  ['first', -2, FAR],
  ['first', -1, [...NEAR, 'cue']],
  ['first', 0, FEATURES],
  ['first', 1, FAR],
  ['inside', 0, [...FAR, 'familiarity', 'gapBefore', 'shapePair', 'beginning', 'ending']],
  ['last', -1, FAR],
  ['last', 0, [...NEAR, 'gapAfter', 'lineEdge', 'ending']],
  ['last', 1, NEAR],
  ['last', 2, [...FAR, 'wordPair', 'familiarity']],
  ['last', 3, FAR],
]

interface Ranker {
  places: (WeightedPlace & { parameters: Parameters })[]
  lengths: Parameters
  traits: Parameters
  traitIds: Map<string, number>
  several: boolean
}

/** What stays true of a span from one epoch to the next. */
interface Facts {
  traits: Int32Array
  /** Whether it is labelled, or spells a labelled value. */
  right: boolean
}

function factsIn({ passage, spans, values }: Example, { traits, traitIds }: Ranker): (span: Span) => Facts {
  const { tokens } = passage
  const traitsOf = traitsIn(tokens)
  const keyOf = ({ first, last }: Span): number => first * tokens.length + last
  const labelled = new Set(spans.map(keyOf))
  const known = new Map<number, Facts>()
  const idOf = (trait: string): number => {
    const id = traitIds.get(trait) ?? traitIds.size
    traitIds.set(trait, id)
    traits.include(id)
    return id
  }
  return (span) => {
    const key = keyOf(span)
    const facts = known.get(key) ?? {
      traits: Int32Array.from(traitsOf(span).map(idOf)),
      right: labelled.has(key) || values.has(spanText(tokens, span)),
    }
    known.set(key, facts)
    return facts
  }
}

function addSlopes(ranker: Ranker, span: Contender & Facts, columns: Columns): void {
  const { first, last, slope } = span
  ranker.lengths.addSlope(last - first, slope)
  for (const id of span.traits) ranker.traits.addSlope(id, slope)
  for (const { anchor, at, features, parameters } of ranker.places) {
    const [from, to] = anchor === 'inside' ? [first, last] : [span[anchor], span[anchor]]
    for (const feature of features) {
      for (let position = from; position <= to; position++) {
        const id = columns[feature][position + at]
        if (id) parameters.addSlope(id, slope)
      }
    }
  }
}

function learnFrom(ranker: Ranker, { passage, spans }: Example, factsOf: (span: Span) => Facts): void {
  const { places, lengths, traits, several } = ranker
  const scoreOf = spanScorer(places, lengths.values, passage)
  const contenderOf = (span: Span): Contender & Facts => {
    const { first, last } = span
    const facts = factsOf(span)
    const score = facts.traits.reduce((sum, id) => sum + (traits.values[id] as number), scoreOf(first, last))
    return { first, last, score, slope: 0, traits: facts.traits, right: facts.right }
  }
  const size = { length: passage.tokens.length, maxLength: lengths.values.length, several }
  const wrong = shortlist(scoreOf, size)
    .flat()
    .map(contenderOf)
    .filter(({ right }) => !right)
  const labelled = spans.map(contenderOf)
  for (const span of labelled) span.score -= MARGIN
  judge(labelled, wrong, several)
  for (const span of [...labelled, ...wrong]) {
    if (Math.abs(span.slope) > NEGLIGIBLE_SLOPE) addSlopes(ranker, span, passage.columns)
  }
  for (const parameters of [lengths, traits, ...places.map((place) => place.parameters)]) parameters.step()
}

/** A log-linear model in which a text's spans compete with each other and with there being no value. */
export function trainRanker({ examples, lexicon, several }: Lesson): RankerModel {
  const ranker: Ranker = {
    places: PLACES.map(([anchor, at, features]) => {
      const parameters = new Parameters(lexicon.size)
      return { anchor, at, features, parameters, byId: parameters.values }
    }),
    lengths: new Parameters(maxLengthOf(examples)),
    traits: new Parameters(0),
    traitIds: new Map(),
    several,
  }
  const texts = examples.map((example, index) => ({ example, index, factsOf: factsIn(example, ranker) }))
  for (let epoch = 1; epoch <= Math.max(EPOCHS, MIN_STEPS / texts.length); epoch++) {
    texts.sort((a, b) => scatter((a.index + 1) * epoch) - scatter((b.index + 1) * epoch))
    for (const { example, factsOf } of texts) learnFrom(ranker, example, factsOf)
  }
  const names = [...ranker.traitIds.keys()]
  const traits = heaviest(ranker.traits.notable(), MAX_TRAITS).map(([id, weight]): [string, number] => [
    names[id] as string,
    rounded(weight),
  ])
  return {
    method: 'ranker',
    several,
    lengths: Array.from(ranker.lengths.values, rounded),
    places: ranker.places.map(({ anchor, at, parameters }) => ({
      anchor,
      at,
      weights: savedWeights(heaviest(parameters.notable(), MAX_PLACE_WEIGHTS), lexicon),
    })),
    traits: pack(traits.filter(([name]) => isShort(name))),
  }
}
