import { errorFromIssues, GleaneryError } from '../errors.ts'
import type { Scope } from '../extract/records/scope.ts'
import type { Extraction, Value } from '../extract/types.ts'
import { compileValueReader } from '../extract/values/reader.ts'
import { maxBy, shareOf } from '../mine/collections.ts'
import { describeField } from '../template/fields.ts'
import type { Field, Rule } from '../template/format/field.ts'
import type { Template } from '../template/format/template.ts'
import { assemble, readAll } from './assemble.ts'
import { givenIn } from './examples.ts'
import { isOnPage, type Labelled, type LearnedField, type Lesson, learnGroup } from './from-markup.ts'
import { doubtsAbout, inWords, nearestTo, quote } from './report.ts'
import type { FieldReport, LearnAnswer, NotFound } from './shapes.ts'
import type { LearnInput } from './types.ts'
import { type Evidence, typeFields } from './typing.ts'
import { asTyped } from './values/given.ts'
import { ITEM_BREAK, wantedText } from './values/wanted.ts'

function evidenceOf({ name, task, choice }: LearnedField): Evidence[] {
  if (!choice) return []
  const itemsAt = (index: number): string[] => choice.texts[index]?.split(ITEM_BREAK) ?? []
  const labelled = task.cases.flatMap(({ scope, wanted }, index) =>
    wanted && choice.hits[index]
      ? itemsAt(index).map((text, at) => ({
          text,
          wanted: wanted.items?.[at] ?? wanted,
          base: scope.open.base,
        }))
      : [],
  )
  const rules = choice.rules.map(({ rule }) => rule)
  return [{ name, rules, labelled, texts: task.cases.flatMap((_, index) => itemsAt(index)) }]
}

/** Whether the finished template gave a labelled record's value. */
function isReproduced(
  { page, record }: Labelled,
  given: string,
  field: Rule,
  value: Value | undefined,
  locale: string,
): boolean {
  const read = compileValueReader({ type: field.type ?? 'string', locale, format: field.format })
  const values = [value ?? []].flat()
  const wanted = givenIn(record, given) ?? []
  return (
    wanted.length === values.length &&
    wanted.every((each, index) => {
      const got = values[index]
      const asRead = JSON.stringify(read(each, page.open.base)) === JSON.stringify(got)
      return (
        asRead ||
        [wantedText(each), asTyped(each, 'en', page.open.base)].some((form) => form?.is(String(got)))
      )
    })
  )
}

function notFoundIn({ labelled, locale }: Lesson, fields: LearnedField[]): NotFound[] {
  return labelled.flatMap(({ example, index, page, record }, at) =>
    fields.flatMap(({ given: field, task, choice }) => {
      const isGiven =
        task.cases[at]?.scope.open === page.open &&
        choice?.hits.every((hit, rank) => hit || !task.cases[rank]?.wanted)
      const lost =
        isGiven && task.cases.filter(({ wanted }) => wanted !== undefined).length === labelled.length
          ? []
          : (givenIn(record, field) ?? [])
      return lost
        .filter((value) => !isOnPage(value, page, locale))
        .map((value) => {
          const nearest = nearestTo(value, page)
          return { example, record: index, field, value, ...(nearest && { nearest }) }
        })
    }),
  )
}

function refuse(notFound: NotFound[]): never {
  if (notFound.length === 0) {
    const advice = 'give two whole records of one list, or one record a page'
    throw new GleaneryError(
      'examples_invalid',
      `The values are on the pages, but no rule gives them; ${advice}`,
    )
  }
  const issues = notFound.slice(0, 20).map(({ example, record, field, value, nearest }) => ({
    path: `examples[${example}].records[${record}].${field}`,
    message: `${quote(value)} is not on the page${nearest ? `, which has ${quote(nearest)}` : ''}`,
  }))
  throw errorFromIssues('examples_invalid', issues)
}

function reportOn(
  fields: LearnedField[],
  template: Template,
  lesson: Lesson,
  extractions: Map<Scope, Extraction>,
): FieldReport[] {
  const declared = template.extract[0]?.fields ?? {}
  const all = [...extractions.values()]
  const gives = (each: Labelled, { given, name }: LearnedField, value: Value | undefined): boolean => {
    const field = declared[name] as Field | undefined
    const rule = {
      ...[field ?? {}].flat().find((one) => typeof one === 'object'),
      type: field && describeField(name, field).type,
    }
    return isReproduced(each, given, rule as Rule, value, template.locale ?? 'en')
  }
  const matched = lesson.labelled.map((each) =>
    maxBy(extractions.get(each.page)?.records ?? [], ({ values }) =>
      shareOf(fields, (field) => gives(each, field, values[field.name])),
    ),
  )
  return fields.map((field) => {
    const { name, given, choice } = field
    const stated = lesson.labelled.flatMap((each, index) =>
      givenIn(each.record, given)?.length ? { each, value: matched[index]?.values[name] } : [],
    )
    const missed = stated.filter(({ each, value }) => !gives(each, field, value))
    const unreadable = all
      .flatMap(({ problems }) => problems)
      .find((problem) => problem.field === name && problem.raw)
    const reasons = [
      ...(stated.length === 0 ? ['No example has a value for it'] : []),
      ...missed
        .slice(0, 3)
        .map(
          ({ each, value }) =>
            `For ${quote(each.record[given])} of example ${each.example} it gives ${value == null ? 'nothing' : quote(value)}`,
        ),
      ...doubtsAbout(field),
      ...(unreadable ? [`${quote(unreadable.raw)} cannot be read as its type`] : []),
    ]
    return {
      field: name,
      type: choice ? describeField(name, declared[name] as Field).type : 'string',
      status: choice ? (reasons.length > 0 ? 'unsure' : 'sure') : 'missing',
      reasons,
      rules: choice?.rules.map(({ rule }) => inWords(rule)) ?? [],
      examples: { given: stated.length, reproduced: stated.length - missed.length },
      filled: Number(
        shareOf(
          all.flatMap(({ records }) => records),
          ({ values }) => values[name] != null,
        ).toFixed(2),
      ),
    }
  })
}

function warningsOn(template: Template, extractions: Map<Scope, Extraction>): string[] {
  const empty = [...extractions].filter(([, { records }]) => records.length === 0)
  const total = [...extractions.values()].flatMap(({ records }) => records).length
  return [
    ...empty.map(([{ open }]) => `No record was found on ${open.page.url}`),
    ...(total === 1
      ? ['The rules were tried on one page only; add unlabelled `pages` of the site to test them']
      : []),
    ...(template.extract[0]?.key
      ? [
          `Records are told apart by ${template.extract[0].key.join(' and ')}; change \`key\` if two may share that`,
        ]
      : []),
  ]
}

/** Learns selectors, labels and expressions. */
export function learnRules(input: LearnInput, lesson: Lesson): LearnAnswer {
  const group = learnGroup(lesson)
  const unlearned = lesson.fields.map((field) => ({
    ...field,
    task: { words: [], cases: [], repeated: true },
    choice: undefined,
  }))
  const notFound = notFoundIn(lesson, group?.fields ?? unlearned)
  const evidence = group?.fields.flatMap(evidenceOf) ?? []
  if (!group || evidence.length === 0) refuse(notFound)

  const { locale, fieldOf } = typeFields(evidence, lesson.locale, input.locale !== undefined)
  const labelOf = (name: string): string | undefined =>
    lesson.fields.find((field) => field.name === name && field.given !== name)?.given
  const fields = Object.fromEntries(evidence.map((each) => [each.name, fieldOf(each, labelOf(each.name))]))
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
