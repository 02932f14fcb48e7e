import Type, { type Static, type TNull, type TSchema, type TUnion } from 'typebox'
import type { Value } from '../extract/types.ts'
import { MAX_SYNONYM_GROUPS, MAX_SYNONYMS_EACH } from '../query/limits.ts'
import { StrictObject } from '../template/format/common.ts'
import { FieldType } from '../template/format/field.ts'

export const Instant = Type.String({ format: 'date-time' })

export function Nullable<Schema extends TSchema>(schema: Schema): TUnion<[Schema, TNull]> {
  return Type.Union([schema, Type.Null()])
}

export const CollectionField = Type.Object({
  name: Type.String(),
  type: FieldType,
  list: Type.Boolean(),
  facet: Type.Boolean(),
  track: Type.Boolean(),
  label: Type.Optional(Type.String()),
  currencies: Type.Optional(
    Type.Record(Type.String(), Type.String(), {
      description: 'For money: by template, an ISO code or the field that holds one',
    }),
  ),
})
export type CollectionField = Static<typeof CollectionField>

/** A setting that is off is left out, and is turned off with `false`. */
export const CollectionSettings = Type.Object({
  exchangeRates: Type.Optional(
    Type.Union(
      [
        Type.Literal(false),
        StrictObject({ base: Type.String(), quote: Type.String(), rate: Type.String(), date: Type.String() }),
      ],
      {
        description:
          'Its records are exchange rates: on `date`, 1 `base` is `rate` of `quote`. Each names a field; `base` and `quote` may be ISO codes',
      },
    ),
  ),
  match: Type.Optional(
    Type.Union(
      [
        Type.Boolean(),
        StrictObject({ fields: Type.Array(Type.String(), { minItems: 1, uniqueItems: true }) }),
      ],
      {
        description:
          'Give the records of different templates that are one real thing one `_entity`. `fields` are the only ones to compare',
      },
    ),
  ),
  synonyms: Type.Optional(
    Type.Union(
      [
        Type.Literal(false),
        Type.Array(
          Type.Array(Type.String({ maxLength: 200 }), { minItems: 2, maxItems: MAX_SYNONYMS_EACH }),
          { maxItems: MAX_SYNONYM_GROUPS },
        ),
      ],
      { description: 'Groups of words or phrases. A search for one of a group finds the others too' },
    ),
  ),
})
export type CollectionSettings = Static<typeof CollectionSettings>

export const Collection = Type.Object({
  name: Type.String(),
  fields: Type.Array(CollectionField),
  parent: Type.Optional(Type.String({ description: "The collection of its records' parents" })),
  templates: Type.Array(Type.String(), { description: 'The templates that feed it' }),
  timezones: Type.Optional(
    Type.Record(Type.String(), Type.String(), {
      description: 'By template, the zone in which a query takes `today`. Where absent, all are UTC',
    }),
  ),
  ...CollectionSettings.properties,
})
export type Collection = Static<typeof Collection>

export const Entity = Type.Optional(
  Type.String({ description: 'In a collection with `match`: shared by the records that are one real thing' }),
)

const Converted = Type.Optional(
  Type.Record(Type.String(), Nullable(Type.Number()), {
    description: 'With `currency`: each money field in that currency, or null with no rate',
  }),
)

const RecordMeta = Type.Object({
  url: Type.String(),
  template: Type.String(),
  firstSeen: Instant,
  lastSeen: Instant,
})

export interface PublicRecord {
  _id: string
  _parent: string | null
  _entity?: string
  _converted?: Record<string, number | null>
  _meta: Static<typeof RecordMeta>
  [field: string]: Value | object | undefined
}

export const PublicRecord = Type.Unsafe<PublicRecord>(
  Type.Object(
    {
      _id: Type.String(),
      _parent: Nullable(Type.String()),
      _entity: Entity,
      _converted: Converted,
      _meta: RecordMeta,
    },
    {
      additionalProperties: true,
      description: "A record: its collection's fields, flat, and where it came from",
    },
  ),
)

export const EditEffect = Type.Object({
  kind: Type.Enum(['removed', 'moved', 'rekeyed', 'dropped', 'renamed', 'retyped'], {
    description: 'The first three happen to whole records, and the others to a field',
  }),
  collection: Type.String({ description: 'Its present name' }),
  records: Type.Integer({ description: 'How many records it concerns' }),
  field: Type.Optional(Type.String({ description: 'Its present name' })),
  to: Type.Optional(Type.String({ description: 'The new name of the field or the collection' })),
  type: Type.Optional(FieldType),
  templates: Type.Optional(
    Type.Array(Type.String(), {
      description: 'Other templates that get the new type, or that keep the old name',
    }),
  ),
  lost: Type.Optional(Type.Integer({ description: 'Records whose value cannot be read as the new type' })),
  example: Type.Optional(Type.String({ description: 'One such value' })),
})
export type EditEffect = Static<typeof EditEffect>
