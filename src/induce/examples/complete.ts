import { uniq } from 'es-toolkit'
import { describeFields } from '../../template/fields.ts'
import type { Scalar } from '../../template/format/common.ts'
import type { Group } from '../../template/format/group.ts'
import { completeTemplate } from '../schema/complete.ts'
import type { LearnDraft } from './by-rules.ts'
import { askAboutRivals } from './rival-questions.ts'
import type { LearnAnswer } from './shapes.ts'
import { collectFieldNames, givenValues, type LabelledRecord, type TrainingSet } from './training-set.ts'
import type { LearnInput } from './types.ts'

/** The given values by field, those of an inner list as `list.field`. */
function listExamples(labelled: LabelledRecord[], prefix = ''): [string, Scalar[]][] {
  const lists = uniq(labelled.flatMap(({ children }) => [...children.keys()]))
  return [
    ...collectFieldNames(labelled).map(({ name, given }): [string, Scalar[]] => [
      prefix + name,
      labelled.flatMap(({ record }) => givenValues(record, given) ?? []),
    ]),
    ...lists.flatMap((list) =>
      listExamples(
        labelled.flatMap(({ children }) => children.get(list) ?? []),
        `${list}.`,
      ),
    ),
  ]
}

/** Gives a learned template its route, its key and its questions, and keeps the report true. */
export function completeAnswer(
  draft: LearnDraft,
  { evidence, locale }: LearnInput,
  training: TrainingSet,
): LearnAnswer {
  const examples = Object.fromEntries(listExamples(training.labelled))
  const pages = training.pages.map(({ open }) => open)
  const {
    template,
    questions: asked,
    trial,
  } = completeTemplate(draft.template, pages, {
    evidence,
    examples,
    isLocaleGiven: locale !== undefined,
  })
  // Two answers would each rewrite the field, so one that has a question already is only reported as unsure.
  const unasked = draft.placed.filter(({ field }) => !asked.some((question) => question.field === field))
  const questions = [...asked, ...unasked.flatMap((field) => askAboutRivals(field, template))]
  const group = template.extract[0] as Group
  const types = new Map(
    template.extract.flatMap((each) =>
      describeFields(each).map(
        ({ name, type }) => [each === group ? name : `${each.collection}.${name}`, type] as const,
      ),
    ),
  )
  const fields = draft.report.fields.map((each) => ({ ...each, type: types.get(each.field) ?? each.type }))
  const key =
    group.key && `Records are told apart by ${group.key.join(' and ')}; change \`key\` if two may share that`
  return {
    template,
    report: { ...draft.report, fields, warnings: draft.report.warnings.concat(key ?? []) },
    ...(questions.length > 0 && { questions }),
    ...(trial && { trial }),
  }
}
