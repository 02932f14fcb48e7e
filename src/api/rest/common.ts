import Type from 'typebox'
import type { Permission } from '../../service/access/permissions.ts'
import { limits } from '../limits.ts'

export const NoContent = Type.Null({ description: 'Done' })

export const needs = (permission: Permission) => ({ config: { needs: permission } })
export const withLargeBody = { bodyLimit: limits.largeBodyBytes }
