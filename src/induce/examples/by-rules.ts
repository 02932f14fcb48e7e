import type { Scope } from '../../extract/records/scope.ts'
import { assembleTemplate, readAll } from '../schema/assemble.ts'
import { type FieldEvidence, typeFields } from '../schema/typing.ts'
import { ITEM_BREAK } from '../values/expected.ts'
import type { LearnedField } from './learn-fields.ts'
import { learnGroup } from './learn-group.ts'
import { listWarnings, reportFields } from './report/fields.ts'
import { listNotFound, rejectExamples } from './report/not-found.ts'
import type { LearnAnswer } from './shapes.ts'
import type { TrainingSet } from './training-set.ts'
import type { LearnInput } from './types.ts'

function collectEvidence({ name, given, task, choice }: LearnedField): FieldEvidence[] {
  if (!choice) return []
  const itemsAt = (index: number): string[] => choice.texts[index]?.split(ITEM_BREAK) ?? []
  const labelled = task.cases.flatMap(({ scope, expected }, index) =>
    expected && choice.hits[index]
      ? itemsAt(index).map((text) => ({
          text,
          expected: expected.items?.find(({ is }) => is(text)) ?? expected,
          base: scope.open.baseUrl,
        }))
      : [],
  )
  const rules = choice.rules.map(({ rule }) => rule)
  return [{ name, given, rules, labelled, texts: task.cases.flatMap((_, index) => itemsAt(index)) }]
}

/** Learns selectors, labels and expressions. */
export function learnRules(input: LearnInput, training: TrainingSet): LearnAnswer {
  const group = learnGroup(training)
  const notFound = listNotFound(training, group?.fields ?? [])
  const evidence = group?.fields.flatMap(collectEvidence) ?? []
  if (!group || evidence.length === 0) rejectExamples(notFound)

  const { locale, fields } = typeFields(evidence, training.locale, input.locale !== undefined)
  const template = assembleTemplate({ ...group.layout, fields }, training.pages, locale, input.name)
  const extractions = new Map(
    readAll(template, training.pages).map((extraction, index) => [
      training.pages[index] as Scope,
      extraction,
    ]),
  )
  return {
    template,
    report: {
      fields: reportFields(group.fields, template, training, extractions),
      notFound,
      warnings: listWarnings(template, extractions),
    },
  }
}
