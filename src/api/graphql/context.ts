import type { GraphQLFieldConfig, GraphQLFieldConfigArgumentMap } from 'graphql'
import type { Work } from './work.ts'

export interface Context {
  work: Work
}

export type Field<Source = unknown> = GraphQLFieldConfig<Source, Context>
export type Fields<Source = unknown> = Record<string, Field<Source>>
export type Arguments = GraphQLFieldConfigArgumentMap
