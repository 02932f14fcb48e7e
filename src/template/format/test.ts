import Type, { type Static } from 'typebox'
import { Scalar, StrictObject, Text } from './common.ts'

const Records = Type.Array(Type.Record(Type.String(), Type.Unknown()))

/** By collection, or a list for the first one. In a list, a record may name another in `_collection`. */
export const ExpectedRecords = Type.Union([Records, Type.Record(Type.String(), Records)])
export type ExpectedRecords = Static<typeof ExpectedRecords>

export const TemplateTest = StrictObject(
  {
    file: Type.Optional(Text("A saved page, relative to the template's file")),
    url: Type.Optional(Text('The page to fetch; with `file`, the URL that it came from')),
    params: Type.Optional(Type.Record(Type.String(), Scalar, { description: 'Values for `param` fields' })),
    records: Type.Optional(
      Type.Union([...ExpectedRecords.anyOf, Type.String({ minLength: 1 })], {
        description: 'The records that the page must give, or a JSON or YAML file that holds them',
      }),
    ),
  },
  'What `gleanery test` expects of one page',
)
export type TemplateTest = Static<typeof TemplateTest>
