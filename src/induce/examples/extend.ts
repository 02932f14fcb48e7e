// Learns more fields for a template that exists, and leaves the rest of it as it is.
import { omit, pick, pickBy } from 'es-toolkit'
import { errorFromIssues } from '../../errors.ts'
import { describeField, isRepeated } from '../../template/fields.ts'
import type { Field, Fields } from '../../template/format/field.ts'
import type { Group } from '../../template/format/group.ts'
import type { Template } from '../../template/format/template.ts'
import { listWrittenGroups } from '../../template/groups.ts'
import { LAYOUT_PROPERTIES, type Layout } from '../records/regions/layout.ts'
import { writePointer } from '../trial/answer.ts'
import { keepLocale } from '../trial/detail.ts'
import type { Question, TemplateChange } from '../trial/shapes.ts'
import type { LearnAnswer } from './shapes.ts'
import type { LearnInput } from './types.ts'

export interface Extension {
  template: Template
  /** Default: that of the first group. */
  collection?: string | undefined
  /** The link to the records' own pages, if the examples are such pages. */
  detail?: string | undefined
}

const LEARNED_GROUP = writePointer('extract', 0)

/** Finds a group's records in a whole page. A child's selector or path may start from its parent's record. */
function findLayout(extract: Group[], group: Group): Layout {
  const own = pick(group, LAYOUT_PROPERTIES)
  const parent = extract.find(({ collection }) => collection === group.parent)
  if (!parent) return own
  const outer = findLayout(extract, parent)
  if (!isRepeated(group)) return outer
  if (own.json && outer.json) return { ...outer, json: `${outer.json}.${own.json.replace(/^[$@]\.?/, '')}` }
  if (own.each && outer.each && /^\s*(>|:scope)/.test(own.each))
    return { ...own, each: `${outer.each} ${own.each.replace(':scope', '')}` }
  return own
}

/** The fields that the examples name, with those that hold their currencies. */
function listLearnedFields({ template, report }: LearnAnswer): Fields {
  const { fields = {} } = template.extract[0] as Group
  const names = report.fields.flatMap(({ field }) =>
    Object.hasOwn(fields, field) ? [field, describeField(field, fields[field] as Field).currency] : [],
  )
  return pickBy(fields, (_, name) => names.includes(name)) as Fields
}

/** The questions about some fields, for the place that those have in the whole template. */
function moveQuestions(learned: LearnAnswer, fields: Fields, to: string, locale?: string): Question[] {
  const move = ({ path, value, ...change }: TemplateChange): TemplateChange => ({
    ...change,
    path: to + path.slice(LEARNED_GROUP.length),
    value: keepLocale({ value: value as Field }, learned.template.locale, locale).value,
  })
  return (learned.questions ?? [])
    .filter(({ field, valuesAt }) => Object.hasOwn(fields, field) && !valuesAt)
    .map((question) => ({
      ...question,
      options: question.options.map((option) => ({ ...option, patch: option.patch.map(move) })),
    }))
}

export function extendTemplate(
  learn: (input: LearnInput) => LearnAnswer,
  input: LearnInput,
  { template, collection, detail: link }: Extension,
): LearnAnswer {
  // A list on a detail page has no detail pages of its own.
  const groups = link === undefined ? listWrittenGroups(template) : template.extract
  const group = groups.find((each) => collection === undefined || each.collection === collection)
  if (!group)
    throw errorFromIssues('examples_invalid', [
      {
        path: 'collection',
        message: `must be one of: ${groups.map((each) => each.collection).join(', ')}`,
      },
    ])
  const owner = template.extract.find(({ detail }) => detail?.extract?.includes(group))
  const index = template.extract.indexOf(owner ?? group)
  const learned = learn({
    ...input,
    layout: link === undefined ? findLayout(owner?.detail?.extract ?? template.extract, group) : undefined,
  })
  const own = learned.template.extract[0] as Group
  const fields = keepLocale(listLearnedFields(learned), learned.template.locale, template.locale)

  function extend(): [extended: Group, place: (string | number)[]] {
    const whole = group as Group
    const widened = { ...whole, fields: { ...whole.fields, ...fields } }
    if (owner?.detail?.extract) {
      const at = owner.detail.extract.indexOf(whole)
      const extract = owner.detail.extract.with(at, widened)
      return [{ ...owner, detail: { ...owner.detail, extract } }, ['detail', 'extract', at]]
    }
    if (link === undefined) return [widened, []]
    const detail = { ...whole.detail, link }
    if (!isRepeated(own))
      return [{ ...whole, detail: { ...detail, fields: { ...detail.fields, ...fields } } }, ['detail']]
    const child = { ...omit(own, ['empty']), collection: input.name ?? `${whole.collection}_rows`, fields }
    const extract = [...(detail.extract ?? []), child]
    return [{ ...whole, detail: { ...detail, extract } }, ['detail', 'extract', extract.length - 1]]
  }
  const [extended, place] = extend()
  const questions = moveQuestions(learned, fields, writePointer('extract', index, ...place), template.locale)
  return {
    template: { ...template, extract: template.extract.with(index, extended) },
    // The warnings are about the group, which is not the learned one.
    report: { ...learned.report, warnings: [] },
    ...(questions.length > 0 && { questions }),
  }
}
