import { maxBy } from 'es-toolkit'
import type { Scope } from '../../../extract/records/scope.ts'
import type { ExtractedRecord, Extraction, Value } from '../../../extract/types.ts'
import { describeField } from '../../../template/fields.ts'
import type { Scalar } from '../../../template/format/common.ts'
import type { Field, Rule } from '../../../template/format/field.ts'
import type { Template } from '../../../template/format/template.ts'
import { compileValueParser } from '../../../types/registry.ts'
import { fractionWhere } from '../../arrays.ts'
import { expectText } from '../../values/expected.ts'
import { expectTyped } from '../../values/given.ts'
import type { LearnedField } from '../learn-fields.ts'
import type { FieldReport } from '../shapes.ts'
import { givenValues, type LabelledRecord, type TrainingSet } from '../training-set.ts'
import { listDoubts } from './doubts.ts'
import { describeRule, quote } from './words.ts'

/** Whether the finished template gave a labelled record's value. */
function isReproduced(
  { page, record }: LabelledRecord,
  given: string,
  field: Rule,
  value: Value | undefined,
  locale: string,
): boolean {
  const read = compileValueParser({ type: field.type ?? 'string', locale, format: field.format })
  const values = [value].flat().filter((item) => item != null)
  const expected = givenValues(record, given) ?? []
  const isValue = (each: Scalar, got: unknown): boolean =>
    JSON.stringify(read(each, page.open.baseUrl)) === JSON.stringify(got) ||
    [expectText(each), expectTyped(each, 'en', page.open.baseUrl)].some((form) => form?.is(String(got)))
  return (
    expected.length === values.length && expected.every((each) => values.some((got) => isValue(each, got)))
  )
}

export function reportFields(
  fields: LearnedField[],
  template: Template,
  training: TrainingSet,
  extractions: Map<Scope, Extraction>,
): FieldReport[] {
  const declared = template.extract[0]?.fields ?? {}
  const all = [...extractions.values()]
  const gives = (each: LabelledRecord, { given, name }: LearnedField, value: Value | undefined): boolean => {
    const field = declared[name] as Field | undefined
    const rule = {
      ...[field ?? {}].flat().find((one) => typeof one === 'object'),
      type: field && describeField(name, field).type,
    }
    return isReproduced(each, given, rule as Rule, value, template.locale ?? 'en')
  }
  const matched = training.labelled.map((each) => {
    const records = extractions.get(each.page)?.records ?? []
    const agreement = ({ values }: ExtractedRecord): number =>
      fractionWhere(fields, (field) => gives(each, field, values[field.name]))
    return records.find((record) => agreement(record) === 1) ?? maxBy(records, agreement)
  })
  return fields.map((field) => {
    const { name, given, choice } = field
    const stated = training.labelled.flatMap((each, index) =>
      givenValues(each.record, given)?.length ? { each, value: matched[index]?.values[name] } : [],
    )
    const missed = stated.filter(({ each, value }) => !gives(each, field, value))
    const unreadable = all
      .flatMap(({ problems }) => problems)
      .find((problem) => problem.field === name && problem.raw)
    const isMisnamed =
      stated.some(({ each }) => each.elements.has(given)) &&
      !field.task.cases.some(({ expected }) => expected?.within)
    const reasons = [
      ...(stated.length === 0 ? ['No example has a value for it'] : []),
      ...missed
        .slice(0, 3)
        .map(
          ({ each, value }) =>
            `For ${quote(each.record[given])} of example ${each.example} it gives ${value == null ? 'nothing' : quote(value)}`,
        ),
      ...(isMisnamed ? ['The element that an example names with `css` does not have its value'] : []),
      ...listDoubts(field),
      ...(unreadable ? [`${quote(unreadable.raw)} cannot be read as its type`] : []),
    ]
    return {
      field: name,
      type: choice ? describeField(name, declared[name] as Field).type : 'string',
      status: choice ? (reasons.length > 0 ? 'unsure' : 'sure') : 'missing',
      reasons,
      rules: choice?.rules.map(({ rule }) => describeRule(rule)) ?? [],
      examples: { given: stated.length, reproduced: stated.length - missed.length },
      filled: Number(
        fractionWhere(
          all.flatMap(({ records }) => records),
          ({ values }) => values[name] != null,
        ).toFixed(2),
      ),
    }
  })
}

export function listWarnings(extractions: Map<Scope, Extraction>): string[] {
  const empty = [...extractions].filter(([, { records }]) => records.length === 0)
  const total = [...extractions.values()].flatMap(({ records }) => records).length
  return [
    ...empty.map(([{ open }]) => `No record was found on ${open.page.url}`),
    ...(total === 1
      ? ['The rules were tried on one page only; add unlabelled `pages` of the site to test them']
      : []),
  ]
}
