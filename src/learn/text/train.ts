import { errorFromIssues, GleaneryError } from '../../errors.ts'
import { compileFinder } from '../../extract/text-model/finders.ts'
import type { FinderMethod, FinderModel, TextModel } from '../../extract/text-model/shapes.ts'
import { ballotOf } from '../../extract/text-model/vote.ts'
import type { Method } from '../shapes.ts'
import { trainBwi } from './bwi.ts'
import { bestCommittee, type Trial } from './committee.ts'
import { checkLabels, evenSample, examplesOf, type LabelledText, type Lesson, readTexts } from './examples.ts'
import { explain } from './explain.ts'
import { trainHmm } from './hmm.ts'
import { trainLp2 } from './lp2.ts'
import { trainRanker } from './ranker.ts'
import { trainRapier } from './rapier.ts'
import { rounded } from './saving.ts'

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

const LEARNERS: Record<FinderMethod, (lesson: Lesson) => FinderModel> = {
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
const ENOUGH_TRIALS = 300

/** A heat on a sample of this size shows which learners are worth validating in full. */
const HEAT_TEXTS = 180
/** With fewer values than this in the sample, a heat would be decided by luck. */
const MIN_HEAT_VALUES = 60

const textsWithValue = ({ examples }: Lesson): number =>
  examples.filter(({ spans }) => spans.length > 0).length

/** Cross-validation: each fold is read by learners trained on the others. */
function trialsOf(lesson: Lesson, methods: FinderMethod[], folds = FOLDS): Trial[] {
  // Dealt in this order, every fold gets its share of the texts that have a value.
  const dealt = lesson.examples.toSorted((a, b) => Math.sign(b.spans.length) - Math.sign(a.spans.length))
  const trials: Trial[] = []
  for (let fold = 0; fold < folds && trials.length < ENOUGH_TRIALS; fold++) {
    const examples = dealt.filter((_, index) => index % FOLDS !== fold)
    const finders = methods.map((method) =>
      compileFinder(LEARNERS[method]({ ...lesson, examples }), lesson.lexicon),
    )
    for (const { passage, values } of dealt.filter((_, index) => index % FOLDS === fold)) {
      trials.push({ values, ballots: finders.map((find) => ballotOf(find, passage)) })
    }
  }
  return trials
}

/** The ranker, and the learners that beat it in a heat. The others would take most of the time for no gain. */
function finalistsOf(lesson: Lesson): FinderMethod[] {
  const methods = Object.keys(LEARNERS) as FinderMethod[]
  const sample = { ...lesson, examples: evenSample(lesson.examples, HEAT_TEXTS) }
  if (textsWithValue(sample) < MIN_HEAT_VALUES) return methods
  const f1Of = (method: FinderMethod): number =>
    bestCommittee(trialsOf(sample, [method], 1), lesson.several).f1
  const toBeat = f1Of('ranker')
  return methods.filter((method) => method === 'ranker' || f1Of(method) > toBeat)
}

function warningsOf(texts: number, f1: number): string[] {
  const warnings: string[] = []
  if (texts < TRUSTED_TEXTS) {
    warnings.push(
      `only ${texts} texts have a value, so the expected F1 is rough; label ${TRUSTED_TEXTS} or more`,
    )
  }
  if (f1 < TRUSTED_F1) warnings.push(`the expected F1 is only ${f1.toFixed(2)}; more labelled texts may help`)
  return warnings
}

function trainField(field: string, lesson: Lesson, method: Method, words: TextModel['words']): TrainedField {
  const methods = method === 'auto' ? finalistsOf(lesson) : [method]
  const { weights, threshold, f1 } = bestCommittee(trialsOf(lesson, methods), lesson.several)
  const voters = methods.flatMap((name, index) => {
    const weight = weights[index]
    return weight ? { weight, finder: LEARNERS[name](lesson) } : []
  })
  return {
    field,
    model: { version: 1, threshold, voters, words },
    method: voters.map(({ finder }) => finder.method).join('+'),
    f1: rounded(f1),
    rules: voters.flatMap(({ finder }) => explain(finder).map((rule) => `${finder.method}: ${rule}`)),
    warnings: warningsOf(textsWithValue(lesson), f1),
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
  const { passages, lexicon, words } = readTexts(texts)
  checkLabels(texts, passages)
  const lessons = [...fields].map((field) => ({
    field,
    lesson: { examples: examplesOf(field, texts, passages), lexicon, several: lists.includes(field) },
  }))
  const scarce = lessons
    .filter(({ lesson }) => textsWithValue(lesson) < MIN_TEXTS)
    .map(({ field, lesson }) => ({
      path: 'examples',
      message: `too few examples of ${field}: a model needs ${MIN_TEXTS} different texts with a value and has ${textsWithValue(lesson)}; ${TRUSTED_TEXTS} or more work best`,
    }))
  if (scarce.length > 0) throw errorFromIssues('examples_invalid', scarce)
  return lessons.map(({ field, lesson }) => trainField(field, lesson, method, words))
}
