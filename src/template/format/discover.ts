import Type, { type Static } from 'typebox'
import { Scalar, StrictObject, Text } from './common.ts'
import { Next } from './next.ts'

const next = Type.Optional(Next)

function OneOrMore(description: string) {
  const text = Type.String({ minLength: 1 })
  return Type.Union([Type.Array(text, { minItems: 1 }), text], { description })
}

export const LinksOptions = StrictObject(
  {
    type: Type.Literal('links'),
    start: OneOrMore('URLs of the first pages'),
    follow: Type.Optional(OneOrMore('Patterns of the links to follow; default: all on the start hosts')),
    match: Type.Optional(OneOrMore('Patterns of the pages to read records from; default: all')),
    maxDepth: Type.Optional(Type.Integer({ minimum: 0, description: 'Most links away from a start page' })),
    sitemap: Type.Optional(
      Type.Union([Type.Boolean(), ...OneOrMore('').anyOf], {
        description: 'URLs of sitemaps, or `true` for those that the start hosts announce',
      }),
    ),
    next,
  },
  'Follows links from start pages',
)
export type LinksOptions = Static<typeof LinksOptions>

const SAFE_INTEGER = { minimum: -Number.MAX_SAFE_INTEGER, maximum: Number.MAX_SAFE_INTEGER }

const Counter = StrictObject({
  from: Type.Integer({ ...SAFE_INTEGER, description: 'The first value' }),
  to: Type.Optional(Type.Integer({ ...SAFE_INTEGER, description: 'The last value' })),
  step: Type.Optional(Type.Integer({ ...SAFE_INTEGER, description: 'Default 1; negative to count down' })),
  pad: Type.Optional(Type.Integer({ minimum: 0, maximum: 32, description: 'Digits to fill with zeros' })),
})
export type Counter = Static<typeof Counter>

export const SequenceOptions = StrictObject(
  {
    type: Type.Literal('sequence'),
    url: Text('A URL with `{name}` for each parameter; others are added to its query'),
    params: Type.Record(Type.String(), Counter, { minProperties: 1 }),
    stopAfterMisses: Type.Optional(
      Type.Integer({
        minimum: 1,
        maximum: 100_000,
        description: 'Ends a counter without `to` when this many pages in a row give nothing new; default 10',
      }),
    ),
    next,
  },
  'Counts through numbered URLs',
)
export type SequenceOptions = Static<typeof SequenceOptions>

const Dates = StrictObject({
  fromDate: Text('`today`, `today+3`, `today-30` or a date such as `2027-03-04`'),
  days: Type.Optional(
    Type.Integer({ minimum: 1, maximum: 100_000, description: 'How many days; default 1' }),
  ),
  toDate: Type.Optional(Text('The last day, instead of `days`')),
  step: Type.Optional(Type.Integer({ minimum: 1, description: 'Take every nth day; default 1' })),
  format: Type.Optional(Text('How the site wants a date; default `yyyy-MM-dd`')),
})
export type Dates = Static<typeof Dates>

const Dependent = StrictObject({
  param: Text('The parameter whose value this one takes'),
  addDays: Type.Optional(
    Type.Integer({ minimum: -100_000, maximum: 100_000, description: 'Days to add to that date' }),
  ),
  format: Type.Optional(Text("How the site wants this date; default: the other parameter's format")),
})
export type Dependent = Static<typeof Dependent>

const SelectOptions = StrictObject({
  select: Text('CSS selector of a `<select>`, whose options are the values'),
  url: Type.Optional(Text("The page that has it; default: the discovery's `url`")),
})

const StoredValues = StrictObject({
  collection: Text('A collection'),
  field: Text('The field whose values are sent'),
})

const Domain = Type.Union([
  ...Scalar.anyOf,
  Type.Array(Scalar, { minItems: 1 }),
  Type.Array(Type.Record(Type.String(), Scalar), { minItems: 1 }),
  Counter,
  Dates,
  Dependent,
  SelectOptions,
  StoredValues,
])
export type DomainOptions = Static<typeof Domain>

export const FormOptions = StrictObject(
  {
    type: Type.Literal('form'),
    url: Text('Where the values go, or with `form` the page that has the form'),
    form: Type.Optional(Text('CSS selector of the form that gives the action, method and other fields')),
    method: Type.Optional(Type.Enum(['GET', 'POST', 'get', 'post'], { description: 'Default GET' })),
    json: Type.Optional(
      Type.Union([Type.Boolean(), Type.Record(Type.String(), Type.Unknown()), Type.Array(Type.Unknown())], {
        description: 'Post JSON: `true` for an object of the parameters, or a body with `{name}` in it',
      }),
    ),
    body: Type.Optional(Text('Post this text, with `{name}` for each parameter, as for SOAP')),
    contentType: Type.Optional(Text('The media type of `body`, for which values are escaped')),
    params: Type.Optional(Type.Record(Type.String(), Domain, { description: 'Every combination is sent' })),
    distinct: Type.Optional(
      Type.Array(Type.String(), { minItems: 2, description: 'Parameters that must differ from each other' }),
    ),
    next,
  },
  'Sends every combination of values to a form or an API',
)
export type FormOptions = Static<typeof FormOptions>
