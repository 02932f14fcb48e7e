import { FEATURES, type Feature, type FeatureColumns } from '../../extract/text-model/features.ts'
import { pack } from '../../extract/text-model/packed.ts'
import { shortlist, spanScorer, type WeightedPosition } from '../../extract/text-model/ranker.ts'
import type { PositionWeights, RankerModel } from '../../extract/text-model/schema.ts'
import { compileSpanFeatures } from '../../extract/text-model/span-features.ts'
import { spanText, type TokenSpan } from '../../extract/text-model/tokens.ts'
import { AdaGradWeights } from './adagrad.ts'
import { maxValueLength, quasiRandom, type TextExample, type TextTrainingSet } from './examples.ts'
import { isShort, largestWeights, rounded, serializeWeights } from './serialize.ts'
import { computeGradients, type TrainingSpan } from './softmax-loss.ts'

const EPOCHS = 6
/** A handful of texts is gone through more often. */
const MIN_STEPS = 200
const MAX_POSITION_WEIGHTS = 500
const MAX_TRAITS = 3000
/** A labelled span must win by this much, so that easy texts go on teaching what hard ones will need. */
const MARGIN = 3
const MIN_GRADIENT = 0.002

const FAR: Feature[] = ['word', 'shape']
const NEAR: Feature[] = [...FAR, 'kind', 'familiarity', 'spacedShape', 'shapePair', 'wordPair']
/** Which features are weighed at which tokens in and around a span. */
const POSITIONS: [PositionWeights['anchor'], number, Feature[]][] = [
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
  places: (WeightedPosition & { parameters: AdaGradWeights })[]
  lengths: AdaGradWeights
  traits: AdaGradWeights
  traitIds: Map<string, number>
  several: boolean
}

/** What stays true of a span from one epoch to the next. */
interface SpanFacts {
  traits: Int32Array
  /** Whether it is labelled, or spells a labelled value. */
  right: boolean
}

function cacheSpanFacts(
  { tokenized, spans, values }: TextExample,
  { traits, traitIds }: Ranker,
): (span: TokenSpan) => SpanFacts {
  const { tokens } = tokenized
  const listFeatures = compileSpanFeatures(tokens)
  const getSpanKey = ({ first, last }: TokenSpan): number => first * tokens.length + last
  const labelled = new Set(spans.map(getSpanKey))
  const known = new Map<number, SpanFacts>()
  const getFeatureId = (trait: string): number => {
    const id = traitIds.get(trait) ?? traitIds.size
    traitIds.set(trait, id)
    traits.include(id)
    return id
  }
  return (span) => {
    const key = getSpanKey(span)
    const facts = known.get(key) ?? {
      traits: Int32Array.from(listFeatures(span).map(getFeatureId)),
      right: labelled.has(key) || values.has(spanText(tokens, span)),
    }
    known.set(key, facts)
    return facts
  }
}

function addGradients(ranker: Ranker, span: TrainingSpan & SpanFacts, columns: FeatureColumns): void {
  const { first, last, gradient } = span
  ranker.lengths.addGradient(last - first, gradient)
  for (const id of span.traits) ranker.traits.addGradient(id, gradient)
  for (const { anchor, at, features, parameters } of ranker.places) {
    const [from, to] = anchor === 'inside' ? [first, last] : [span[anchor], span[anchor]]
    for (const feature of features) {
      for (let position = from; position <= to; position++) {
        const id = columns[feature][position + at]
        if (id) parameters.addGradient(id, gradient)
      }
    }
  }
}

function trainStep(
  ranker: Ranker,
  { tokenized, spans }: TextExample,
  factsOf: (span: TokenSpan) => SpanFacts,
): void {
  const { places, lengths, traits, several } = ranker
  const scoreSpan = spanScorer(places, lengths.values, tokenized)
  const toTrainingSpan = (span: TokenSpan): TrainingSpan & SpanFacts => {
    const { first, last } = span
    const facts = factsOf(span)
    const score = facts.traits.reduce(
      (sum, id) => sum + (traits.values[id] as number),
      scoreSpan(first, last),
    )
    return { first, last, score, gradient: 0, traits: facts.traits, right: facts.right }
  }
  const size = { length: tokenized.tokens.length, maxLength: lengths.values.length, several }
  const wrong = shortlist(scoreSpan, size)
    .flat()
    .map(toTrainingSpan)
    .filter(({ right }) => !right)
  const labelled = spans.map(toTrainingSpan)
  for (const span of labelled) span.score -= MARGIN
  computeGradients(labelled, wrong, several)
  for (const span of [...labelled, ...wrong]) {
    if (Math.abs(span.gradient) > MIN_GRADIENT) addGradients(ranker, span, tokenized.columns)
  }
  for (const parameters of [lengths, traits, ...places.map((position) => position.parameters)])
    parameters.step()
}

/** A log-linear model in which a text's spans compete with each other and with there being no value. */
export function trainRanker({ examples, lexicon, several }: TextTrainingSet): RankerModel {
  const ranker: Ranker = {
    places: POSITIONS.map(([anchor, at, features]) => {
      const parameters = new AdaGradWeights(lexicon.size)
      return { anchor, at, features, parameters, byId: parameters.values }
    }),
    lengths: new AdaGradWeights(maxValueLength(examples)),
    traits: new AdaGradWeights(0),
    traitIds: new Map(),
    several,
  }
  const texts = examples.map((example, index) => ({
    example,
    index,
    factsOf: cacheSpanFacts(example, ranker),
  }))
  for (let epoch = 1; epoch <= Math.max(EPOCHS, MIN_STEPS / texts.length); epoch++) {
    texts.sort((a, b) => quasiRandom((a.index + 1) * epoch) - quasiRandom((b.index + 1) * epoch))
    for (const { example, factsOf } of texts) trainStep(ranker, example, factsOf)
  }
  const names = [...ranker.traitIds.keys()]
  const traits = largestWeights(ranker.traits.significant(), MAX_TRAITS).map(
    ([id, weight]): [string, number] => [names[id] as string, rounded(weight)],
  )
  return {
    method: 'ranker',
    several,
    lengths: Array.from(ranker.lengths.values, rounded),
    places: ranker.places.map(({ anchor, at, parameters }) => ({
      anchor,
      at,
      weights: serializeWeights(largestWeights(parameters.significant(), MAX_POSITION_WEIGHTS), lexicon),
    })),
    traits: pack(traits.filter(([name]) => isShort(name))),
  }
}
