import Type, { type Static } from 'typebox'
import { type FieldType as FieldTypeName, fieldTypes } from '../../types/registry.ts'
import { autoSources } from '../auto.ts'
import { Scalar, StrictObject, Text } from './common.ts'

export const FieldType = Type.Enum(Object.keys(fieldTypes) as [FieldTypeName])
export type FieldType = FieldTypeName

const ScalarOrNull = Type.Union([Scalar, Type.Null()])

export const Replacement = StrictObject({
  regex: Text('Every match of this regex is replaced'),
  with: Type.Optional(
    Type.String({ description: 'May hold `$1` or `$<name>` for a group; default: nothing' }),
  ),
})
export type Replacement = Static<typeof Replacement>

/** Text that spells a number, as all numbers in XML do, belongs to the first branch. */
function NumberOrText(description: string) {
  return Type.Union(
    [Type.Number(), Type.String({ pattern: String.raw`^(?![-+]?\d*\.?\d+(e[-+]?\d+)?$).` })],
    { description },
  )
}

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
    cell: Type.Enum(['header', 'value'], {
      description: "Source: with `table.unpivot`, the record's own cell or the header above it",
    }),
    json: Text('Source: a JSONPath; with `css`, into the JSON that the element holds'),
    auto: Type.Enum(autoSources, {
      description: "Source: a value of the page's product or hotel, found with no selector",
    }),
    param: Text('Source: a discovery parameter'),
    from: Text('Source: another field, or `parent.<field>`'),
    join: Text('Source: text with other fields in braces, such as `{code}/RUB`'),
    value: Scalar,
    crawl: Type.Enum(['date', 'time'], {
      description: "Source: the day of the crawl in the template's time zone, or its date and time",
    }),
    until: Text('Step: read only up to the first child, or sibling with `after`, that matches this CSS'),
    omit: Text('Step: CSS of descendants to leave out'),
    line: Type.Integer({ description: 'Step: this line of the text, from 0; negative from the end' }),
    textNode: Type.Integer({ description: 'Step: this text between tags, from 0; negative from the end' }),
    regex: Text(
      'Step, or alone the source: the group `value` of this regex, or its first group, or its whole match',
    ),
    model: Type.Record(Type.String(), Type.Unknown(), {
      description: 'Step, or alone the source: a trained model that finds the value in running text',
    }),
    replace: Type.Union([Replacement, Type.Array(Replacement, { minItems: 1 })], {
      description: 'Step: replace matches of a regex, or of several in turn',
    }),
    map: Type.Record(Type.String(), ScalarOrNull, { description: 'Step: replace these exact texts' }),
    default: Scalar,
    type: FieldType,
    format: Text('How a date or time is written, such as `dd/MM/yyyy`'),
    locale: Text("How this value is written, where the template's `locale` does not say it"),
    multiplyBy: NumberOrText(
      'A number or a field to multiply by, for amounts given in thousands or in cents',
    ),
    divideBy: Text('A field to divide by, for rates quoted per 100'),
    averageWith: Text('A field to take the mean with, for the middle of a buying and a selling rate'),
    currency: Text('Makes a number money: an ISO code such as `EUR`, or the field that holds its currency'),
    min: NumberOrText('A smaller number, or an earlier date or time, is null and a problem'),
    max: NumberOrText('A larger number, or a later date or time, is null and a problem'),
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
