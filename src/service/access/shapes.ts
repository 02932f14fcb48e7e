import Type, { type Static } from 'typebox'
import { Where } from '../../store/query/shapes.ts'
import { Instant } from '../../store/shapes.ts'
import { StrictObject } from '../../template/format/common.ts'

export const Role = Type.Enum(['admin', 'read', 'scoped', 'none'])
export type Role = Static<typeof Role>

export const KeyAction = Type.Enum(['search', 'records', 'changes', 'export', 'crawl'])
export type KeyAction = Static<typeof KeyAction>

const limits = {
  collections: Type.Array(Type.String(), { minItems: 1, description: 'To the key, there are no others' }),
  actions: Type.Array(KeyAction, { minItems: 1 }),
  expiresAt: Type.Optional(Type.String({ description: 'Such as `2030-01-01T00:00:00Z`. Default: never' })),
}

export const KeyRequest = StrictObject({
  name: Type.String({ minLength: 1, maxLength: 200, description: 'What it is for' }),
  ...limits,
  where: Type.Optional(
    Type.Record(Type.String(), Where, {
      description: 'By collection, the filter that its records must pass for the key to see them',
    }),
  ),
})
export type KeyRequest = Static<typeof KeyRequest>

export const ScopedKey = Type.Object({ id: Type.String(), ...KeyRequest.properties, createdAt: Instant })
export type ScopedKey = Static<typeof ScopedKey>

export const CreatedKey = Type.Object({
  ...ScopedKey.properties,
  key: Type.String({ description: 'Shown only here, as the server keeps just its hash' }),
})
export type CreatedKey = Static<typeof CreatedKey>

export const Me = Type.Object({
  role: Role,
  limits: Type.Optional(Type.Object(limits, { description: 'Of a scoped key' })),
})
