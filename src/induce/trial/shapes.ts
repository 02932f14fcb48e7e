import Type, { type Static } from 'typebox'
import { StrictObject, Text } from '../../template/format/common.ts'

export const TemplateChange = StrictObject(
  {
    op: Type.Enum(['add', 'replace', 'remove']),
    path: Text('A JSON Pointer into the template'),
    value: Type.Optional(Type.Unknown()),
  },
  'An operation of a JSON Patch (RFC 6902)',
)
export type TemplateChange = Static<typeof TemplateChange>

export const QuestionOption = StrictObject({
  id: Text('Names the option in an answer'),
  label: Text('What it means, for people'),
  patch: Type.Array(TemplateChange, { description: 'What choosing it changes in the template' }),
})
export type QuestionOption = Static<typeof QuestionOption>

export const Question = StrictObject(
  {
    field: Text('The field that it is about, or else `_key` or `_paging`'),
    text: Text('The question'),
    options: Type.Array(QuestionOption),
    valuesAt: Type.Optional(
      Text('Set if the answer may instead be a list of texts, which is put at this JSON Pointer'),
    ),
  },
  'What the pages leave open. Questions can be answered in any order, or not at all',
)
export type Question = Static<typeof Question>

export const Questions = Type.Array(Question, { description: 'What could not be decided' })

export const TriedPage = StrictObject({
  url: Type.String(),
  rows: Type.Integer({ description: 'The records that the template reads from it' }),
})

export const Trial = StrictObject(
  {
    pages: Type.Array(TriedPage, { description: 'The pages that the template was run on' }),
    requests: Type.Integer({
      description: 'All the pages that were asked for, with the guesses that failed',
    }),
    rows: Type.Integer({ description: 'The different records on `pages`' }),
    complete: Type.Boolean({
      description: '`pages` are all that a crawl would read, apart from detail pages',
    }),
    corrections: Type.Array(Type.String(), { description: 'What was changed because of them, in words' }),
    stoppedBecause: Type.Optional(Text('Set if the budget ran out, or a page could not be read')),
  },
  'What running the template on more pages of the site has shown',
)
export type Trial = Static<typeof Trial>

export const TrialSwitch = Type.Boolean({
  description:
    'Whether to test the template on more pages of the site. Default: only if the first page is given by its `url` alone',
})
