import Type, { type Static } from 'typebox'
import { StrictObject } from '../../template/format/common.ts'
import { Template } from '../../template/format/template.ts'
import { Questions, Trial } from '../trial/shapes.ts'

export const CandidateKind = Type.Enum(['list', 'table', 'detail', 'structured', 'content'])
export type CandidateKind = Static<typeof CandidateKind>

const Row = Type.Record(Type.String(), Type.Unknown())

export const Candidate = StrictObject(
  {
    kind: CandidateKind,
    score: Type.Number({ minimum: 0, maximum: 1, description: "How likely this is the page's main data" }),
    template: Template,
    records: Type.Array(Row, { description: "What the template's first group reads from the first page" }),
    children: Type.Optional(
      Type.Record(Type.String(), Type.Array(Row), {
        description: 'What its child groups read there, by collection',
      }),
    ),
    questions: Type.Optional(Questions),
    trial: Type.Optional(Trial),
  },
  'A template that can be registered as it is',
)
export type Candidate = Static<typeof Candidate>

export const Suggestions = StrictObject({
  candidates: Type.Array(Candidate, { description: 'Best first' }),
  message: Type.Optional(Type.String({ description: 'Why nothing was found, or what could not be read' })),
})
export type Suggestions = Static<typeof Suggestions>
