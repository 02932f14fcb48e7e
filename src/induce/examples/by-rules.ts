import { zip } from 'es-toolkit'
import { addKey } from '../schema/key.ts'
import { extractAll } from '../schema/template.ts'
import { ITEM_BREAK } from '../values/expected.ts'
import type { LearnedField } from './learn-fields.ts'
import { learnGroup } from './learn-group.ts'
import { listWarnings, reportFields } from './report/fields.ts'
import { listNotFound, rejectExamples } from './report/not-found.ts'
import type { LearnAnswer } from './shapes.ts'
import type { NamedSample } from './template.ts'
import { writeTemplate } from './template.ts'
import type { TrainingSet } from './training-set.ts'
import type { LearnInput } from './types.ts'

function toSample({ name, given, task, choice }: LearnedField): NamedSample[] {
  if (!choice) return []
  const itemsAt = (index: number): string[] => choice.texts[index]?.split(ITEM_BREAK) ?? []
  const examples = task.cases.flatMap(({ scope, expected }, index) =>
    expected && choice.hits[index]
      ? itemsAt(index).map((text) => ({
          text,
          expected: expected.items?.find(({ is }) => is(text)) ?? expected,
          base: scope.open.baseUrl,
        }))
      : [],
  )
  const rules = choice.rules.map(({ rule }) => rule)
  return [{ name, given, rules, examples, texts: task.cases.flatMap((_, index) => itemsAt(index)) }]
}

/** Learns selectors, labels and regexes. */
export function learnRules(input: LearnInput, training: TrainingSet): LearnAnswer {
  const group = learnGroup(training)
  const notFound = listNotFound(training, group?.fields ?? [])
  const samples = group?.fields.flatMap(toSample) ?? []
  if (!group || samples.length === 0) rejectExamples(notFound)
  const draft = writeTemplate(input, group.layout, samples, training.pages, training.locale)
  const results = extractAll(
    draft,
    training.pages.map(({ open }) => open),
  )
  const template = addKey(draft, results)
  const extractions = new Map(zip(training.pages, results))
  return {
    template,
    report: {
      fields: reportFields(group.fields, template, training, extractions),
      notFound,
      warnings: listWarnings(template, extractions),
    },
  }
}
