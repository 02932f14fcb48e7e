import Type, { type TInteger, type TOptional, type TString } from 'typebox'
import { limits } from '../limits.ts'

export const ByName = Type.Object({ name: Type.String() })
export const ById = Type.Object({ id: Type.String() })

export const NoContent = Type.Null({ description: 'Done' })

export const paging: { limit: TOptional<TInteger>; cursor: TOptional<TString> } = {
  limit: Type.Optional(Type.Integer({ minimum: 1, maximum: 1000 })),
  cursor: Type.Optional(Type.String({ description: 'The `next` of the page before' })),
}

export const forReaders = { config: { needs: 'read' } } as const
export const forAnyone = { config: { needs: 'none' } } as const
export const withLargeBody = { bodyLimit: limits.largeBodyBytes }
