import type { Element } from 'domhandler'
import { cleanText } from '../../document/text.ts'
import { errorFromIssues, type Issue } from '../../errors.ts'
import type { Scope } from '../../extract/records/scope.ts'
import { checkName } from '../../template/checks/names.ts'
import type { Scalar } from '../../template/format/common.ts'
import { isAbsent } from '../../types/parse/parser.ts'
import { createUniqueNamer, toFieldName } from '../labels/names.ts'
import { listInnerRecords, toValues } from './read-examples.ts'
import type { ExampleValues, Span } from './shapes.ts'
import type { LearnInput } from './types.ts'

/** A field as the user named it, and as a template may. */
export interface FieldName {
  given: string
  name: string
}

/** A record that the user gave. */
export interface LabelledRecord {
  example: number
  index: number
  page: Scope
  record: ExampleValues
  /** By field, the elements that it names for its values. */
  elements: Map<string, Element[]>
  /** By name, the records that it gives of the lists inside it. */
  children: Map<string, LabelledRecord[]>
}

export interface TrainingSet {
  labelled: LabelledRecord[]
  /** The examples' pages, then the unlabelled ones. */
  pages: Scope[]
  fields: FieldName[]
  locale: string
}

export const learnLimits = { pages: 50, texts: 5000, fields: 100, records: 1000, valueLength: 20_000 }

/** The values given for a field: none says that it is absent, and undefined that the record is silent on it. */
export function givenValues(record: ExampleValues, field: string): Scalar[] | undefined {
  if (!Object.hasOwn(record, field)) return undefined
  const values = [record[field] ?? []].flat()
  return values.filter((value) => typeof value !== 'string' || !(cleanText(value) === '' || isAbsent(value)))
}

export function isList(records: ExampleValues[], field: string): boolean {
  return records.some((record) => Object.hasOwn(record, field) && Array.isArray(record[field]))
}

/** A name that a template cannot have, such as `Giá bán`, is turned into one that it can. */
export function collectFieldNames(labelled: LabelledRecord[], spans: Span[] = []): FieldName[] {
  const all = [...labelled.flatMap(({ record }) => Object.keys(record)), ...spans.map(({ field }) => field)]
  const unique = createUniqueNamer()
  const names = [...new Set(all)].map((given) => ({
    given,
    name: checkName(given, 'field') ? '' : unique(given),
  }))
  return names.map(({ given, name }) => ({ given, name: name || unique(toFieldName(given) ?? 'field') }))
}

function* findIssues(input: LearnInput, fields: FieldName[], maxPages: number): Generator<Issue> {
  const { examples, pages = [], name, locale } = input
  if (examples.length + pages.length > maxPages)
    yield { path: 'examples', message: `there are more than ${maxPages} pages` }
  if (fields.length > learnLimits.fields)
    yield { path: 'examples', message: `there are more than ${learnLimits.fields} fields` }
  if (fields.length === 0)
    yield {
      path: 'examples',
      message: 'no value is given; add `records`, such as [{"name": "Hotel Aurora"}]',
    }
  if (name !== undefined && !toFieldName(name))
    yield { path: 'name', message: 'it needs a Latin letter or a digit' }
  try {
    if (locale !== undefined && Intl.NumberFormat.supportedLocalesOf(locale).length === 0)
      throw new RangeError()
  } catch {
    yield { path: 'locale', message: `"${locale}" is not a locale, such as en-US` }
  }
  for (const [index, { page, records = [], spans }] of examples.entries()) {
    const path = `examples[${index}]`
    if (spans && page.kind !== 'text')
      yield { path: `${path}.spans`, message: 'spans label plain `text`; for a page, give `records`' }
    const all = records.flatMap((record) => [record, ...listInnerRecords(record)])
    if (all.length > learnLimits.records)
      yield { path: `${path}.records`, message: `there are more than ${learnLimits.records}; two are enough` }
    if (
      all
        .flatMap((record) => Object.values(toValues(record)))
        .flat()
        .some((value) => String(value).length > learnLimits.valueLength)
    ) {
      yield {
        path: `${path}.records`,
        message: `a value is longer than ${learnLimits.valueLength} characters`,
      }
    }
  }
}

export function checkExamples(input: LearnInput, fields: FieldName[], maxPages: number): void {
  const issues = [...findIssues(input, fields, maxPages)]
  if (issues.length > 0) throw errorFromIssues('examples_invalid', issues)
}
