import { errorFromIssues, GleaneryError } from '../../errors.ts'
import { compileFinder } from '../../extract/text-model/finders.ts'
import type { FinderMethod, FinderModel, TextModel } from '../../extract/text-model/schema.ts'
import { castBallot } from '../../extract/text-model/vote.ts'
import type { Method } from '../examples/shapes.ts'
import { trainBwi } from './bwi.ts'
import { selectEnsemble, type ValidationResult } from './ensemble.ts'
import {
  buildExamples,
  checkLabels,
  evenSample,
  type LabelledText,
  type TextTrainingSet,
  tokenizeCorpus,
} from './examples.ts'
import { explain } from './explain.ts'
import { trainHmm } from './hmm.ts'
import { trainLp2 } from './lp2.ts'
import { trainRanker } from './ranker.ts'
import { trainRapier } from './rapier.ts'
import { rounded } from './serialize.ts'

export type { LabelledText }

export interface TrainedField {
  field: string
  model: TextModel
  /** The learners that vote, joined by `+`. */
  method: string
  /** From 0 to 1, measured on texts that the learners had not seen. */
  f1: number
  rules: string[]
  warnings: string[]
}

const LEARNERS: Record<FinderMethod, (training: TextTrainingSet) => FinderModel> = {
  ranker: trainRanker,
  bwi: trainBwi,
  rapier: trainRapier,
  lp2: trainLp2,
  hmm: trainHmm,
}

const MIN_TEXTS = 5
const TRUSTED_TEXTS = 20
const TRUSTED_F1 = 0.8
const FOLDS = 3
/** Once this many texts have been tried, further folds would say little more. */
const ENOUGH_RESULTS = 300

/** A first round on a sample of this size shows which learners are worth validating in full. */
const SCREENING_TEXTS = 180
/** With fewer values than this in the sample, that round would be decided by luck. */
const MIN_SCREENING_VALUES = 60

const textsWithValue = ({ examples }: TextTrainingSet): number =>
  examples.filter(({ spans }) => spans.length > 0).length

/** Cross-validation: each fold is read by learners trained on the others. */
function crossValidate(
  training: TextTrainingSet,
  methods: FinderMethod[],
  folds = FOLDS,
): ValidationResult[] {
  // Split in this order, every fold gets its share of the texts that have a value.
  const dealt = training.examples.toSorted((a, b) => Math.sign(b.spans.length) - Math.sign(a.spans.length))
  const results: ValidationResult[] = []
  for (let fold = 0; fold < folds && results.length < ENOUGH_RESULTS; fold++) {
    const examples = dealt.filter((_, index) => index % FOLDS !== fold)
    const finders = methods.map((method) =>
      compileFinder(LEARNERS[method]({ ...training, examples }), training.lexicon),
    )
    for (const { tokenized, values } of dealt.filter((_, index) => index % FOLDS === fold)) {
      results.push({ values, ballots: finders.map((find) => castBallot(find, tokenized)) })
    }
  }
  return results
}

/** The ranker, and the learners that beat it on a sample. The others would take most of the time for no gain. */
function screenLearners(training: TextTrainingSet): FinderMethod[] {
  const methods = Object.keys(LEARNERS) as FinderMethod[]
  const sample = { ...training, examples: evenSample(training.examples, SCREENING_TEXTS) }
  if (textsWithValue(sample) < MIN_SCREENING_VALUES) return methods
  const computeF1 = (method: FinderMethod): number =>
    selectEnsemble(crossValidate(sample, [method], 1), training.several).f1
  const toBeat = computeF1('ranker')
  return methods.filter((method) => method === 'ranker' || computeF1(method) > toBeat)
}

function listWarnings(texts: number, f1: number): string[] {
  const warnings: string[] = []
  if (texts < TRUSTED_TEXTS) {
    warnings.push(
      `only ${texts} texts have a value, so the expected F1 is rough; label ${TRUSTED_TEXTS} or more`,
    )
  }
  if (f1 < TRUSTED_F1) warnings.push(`the expected F1 is only ${f1.toFixed(2)}; more labelled texts may help`)
  return warnings
}

function trainField(
  field: string,
  training: TextTrainingSet,
  method: Method,
  words: TextModel['words'],
): TrainedField {
  const methods = method === 'auto' ? screenLearners(training) : [method]
  const { weights, threshold, f1 } = selectEnsemble(crossValidate(training, methods), training.several)
  const voters = methods.flatMap((name, index) => {
    const weight = weights[index]
    return weight ? { weight, finder: LEARNERS[name](training) } : []
  })
  return {
    field,
    model: { version: 1, threshold, voters, words },
    method: voters.map(({ finder }) => finder.method).join('+'),
    f1: rounded(f1),
    rules: voters.flatMap(({ finder }) => explain(finder).map((rule) => `${finder.method}: ${rule}`)),
    warnings: listWarnings(textsWithValue(training), f1),
  }
}

/** Trains a model for each labelled field. `lists` names the fields of which a text may hold several values. */
export function trainText(texts: LabelledText[], method: Method, lists: string[] = []): TrainedField[] {
  const fields = new Set(texts.flatMap(({ spans }) => spans.map(({ field }) => field)))
  if (fields.size === 0) {
    throw new GleaneryError(
      'examples_invalid',
      `no value is labelled; label each field in ${MIN_TEXTS} texts or more`,
    )
  }
  const { tokenizedTexts, lexicon, words } = tokenizeCorpus(texts)
  checkLabels(texts, tokenizedTexts)
  const trainingSets = [...fields].map((field) => ({
    field,
    lesson: {
      examples: buildExamples(field, texts, tokenizedTexts),
      lexicon,
      several: lists.includes(field),
    },
  }))
  const scarce = trainingSets
    .filter(({ lesson: training }) => textsWithValue(training) < MIN_TEXTS)
    .map(({ field, lesson: training }) => ({
      path: 'examples',
      message: `too few examples of ${field}: a model needs ${MIN_TEXTS} different texts with a value and has ${textsWithValue(training)}; ${TRUSTED_TEXTS} or more work best`,
    }))
  if (scarce.length > 0) throw errorFromIssues('examples_invalid', scarce)
  return trainingSets.map(({ field, lesson: training }) => trainField(field, training, method, words))
}
