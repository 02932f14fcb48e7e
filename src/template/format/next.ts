import Type, { type Static } from 'typebox'
import { StrictObject, Text } from './common.ts'
import { Rule } from './field.ts'

const NextCounter = StrictObject(
  {
    counter: Text('The parameter that holds the page number or the offset'),
    from: Type.Optional(
      Type.Integer({ description: "The first page's value; default 1, or 0 for `offset` and `skip`" }),
    ),
    step: Type.Optional(Type.Integer({ minimum: 1, description: 'Default 1; for an offset, the page size' })),
  },
  'Counts up until a page has no new record',
)
export type NextCounter = Static<typeof NextCounter>

const NextRule = StrictObject(
  {
    ...Type.Omit(Rule, ['param', 'from', 'join', 'value', 'default', 'list']).properties,
    sendAs: Type.Optional(Text('Send the same request again, with the value in this parameter')),
  },
  "Reads a cursor, or without `sendAs` the next page's URL, like a field",
)
export type NextRule = Static<typeof NextRule>

export const Next = Type.Union([
  Text('CSS selector of the next-page link or button, or JSONPath of its URL'),
  NextCounter,
  NextRule,
  Type.Literal(false, { description: 'Do not follow `Link` headers' }),
])
export type Next = Static<typeof Next>
