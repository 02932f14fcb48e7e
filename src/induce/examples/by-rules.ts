import { uniq, zip } from 'es-toolkit'
import type { Scope } from '../../extract/records/scope.ts'
import type { Extraction } from '../../extract/types.ts'
import type { Group } from '../../template/format/group.ts'
import { joinSplitPrices } from '../schema/amounts.ts'
import { addChildGroup } from '../schema/child-group.ts'
import { extractAll } from '../schema/template.ts'
import { ITEM_BREAK } from '../values/expected.ts'
import type { LearnedField } from './learn-fields.ts'
import { type LearnedGroup, learnGroup, learnList } from './learn-group.ts'
import { listWarnings, reportFields } from './report/fields.ts'
import { listNotFound, rejectExamples } from './report/not-found.ts'
import type { PlacedField } from './rival-questions.ts'
import type { LearnAnswer } from './shapes.ts'
import type { NamedSample } from './template.ts'
import { writeTemplate } from './template.ts'
import { collectFieldNames, type TrainingSet } from './training-set.ts'
import type { LearnInput } from './types.ts'

export interface LearnDraft extends LearnAnswer {
  placed: PlacedField[]
}

const placeFields = ({ fields }: LearnedGroup, group: number): PlacedField[] =>
  fields.map((learned) => ({ field: learned.name, group, learned }))

function toSample({ name, given, task, choice }: LearnedField, locale: string): NamedSample[] {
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
  const sample = { name, given, rules, examples, texts: task.cases.flatMap((_, index) => itemsAt(index)) }
  return [
    joinSplitPrices(
      sample,
      task.cases.map(({ scope }) => scope),
      locale,
    ),
  ]
}

/** Adds the child group for one of the lists that the examples' records hold, if its records can be found. */
function addInnerList(
  { template, report, placed }: LearnDraft,
  list: string,
  parents: LearnedGroup,
  input: LearnInput,
  { pages, locale }: TrainingSet,
): LearnDraft {
  const labelled = parents.labelled.flatMap(({ children }, at) =>
    (children.get(list) ?? []).map((child) => ({ ...child, page: parents.scopes[at] as Scope })),
  )
  const training = { labelled, pages: parents.scopes, fields: collectFieldNames(labelled), locale }
  const group = labelled.length > 1 ? learnList(training) : undefined
  const qualify = <Entry extends { field: string }>(entry: Entry): Entry => ({
    ...entry,
    field: `${list}.${entry.field}`,
  })
  const notFound = [...report.notFound, ...listNotFound(training, group?.fields ?? []).map(qualify)]
  const samples = group?.fields.flatMap((field) => toSample(field, locale)) ?? []
  if (!group || samples.length === 0) {
    const warning = `No rule gives the records of ${list}, so they are left out; give two whole ones`
    return { template, placed, report: { ...report, notFound, warnings: [...report.warnings, warning] } }
  }
  const own = writeTemplate({ ...input, name: list }, group.layout, samples, pages, template.locale ?? locale)
  const { collection, ...rest } = own.extract[0] as Group
  const isTaken = template.extract.some((other) => other.collection === collection)
  const parent = template.extract[0]?.collection
  const child = { collection: isTaken ? `${parent}_${collection}` : collection, parent, ...rest }
  const opened = pages.map(({ open }) => open)
  const whole = addChildGroup(template, child, own.locale)
  const byPage = new Map(zip(opened, extractAll(whole, opened)))
  const extractions = new Map(
    parents.scopes.map((scope) => {
      const extraction = byPage.get(scope.open) as Extraction
      const records = extraction.records.filter((record) => record.group === template.extract.length)
      return [scope, { ...extraction, records }]
    }),
  )
  const fields = [...report.fields, ...reportFields(group.fields, own, training, extractions).map(qualify)]
  return {
    template: whole,
    report: { ...report, fields, notFound },
    placed: [...placed, ...placeFields(group, template.extract.length).map(qualify)],
  }
}

/** Learns selectors, labels and regexes. */
export function learnRules(input: LearnInput, training: TrainingSet): LearnDraft {
  const group = learnGroup(training, input.layout)
  const notFound = listNotFound(training, group?.fields ?? [])
  const samples = group?.fields.flatMap((field) => toSample(field, training.locale)) ?? []
  if (!group || samples.length === 0) rejectExamples(notFound)
  const template = writeTemplate(input, group.layout, samples, training.pages, training.locale)
  const results = extractAll(
    template,
    training.pages.map(({ open }) => open),
  )

  const extractions = new Map(zip(training.pages, results))
  const report = {
    fields: reportFields(group.fields, template, training, extractions),
    notFound,
    warnings: listWarnings(extractions),
  }
  const lists = uniq(training.labelled.flatMap(({ children }) => [...children.keys()]))
  return lists.reduce((answer, list) => addInnerList(answer, list, group, input, training), {
    template,
    report,
    placed: placeFields(group, 0),
  })
}
