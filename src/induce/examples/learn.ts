import { OpenPage } from '../../extract/open-page.ts'
import type { Scope } from '../../extract/records/scope.ts'
import { detectLocale } from '../schema/locale.ts'
import { learnModels } from './by-models.ts'
import { learnRules } from './by-rules.ts'
import { readExamples } from './read-examples.ts'
import type { LearnAnswer } from './shapes.ts'
import { checkExamples, collectFieldNames, learnLimits, type TrainingSet } from './training-set.ts'
import type { LearnInput } from './types.ts'

/** With fewer plain texts than this no model can be trained, but labels and lines may still give rules. */
const MIN_TEXTS = 5

function needsModels({ examples, method = 'auto', css }: LearnInput): boolean {
  if (method !== 'auto' || css !== undefined || examples.some(({ spans }) => spans)) return true
  const texts = examples.filter(({ page, records = [] }) => page.kind === 'text' && records.length < 2)
  return texts.length === examples.length && texts.length >= MIN_TEXTS
}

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
  return usesModels ? learnModels(input, training) : learnRules(input, training)
}
