import Type from 'typebox'
import { limits } from '../limits.ts'

export const NoContent = Type.Null({ description: 'Done' })

export const forReaders = { config: { needs: 'read' } } as const
export const forAnyone = { config: { needs: 'none' } } as const
export const withLargeBody = { bodyLimit: limits.largeBodyBytes }
