import { compileSelector, type Selector } from '../../document/select.ts'
import { cleanText, visibleText } from '../../document/text.ts'
import { errorFromIssues, errorMessage } from '../../errors.ts'
import type { Scope } from '../../extract/records/scope.ts'
import { describeField } from '../../template/fields.ts'
import type { Scalar } from '../../template/format/common.ts'
import type { FieldSample } from '../schema/typing.ts'
import { type LabelledText, trainText } from '../text/train.ts'
import { type ExpectedValue, expectText, type TextRange } from '../values/expected.ts'
import { expectGiven, expectTyped } from '../values/given.ts'
import { toValues } from './read-examples.ts'
import type { FieldReport, LearnAnswer, NotFound } from './shapes.ts'
import type { NamedSample } from './template.ts'
import { writeTemplate } from './template.ts'
import { givenValues, isList, type TrainingSet } from './training-set.ts'
import type { LearnInput } from './types.ts'

interface Labelling {
  texts: LabelledText[]
  notFound: NotFound[]
  /** By field: each text that was labelled, with the value that it stands for. */
  values: Map<string, NonNullable<FieldSample['examples']>>
}

function compileGivenSelector(css: string): Selector {
  try {
    return compileSelector(css)
  } catch (error) {
    throw errorFromIssues('examples_invalid', [{ path: 'css', message: errorMessage(error) }])
  }
}

/** Exactly the text that a rule with this selector will pass to its model. */
function runningText({ open }: Scope, selector: Selector | undefined, example: number): string {
  if (!open.isMarkup) return open.getSource(undefined)
  const element = selector ? selector.first(open.document) : open.document
  if (element) return visibleText(element, { lines: true })
  throw errorFromIssues('examples_invalid', [
    { path: `examples[${example}]`, message: '`css` matches nothing on this page' },
  ])
}

/** Every occurrence of a value in a text, as it was given or else as its type is spelled there. */
function findRanges(
  given: Scalar,
  text: string,
  locale: string,
  base: string,
): { expected: ExpectedValue; ranges: TextRange[] } {
  const [literal, typed] = [expectGiven(given, locale, base), expectTyped(given, locale, base)]
  const inSentences = (expected: ExpectedValue): TextRange[] =>
    [...text.matchAll(/.{1,400}(?:[.;!?](?=\s)|$)|.{1,400}/gm)].flatMap(({ 0: sentence, index }) =>
      expected.findIn(sentence).map(([start, end]): TextRange => [index + start, index + end]),
    )
  const ranges = literal.needle ? literal.findIn(text) : []
  return ranges.length > 0 || !typed
    ? { expected: literal, ranges }
    : { expected: typed, ranges: inSentences(typed) }
}

function labelTexts({ examples, css }: LearnInput, { pages, fields, locale }: TrainingSet): Labelling {
  const selector = css === undefined ? undefined : compileGivenSelector(css)
  const result: Labelling = { texts: [], notFound: [], values: new Map(fields.map(({ name }) => [name, []])) }
  for (const [example, { page, records = [], spans: stated }] of examples.entries()) {
    const scope = pages[example] as Scope
    const { baseUrl: base } = scope.open
    // Spans count the characters as they were sent.
    const text = stated ? page.text : runningText(scope, selector, example)
    const labelled = { text, spans: [] as LabelledText['spans'], unlabelled: [] as string[] }
    for (const { given: field, name } of fields) {
      const add = (start: number, end: number, expected?: ExpectedValue): void => {
        const value = cleanText(text.slice(start, end))
        labelled.spans.push({ field: name, start, end })
        result.values.get(name)?.push({ text: value, expected: expected ?? expectText(value), base })
      }
      for (const span of stated ?? []) if (span.field === field) add(span.start, span.end)
      for (const [record, values] of records.map(toValues).entries()) {
        for (const value of givenValues(values, field) ?? []) {
          const { expected, ranges } = findRanges(value, text, locale, base)
          for (const [start, end] of ranges) add(start, end, expected)
          if (ranges.length > 0) continue
          labelled.unlabelled.push(name)
          result.notFound.push({ example, record, field, value })
        }
      }
    }
    result.texts.push(labelled)
  }
  return result
}

/** Trains a model for each field on the examples' running text. */
export function learnModels(input: LearnInput, training: TrainingSet): LearnAnswer {
  const { texts, notFound, values } = labelTexts(input, training)
  const records = training.labelled.map(({ record }) => record)
  const lists = training.fields.filter(({ given }) => isList(records, given)).map(({ name }) => name)
  const css = training.pages.some(({ open }) => open.isMarkup) ? input.css : undefined
  const trained = trainText(texts, input.method ?? 'auto', lists)
  const samples = trained.map(({ field: name, model }): NamedSample => {
    const examples = values.get(name) ?? []
    const given = training.fields.find((field) => field.name === name)?.given ?? name
    const rule = { ...(css && { css }), model, ...(lists.includes(name) && { list: true }) }
    return { name, given, rules: [rule], examples, texts: examples.map(({ text }) => text) }
  })
  const template = writeTemplate(input, {}, samples, training.pages.slice(0, 3), training.locale)
  const fields = template.extract[0]?.fields ?? {}
  const reports = trained.map(
    ({ field, method, f1, rules, warnings }): FieldReport => ({
      field,
      type: describeField(field, fields[field] ?? {}).type,
      status: warnings.length > 0 ? 'unsure' : 'sure',
      reasons: warnings,
      rules,
      method,
      f1,
    }),
  )
  return { template, report: { fields: reports, notFound, warnings: [] } }
}
