import Type, { type Static } from 'typebox'
import { type FieldType as FieldTypeName, fieldTypes } from '../../types/registry.ts'
import { Scalar, StrictObject, Text } from './common.ts'

export const FieldType = Type.Enum(Object.keys(fieldTypes) as [FieldTypeName])
export type FieldType = FieldTypeName

const ScalarOrNull = Type.Union([Scalar, Type.Null()])

export const Rule = Type.Partial(
  StrictObject({
    css: Text('Source: the first element that this CSS selector matches'),
    attr: Text("Read this attribute instead of the text; alone, that of the record's own element"),
    afterLabel: Text('Source: the value beside this text; with `css`, inside its matches'),
    after: Text('Source: the siblings, loose text too, that follow the first match of this CSS selector'),
    heading: Text('Source: the nearest match of this CSS selector before the record'),
    column: Type.Union([Text('A header'), Type.Integer({ minimum: 0 })], {
      description: "Source: the cell of a table group's row, by header or by position from 0",
    }),
    json: Text('Source: a JSONPath; with `css`, into the JSON that the element holds'),
    param: Text('Source: a discovery parameter'),
    from: Text('Source: another field, or `parent.<field>`'),
    join: Text('Source: text with other fields in braces, such as `{code}/RUB`'),
    value: Scalar,
    until: Text('Step: read only up to the first child, or sibling with `after`, that matches this CSS'),
    omit: Text('Step: CSS of descendants to leave out'),
    line: Type.Integer({ description: 'Step: this line of the text, from 0; negative from the end' }),
    textNode: Type.Integer({ description: 'Step: this text between tags, from 0; negative from the end' }),
    regex: Text(
      'Step, or alone the source: the group `value` of this expression, or its first group, or its whole match',
    ),
    model: Type.Record(Type.String(), Type.Unknown(), {
      description: 'Step, or alone the source: a trained model that finds the value in running text',
    }),
    map: Type.Record(Type.String(), ScalarOrNull, { description: 'Step: replace these exact texts' }),
    default: Scalar,
    type: FieldType,
    format: Text('How a date or time is written, such as `dd/MM/yyyy`'),
    locale: Text("How this value is written, where the template's `locale` does not say it"),
    divideBy: Text('A field to divide by, for rates quoted per 100'),
    scope: Type.Enum(['record', 'page'], { description: '`page` reads from the whole page' }),
    list: Type.Boolean({ description: 'Take every match' }),
    required: Type.Boolean({ description: 'Reject records that lack this field' }),
    label: Text('A name for people, in any language'),
    facet: Type.Boolean({ description: 'Offer this field as a facet' }),
    track: Type.Boolean({ description: 'With `false`, changes of this field are not history' }),
  }),
  { additionalProperties: false },
)
export type Rule = Static<typeof Rule>

const ShortRule = Text('Short for `{css: ...}`')

export const Field = Type.Union([
  ShortRule,
  Rule,
  Type.Array(Type.Union([ShortRule, Rule]), { minItems: 1, description: 'Rules tried in order' }),
])
export type Field = Static<typeof Field>

export const Fields = Type.Record(Type.String(), Field)
export type Fields = Static<typeof Fields>
