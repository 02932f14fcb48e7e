import { OpenPage } from '../../extract/open-page.ts'
import type { Scope } from '../../extract/records/scope.ts'
import { detectLocale } from '../schema/locale.ts'
import { learnModels } from './by-models.ts'
import { learnRules } from './by-rules.ts'
import { completeAnswer } from './complete.ts'
import { needsModels } from './method.ts'
import { readExamples } from './read-examples.ts'
import type { LearnAnswer } from './shapes.ts'
import { checkExamples, collectFieldNames, learnLimits, type TrainingSet } from './training-set.ts'
import type { LearnInput } from './types.ts'

/** Writes a template that gives the examples' values. Throws `examples_invalid`. */
export function learn(input: LearnInput): LearnAnswer {
  const usesModels = needsModels(input)
  const pages = [...input.examples.map(({ page }) => page), ...(input.pages ?? [])].map(
    (page): Scope => ({ open: new OpenPage(page) }),
  )
  const labelled = readExamples(input.examples, pages)
  const fields = collectFieldNames(
    labelled,
    input.examples.flatMap(({ spans = [] }) => spans),
  )
  checkExamples(input, fields, usesModels ? learnLimits.texts : learnLimits.pages)
  const locale = input.locale ?? detectLocale((pages[0] as Scope).open)
  const training: TrainingSet = { labelled, pages, fields, locale }
  return usesModels
    ? learnModels(input, training)
    : completeAnswer(learnRules(input, training), input, training)
}
