import Type, { type Static, type TNull, type TSchema, type TUnion } from 'typebox'
import type { Value } from '../extract/types.ts'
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
})
export type CollectionField = Static<typeof CollectionField>

export const Collection = Type.Object({
  name: Type.String(),
  fields: Type.Array(CollectionField),
  parent: Type.Optional(Type.String({ description: "The collection of its records' parents" })),
  templates: Type.Array(Type.String(), { description: 'The templates that feed it' }),
})
export type Collection = Static<typeof Collection>

const RecordMeta = Type.Object({
  url: Type.String(),
  template: Type.String(),
  firstSeen: Instant,
  lastSeen: Instant,
})

export interface PublicRecord {
  _id: string
  _parent: string | null
  _meta: Static<typeof RecordMeta>
  [field: string]: Value | object
}

export const PublicRecord = Type.Unsafe<PublicRecord>(
  Type.Object(
    { _id: Type.String(), _parent: Nullable(Type.String()), _meta: RecordMeta },
    {
      additionalProperties: true,
      description: "A record: its collection's fields, flat, and where it came from",
    },
  ),
)
