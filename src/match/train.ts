// Learns a collection's weights without labels, by self-training. What it learns from is that a record
// has at most one match in each other source: the rivals of a clear match show what a near miss looks like.
import { meanBy, sumBy } from 'es-toolkit'
import { applyDecision, estimateProbabilities, type ScoredPair } from './assignment.ts'
import type { Comparator } from './compare.ts'
import { type Model, scoreFeatures } from './model.ts'
import { type Example, improveWeights } from './regression.ts'

const ROUNDS = 8
/** The round after which the matches are good enough to show what they differ in. */
const SURPRISE_ROUND = 2
const STIFFNESS = 3
/** Pairs above this probability teach as matches, and their rivals as near misses. The rest teach nothing. */
const MIN_CLEAR_PROBABILITY = 0.6
/** A person's decision counts as this share of the pairs that the model has labelled itself, up to a limit. */
const DECISION_SHARE = 0.2
const MAX_DECISION_WEIGHT = 20
/** So many records without a match are assumed beside those seen. */
const ASSUMED_UNMATCHED = 20
const BONUS_SCALE = 2.4
const MAX_BONUS = 3
const MAX_PENALTY = 2
const USUAL_SHARE = 0.25
/** A word's own record counts once it has been seen in about so many matches. */
const WORD_SMOOTHING = 4
const MIN_WORD_SIGHTINGS = 3
/** Until matches show otherwise, one in ten is taken to differ in a field. */
const ASSUMED_FIELD_TALLY: Tally = { seen: 2, missed: 0.2 }
const MIN_OVERRULING_DECISIONS = 3
/** Where so many matches, and such a share, are in two places, the sites describe places loosely. */
const MIN_LOOSE_MATCHES = 5
const MIN_LOOSE_SHARE = 0.005

export interface TrainingPair {
  a: number
  b: number
  /** A person's decision. */
  same?: boolean
}

export interface TrainingSet {
  pairs: TrainingPair[]
  /** Records taken evenly from the collection. All their candidates are among the pairs. */
  sample: number[]
  sources: Int32Array
  sourceCount: number
}

interface Tally {
  seen: number
  missed: number
}

type TrainingExample = TrainingPair & ScoredPair & Example

/**
 * Learns what matches rarely differ in. Of a name's words, a missing "upgrade" counts against a pair and a missing
 * "hotel" does not. Of the other fields, a different country counts for more than a different cuisine.
 */
function* learnSurprises(comparator: Comparator, matches: TrainingPair[]): Generator<void> {
  const { aligner, similarities, priors, fields } = comparator
  const words = new Map<number, Tally>()
  const allWords: Tally = { seen: 2, missed: 1 }
  const byField = fields.map((): Tally => ({ seen: 0, missed: 0 }))
  const elsewhere = fields.map(() => 0)
  const features = new Float32Array(priors.length)
  for (const { a, b } of matches) {
    comparator.compare(a, b, features)
    for (const [field, tally] of byField.entries()) {
      if (!Number.isNaN(similarities[field]!)) tally.seen++
      if (similarities[field]! < 0.2) tally.missed++
      if (comparator.isElsewhere(a, b, field, features)) elsewhere[field]!++
    }
    for (const { profile, found } of fields[0]?.role === 'name' ? [aligner.left, aligner.right] : []) {
      for (let at = profile[0]!; at < profile[1]!; at++) {
        const word = words.get(profile[at]!) ?? { seen: 0, missed: 0 }
        words.set(profile[at]!, word)
        for (const tally of [word, allWords]) {
          // A word that both have comes twice.
          tally.seen += found[at]! > 0 ? 0.5 : 1
          if (found[at] === 0) tally.missed++
        }
      }
    }
    yield
  }
  const usual = allWords.missed / allWords.seen
  for (const [id, { seen, missed }] of words) {
    const rate = (missed + WORD_SMOOTHING * usual) / (seen + WORD_SMOOTHING)
    if (seen >= MIN_WORD_SIGHTINGS) comparator.wordSurprises.set(id, Math.log(usual / rate))
  }
  const minLoose = Math.max(MIN_LOOSE_MATCHES, MIN_LOOSE_SHARE * matches.length)
  comparator.placeFields = [...fields.keys()].filter(
    (field) => fields[field]!.place && elsewhere[field]! < minLoose,
  )
  comparator.fieldSurprises = byField.map(({ seen, missed }, field) => {
    // A pair that differs must not vouch for itself, so one is left out.
    const own = Math.min(1, missed)
    const rate = (missed - own + ASSUMED_FIELD_TALLY.missed) / (seen - own + ASSUMED_FIELD_TALLY.seen)
    return fields[field]!.role === 'name' ? 0 : -Math.log(rate)
  })
}

