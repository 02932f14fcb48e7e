import { OpenPage } from '../../extract/open-page.ts'
import type { Scope } from '../../extract/records/scope.ts'
import { detectLocale } from '../schema/locale.ts'
import { learnModels } from './by-models.ts'
import { learnRules } from './by-rules.ts'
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
  checkExamples(input, usesModels ? learnLimits.texts : learnLimits.pages)
  const pages = [...input.examples.map(({ page }) => page), ...(input.pages ?? [])].map(
    (page): Scope => ({ open: new OpenPage(page) }),
  )
  const training: TrainingSet = {
    labelled: input.examples.flatMap(({ records = [] }, example) =>
      records.map((record, index) => ({ example, index, page: pages[example] as Scope, record })),
    ),
    pages,
    fields: collectFieldNames(input),
    locale: input.locale ?? detectLocale((pages[0] as Scope).open),
  }
  return usesModels ? learnModels(input, training) : learnRules(input, training)
}
