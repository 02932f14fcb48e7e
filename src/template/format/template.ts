import Type, { type Static } from 'typebox'
import { StrictObject, Text } from './common.ts'
import { FetchOptions } from './fetch.ts'
import { Group } from './group.ts'
import { Next } from './next.ts'
import { TemplateTest } from './test.ts'

/** What all discovery models share. The model that `type` names checks the other properties. */
export interface DiscoverOptions {
  type: string
  next?: Next
  [property: string]: unknown
}

const Discover = Type.Unsafe<DiscoverOptions>(
  Type.Object(
    { type: Text('The discovery model'), next: Type.Optional(Next) },
    { additionalProperties: true },
  ),
)

export const Template = StrictObject(
  {
    name: Text('Identifies the template'),
    label: Type.Optional(Text('A name for people, in any language')),
    locale: Type.Optional(Text('How the site writes numbers and dates, such as `en-US`')),
    timezone: Type.Optional(Text('Zone of the schedule and of times written without one; default UTC')),
    schedule: Type.Optional(Text('A cron expression')),
    repair: Type.Optional(
      Type.Enum(['offer', 'auto', 'off'], {
        description: 'What to do with a verified repair; default `offer`',
      }),
    ),
    fetch: Type.Optional(FetchOptions),
    discover: Discover,
    extract: Type.Array(Group, { minItems: 1 }),
    tests: Type.Optional(Type.Array(TemplateTest)),
  },
  "How to find one site's pages and read records from them",
)
export type Template = Static<typeof Template>

export const TemplateReference = Type.Union([Type.String(), Type.Record(Type.String(), Type.Unknown())], {
  description: 'A name, a whole template, or the text of one in JSON, YAML or XML',
})
export type TemplateReference = Static<typeof TemplateReference>
