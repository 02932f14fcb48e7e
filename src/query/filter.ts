// A checked `where`. Operators are translated into these few nodes, which are all that an engine has to implement.
import type { ScalarValue } from '../types/value.ts'
import type { QueryField } from './fields.ts'

export type Comparison = '>' | '>=' | '<' | '<='

/** A test of one field. Values have the form in which records hold them. A null passes no test but `exists`. */
export type Condition = { field: QueryField } & (
  | { kind: 'in'; values: ScalarValue[] }
  | { kind: 'ne'; value: ScalarValue }
  | { kind: 'compare'; sign: Comparison; value: ScalarValue }
  | { kind: 'exists'; value: boolean }
)

/** A filter on the related records of another collection. */
export interface RelationFilter {
  kind: 'parent'
  collection: string
  filter: Filter
}

/** An `and` of nothing takes every record, and an `or` of nothing takes none. */
export type Filter = Condition | RelationFilter | { kind: 'and' | 'or'; parts: Filter[] }

export const MATCH_ALL: Filter = { kind: 'and', parts: [] }

export function allOf(parts: Filter[]): Filter {
  return parts.length === 1 ? (parts[0] as Filter) : { kind: 'and', parts }
}

/** The filters that must all hold. */
export function listConjuncts(filter: Filter): Filter[] {
  return filter.kind === 'and' ? filter.parts.flatMap(listConjuncts) : [filter]
}
