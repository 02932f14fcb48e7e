import Type, { type Static } from 'typebox'
import { Scalar, StrictObject, Text } from '../../template/format/common.ts'
import { FetchOptions } from '../../template/format/fetch.ts'
import { FieldType } from '../../template/format/field.ts'
import { Template, TemplateReference } from '../../template/format/template.ts'
import { Questions, Trial, TrialSwitch } from '../trial/shapes.ts'

const Index = (description: string): Type.TInteger => Type.Integer({ minimum: 0, description })

export const Method = Type.Enum(['auto', 'hmm', 'rapier', 'bwi', 'lp2'], {
  description: 'Any but `auto`, the default, trains that learner on running text',
})
export type Method = Static<typeof Method>

export const Span = StrictObject(
  { field: Text('The name of the field'), start: Index('First character'), end: Index('One past the last') },
  'Where a value stands in a text',
)
export type Span = Static<typeof Span>

const Values = [Scalar, Type.Array(Scalar), Type.Null()] as const

/** A record's plain values. */
export type ExampleValues = Record<string, Static<(typeof Values)[number]>>

const ClickedValue = StrictObject(
  { value: Scalar, css: Text("Selects the element of the example's page that has the value") },
  'A value that the page may show in several places',
)
export type ClickedValue = Static<typeof ClickedValue>

const InnerRecord = Type.Record(Type.String(), Type.Union([...Values, ClickedValue]))

export const ExampleRecord = Type.Record(
  Type.String(),
  Type.Union([...Values, ClickedValue, Type.Array(InnerRecord)]),
  {
    description:
      'The values wanted, by field. `null` says that the page lacks one; an array of values asks for a list, and one of records for a child group',
  },
)
export type ExampleRecord = Static<typeof ExampleRecord>

const pageProperties = {
  url: Type.Optional(Text('The URL of the page, which is fetched unless `html` or `text` is given')),
  html: Type.Optional(Type.String({ description: 'The markup of the page' })),
  text: Type.Optional(Type.String({ description: 'Plain text, in place of `html`' })),
}

export const LearnRequest = StrictObject({
  examples: Type.Array(
    StrictObject({
      ...pageProperties,
      records: Type.Optional(
        Type.Array(ExampleRecord, { description: "The page's one record, or two or more of its list" }),
      ),
      spans: Type.Optional(
        Type.Array(Span, { description: 'Labels of a plain text, in place of `records`' }),
      ),
    }),
    { minItems: 1 },
  ),
  pages: Type.Optional(
    Type.Array(StrictObject(pageProperties), {
      description: 'Unlabelled pages of the site, on which rules are tried',
    }),
  ),
  method: Type.Optional(Method),
  css: Type.Optional(Text('The element whose running text holds the values: trains a model on that text')),
  name: Type.Optional(Text('The name of the template and its collection; default: from the host')),
  locale: Type.Optional(Text('How the site writes numbers and dates; default: inferred')),
  trial: Type.Optional(TrialSwitch),
  fetch: Type.Optional(FetchOptions),
  template: Type.Optional(TemplateReference),
  collection: Type.Optional(
    Text("With `template`: the group that gains the examples' fields; default: the first"),
  ),
  detail: Type.Optional(
    Text("With `template`: the examples are the records' own pages, and this is the `link` to them"),
  ),
})
export type LearnRequest = Static<typeof LearnRequest>

export const FieldReport = StrictObject({
  field: Type.String(),
  type: FieldType,
  status: Type.Enum(['sure', 'unsure', 'missing'], {
    description: 'A `missing` field is not in the template',
  }),
  reasons: Type.Array(Type.String(), { description: 'Why the field is unsure or missing' }),
  rules: Type.Array(Type.String(), { description: "Its rules, or a model's strongest ones, in words" }),
  examples: Type.Optional(
    StrictObject({ given: Index('Example values'), reproduced: Index('Those that the template gives') }),
  ),
  filled: Type.Optional(Type.Number({ description: 'Share of the records of all pages that have a value' })),
  method: Type.Optional(Text('The learner, for a field of running text')),
  f1: Type.Optional(Type.Number({ description: 'The F1 to expect of a model, from 0 to 1' })),
})
export type FieldReport = Static<typeof FieldReport>

export const NotFound = StrictObject(
  {
    example: Index('Which example, from 0'),
    record: Index('Which of its records, from 0'),
    field: Type.String(),
    value: Scalar,
    nearest: Type.Optional(Type.String({ description: 'A similar text of the page' })),
  },
  'An example value that is not on its page',
)
export type NotFound = Static<typeof NotFound>

export const LearnReport = StrictObject({
  fields: Type.Array(FieldReport),
  notFound: Type.Array(NotFound),
  warnings: Type.Array(Type.String(), { description: 'Doubts that concern no single field' }),
})
export type LearnReport = Static<typeof LearnReport>

export const LearnAnswer = StrictObject({
  template: Template,
  report: LearnReport,
  questions: Type.Optional(Questions),
  trial: Type.Optional(Trial),
})
export type LearnAnswer = Static<typeof LearnAnswer>

export const FieldOutcome = StrictObject({
  collection: Type.String(),
  field: Type.String(),
  outcome: Type.Enum(['kept', 'repaired', 'lost'], {
    description: 'A `lost` field has no rule that could be verified, and stays empty',
  }),
  evidence: Type.String({ description: 'What the outcome rests on' }),
})
export type FieldOutcome = Static<typeof FieldOutcome>

const Row = Type.Union([Type.Record(Type.String(), Type.Unknown()), Type.Null()])

export const PreviewRow = StrictObject(
  { collection: Type.String(), url: Type.String(), stored: Row, before: Row, after: Row },
  'A record as it was stored, as the broken template reads it now, and as the repaired one does',
)
export type PreviewRow = Static<typeof PreviewRow>

export const RepairProposal = StrictObject({
  template: Template,
  fields: Type.Array(FieldOutcome),
  preview: Type.Array(PreviewRow),
})
export type RepairProposal = Static<typeof RepairProposal>
