import type { Scope } from '../extract/records/scope.ts'
import { assemble, readAll } from './assemble.ts'
import type { Lesson } from './examples.ts'
import type { LearnedField } from './learn-fields.ts'
import { learnGroup } from './learn-group.ts'
import { reportOn, warningsOn } from './report/fields.ts'
import { notFoundIn, refuse } from './report/not-found.ts'
import type { LearnAnswer } from './shapes.ts'
import type { LearnInput } from './types.ts'
import { type Evidence, typeFields } from './typing.ts'
import { ITEM_BREAK } from './values/wanted.ts'

function evidenceOf({ name, given, task, choice }: LearnedField): Evidence[] {
  if (!choice) return []
  const itemsAt = (index: number): string[] => choice.texts[index]?.split(ITEM_BREAK) ?? []
  const labelled = task.cases.flatMap(({ scope, wanted }, index) =>
    wanted && choice.hits[index]
      ? itemsAt(index).map((text) => ({
          text,
          wanted: wanted.items?.find(({ is }) => is(text)) ?? wanted,
          base: scope.open.baseUrl,
        }))
      : [],
  )
  const rules = choice.rules.map(({ rule }) => rule)
  return [{ name, given, rules, labelled, texts: task.cases.flatMap((_, index) => itemsAt(index)) }]
}

/** Learns selectors, labels and expressions. */
export function learnRules(input: LearnInput, lesson: Lesson): LearnAnswer {
  const group = learnGroup(lesson)
  const notFound = notFoundIn(lesson, group?.fields ?? [])
  const evidence = group?.fields.flatMap(evidenceOf) ?? []
  if (!group || evidence.length === 0) refuse(notFound)

  const { locale, fields } = typeFields(evidence, lesson.locale, input.locale !== undefined)
  const template = assemble({ ...group.layout, fields }, lesson.pages, locale, input.name)
  const extractions = new Map(
    readAll(template, lesson.pages).map((extraction, index) => [lesson.pages[index] as Scope, extraction]),
  )
  return {
    template,
    report: {
      fields: reportOn(group.fields, template, lesson, extractions),
      notFound,
      warnings: warningsOn(template, extractions),
    },
  }
}