function labelExamples(examples: TrainingExample[], probabilities: Float64Array, sources: Int32Array): void {
  const toChoice = (slot: number, other: number): number => sources[other]! * sources.length + slot
  const settled = new Set<number>()
  for (const [index, example] of examples.entries()) {
    const { a, b, same } = example
    example.label = Number(same ?? probabilities[index]! > MIN_CLEAR_PROBABILITY)
    if (example.label) settled.add(toChoice(a, b)).add(toChoice(b, a))
  }
  const decisionWeight = Math.min(MAX_DECISION_WEIGHT, 1 + (DECISION_SHARE * settled.size) / 2)
  for (const example of examples) {
    const { a, b, same } = example
    example.weight =
      same === undefined ? Number(settled.has(toChoice(a, b)) || settled.has(toChoice(b, a))) : decisionWeight
  }
}

/** From the share of the sample that has a match. */
function estimateBonus(
  { sample, sources, sourceCount }: TrainingSet,
  examples: TrainingExample[],
  probabilities: Float64Array,
): number {
  const isSampled = new Set(sample)
  const seen = new Float64Array(sourceCount).fill(ASSUMED_UNMATCHED)
  const matched = new Float64Array(sourceCount)
  for (const slot of sample) seen[sources[slot]!]! += sourceCount - 1
  for (const [index, { a, b }] of examples.entries())
    for (const slot of [a, b]) if (isSampled.has(slot)) matched[sources[slot]!]! += probabilities[index]!
  const logOdds = meanBy([...seen.keys()], (source) => -Math.log(1 - matched[source]! / seen[source]!))
  // Where few have one, a likeness is more often chance. Here, a few records are taken to have one.
  const share = Math.max(...seen.map((count, source) => (matched[source]! + ASSUMED_UNMATCHED / 2) / count))
  return Math.min(MAX_BONUS, BONUS_SCALE * logOdds) - MAX_PENALTY * Math.max(0, 1 - share / USUAL_SHARE)
}

function listOverruled(comparator: Comparator, examples: TrainingExample[]): number[] {
  const decided = examples.filter(({ same }) => same !== undefined)
  return [...comparator.fields.keys()].filter((field) => {
    const contradicted = decided.filter(({ features }) => comparator.hasContradiction(features, field))
    return sumBy(contradicted, ({ same }) => (same ? 1 : -1)) >= MIN_OVERRULING_DECISIONS
  })
}

/** It yields now and then, to let other work run. */
export function* train(comparator: Comparator, set: TrainingSet): Generator<void, Model> {
  const { priors } = comparator
  const examples = set.pairs.map(
    ({ a, b, same }): TrainingExample => ({
      a,
      b,
      same,
      features: new Float32Array(priors.length),
      score: 0,
      label: 0,
      weight: 0,
    }),
  )
  function* measure(): Generator<void> {
    for (const { a, b, features } of examples) {
      comparator.compare(a, b, features)
      yield
    }
  }
  comparator.wordSurprises = new Map()
  comparator.fieldSurprises = []
  comparator.placeFields = []
  yield* measure()
  const model: Model = { weights: priors, bonus: 0, overruled: listOverruled(comparator, examples) }
  for (let round = 0; round < ROUNDS; round++) {
    for (const example of examples)
      example.score = applyDecision(example.same, scoreFeatures(model, comparator, example.features))
    const probabilities = estimateProbabilities(examples, set.sources)
    labelExamples(examples, probabilities, set.sources)
    model.bonus = estimateBonus(set, examples, probabilities)
    if (round === SURPRISE_ROUND) {
      yield* learnSurprises(
        comparator,
        examples.filter(({ label }) => label),
      )
      yield* measure()
      model.overruled = listOverruled(comparator, examples)
    }
    model.weights = improveWeights(
      model.weights,
      examples.filter(({ weight }) => weight),
      priors,
      STIFFNESS,
    )
    yield
  }
  return model
}
