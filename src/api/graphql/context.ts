import type { GraphQLFieldConfig, GraphQLFieldConfigArgumentMap } from 'graphql'
import type { RequestContext } from './request-context.ts'

export interface GraphqlContext {
  work: RequestContext
}

export type GraphqlField<Source = unknown> = GraphQLFieldConfig<Source, GraphqlContext>
export type GraphqlFields<Source = unknown> = Record<string, GraphqlField<Source>>
export type GraphqlArguments = GraphQLFieldConfigArgumentMap
