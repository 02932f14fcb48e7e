import Type, { type Static } from 'typebox'
import { autoKinds } from '../auto.ts'
import { StrictObject, Text } from './common.ts'
import { Fields } from './field.ts'

const groupProperties = {
  collection: Text('The collection that takes these records'),
  key: Type.Optional(
    Type.Array(Type.String(), { minItems: 1, description: 'Fields that identify a record' }),
  ),
  parent: Type.Optional(Text('The collection of an earlier group')),
  auto: Type.Optional(
    Type.Enum(autoKinds, {
      description: 'One record for a page about such an item, read from any site with no selectors',
    }),
  ),
  each: Type.Optional(Text('One record for each match of this CSS selector')),
  until: Type.Optional(Text('With `each`: a record runs over its siblings up to this selector')),
  since: Type.Optional(Text('With `each`: a record begins after the previous sibling that matches this')),
  stack: Type.Optional(
    Type.Integer({
      minimum: 2,
      description: 'With `each`: a record runs down a column for this many rows',
    }),
  ),
  regex: Type.Optional(Text('One record for each match; named groups are fields')),
  table: Type.Optional(
    StrictObject(
      {
        headers: Type.Array(Type.String(), { description: 'Header texts that the table must have' }),
        css: Type.Optional(Text('Only tables that match this selector')),
        index: Type.Optional(Type.Integer({ minimum: 0, description: 'Which such table, from 0' })),
        sideways: Type.Optional(Type.Boolean({ description: 'The headers run down the first column' })),
        sheet: Type.Optional(
          Type.Union(
            [Type.String({ minLength: 1 }), Type.Array(Type.String({ minLength: 1 }), { minItems: 1 })],
            {
              description:
                'Only these sheets of a workbook, or these files of a ZIP; `*` stands for any text',
            },
          ),
        ),
        unpivot: Type.Optional(
          Type.Boolean({
            description: 'One record for each filled cell of the columns that no field names',
          }),
        ),
        fillDown: Type.Optional(
          Type.Boolean({ description: 'The empty cells that begin a row repeat the row above' }),
        ),
      },
      'One record for each row of a table',
    ),
  ),
  json: Type.Optional(Text('One record for each match of this JSONPath')),
  within: Type.Optional(Text('With `json` or `regex`: look only in the matches of this CSS selector')),
  limit: Type.Optional(Type.Integer({ minimum: 1, description: 'Take only the first matches' })),
  empty: Type.Optional(Text('Selector or text of a real "no results" page')),
  accumulate: Type.Optional(Type.Boolean({ description: 'Never remove these records' })),
  expires: Type.Optional(Text('A date or datetime field. A record is removed once that is past')),
  fields: Type.Optional(Fields),
}

const DetailGroup = StrictObject(groupProperties, "Where a collection's records are on a detail page")

export const Group = StrictObject(
  {
    ...groupProperties,
    detail: Type.Optional(
      StrictObject(
        {
          link: Text('The link: a CSS selector, a JSONPath, or a URL with fields in braces'),
          fields: Type.Optional(Fields),
          extract: Type.Optional(
            Type.Array(DetailGroup, {
              minItems: 1,
              description: "Groups on the detail page, whose records are the record's children",
            }),
          ),
        },
        'Completes each record from the page that it links to',
      ),
    ),
  },
  "Where a collection's records are on a page",
)
export type Group = Static<typeof Group>
