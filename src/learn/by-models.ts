import { errorFromIssues, errorMessage } from '../errors.ts'
import type { Scope } from '../extract/records/scope.ts'
import { compileSelector, type Selector } from '../extract/select.ts'
import { cleanText, textOf } from '../extract/text.ts'
import { describeField } from '../template/fields.ts'
import type { Scalar } from '../template/format/common.ts'
import { assemble } from './assemble.ts'
import { givenIn, isList, type Lesson } from './examples.ts'
import type { FieldReport, LearnAnswer, NotFound } from './shapes.ts'
import { type LabelledText, trainText } from './text/train.ts'
import type { LearnInput } from './types.ts'
import { type Evidence, typeFields } from './typing.ts'
import { asGiven, asTyped } from './values/given.ts'
import { type Range, type Wanted, wantedText } from './values/wanted.ts'

interface Labelling {
  texts: LabelledText[]
  notFound: NotFound[]
  /** By field: each text that was labelled, with the value that it stands for. */
  values: Map<string, Evidence['labelled']>
}

function selectorOf(css: string): Selector {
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
  if (element) return textOf(element, { lines: true })
  throw errorFromIssues('examples_invalid', [
    { path: `examples[${example}]`, message: '`css` matches nothing on this page' },
  ])
}

/** Every place of a value in a text, as it was given or else as its type is spelled there. */
function placesOf(
  given: Scalar,
  text: string,
  locale: string,
  base: string,
): { wanted: Wanted; ranges: Range[] } {
  const [literal, typed] = [asGiven(given, locale, base), asTyped(given, locale, base)]
  const inSentences = (wanted: Wanted): Range[] =>
    [...text.matchAll(/.{1,400}(?:[.;!?](?=\s)|$)|.{1,400}/gm)].flatMap(({ 0: sentence, index }) =>
      wanted.findIn(sentence).map(([start, end]): Range => [index + start, index + end]),
    )
  const ranges = literal.needle ? literal.findIn(text) : []
  return ranges.length > 0 || !typed
    ? { wanted: literal, ranges }
    : { wanted: typed, ranges: inSentences(typed) }
}

function label({ examples, css }: LearnInput, { pages, fields, locale }: Lesson): Labelling {
  const selector = css === undefined ? undefined : selectorOf(css)
  const result: Labelling = { texts: [], notFound: [], values: new Map(fields.map(({ name }) => [name, []])) }
  for (const [example, { page, records = [], spans: stated }] of examples.entries()) {
    const scope = pages[example] as Scope
    const { baseUrl: base } = scope.open
    // Spans count the characters as they were sent.
    const text = stated ? page.text : runningText(scope, selector, example)
    const labelled = { text, spans: [] as LabelledText['spans'], unlabelled: [] as string[] }
    for (const { given: field, name } of fields) {
      const add = (start: number, end: number, wanted?: Wanted): void => {
        const value = cleanText(text.slice(start, end))
        labelled.spans.push({ field: name, start, end })
        result.values.get(name)?.push({ text: value, wanted: wanted ?? wantedText(value), base })
      }
      for (const span of stated ?? []) if (span.field === field) add(span.start, span.end)
      for (const [record, values] of records.entries()) {
        for (const value of givenIn(values, field) ?? []) {
          const { wanted, ranges } = placesOf(value, text, locale, base)
          for (const [start, end] of ranges) add(start, end, wanted)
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
export function learnModels(input: LearnInput, lesson: Lesson): LearnAnswer {
  const { texts, notFound, values } = label(input, lesson)
  const records = lesson.labelled.map(({ record }) => record)
  const lists = lesson.fields.filter(({ given }) => isList(records, given)).map(({ name }) => name)
  const css = lesson.pages.some(({ open }) => open.isMarkup) ? input.css : undefined
  const trained = trainText(texts, input.method ?? 'auto', lists).map((result) => {
    const labelled = values.get(result.field) ?? []
    const rule = {
      ...(css && { css }),
      model: result.model,
      ...(lists.includes(result.field) && { list: true }),
    }
    return {
      ...result,
      evidence: {
        name: result.field,
        given: lesson.fields.find(({ name }) => name === result.field)?.given ?? result.field,
        rules: [rule],
        labelled,
        texts: labelled.map(({ text }) => text),
      },
    }
  })
  const { locale, fields } = typeFields(
    trained.map(({ evidence }) => evidence),
    lesson.locale,
    input.locale !== undefined,
  )
  const template = assemble({ fields }, lesson.pages.slice(0, 3), locale, input.name)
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
