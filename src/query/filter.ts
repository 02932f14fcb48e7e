// A checked `where`. Operators are translated into these few nodes, which are all that an engine has to implement.
import type { ScalarValue } from '../types/value.ts'
import type { QueryField } from './fields.ts'

export type Comparison = '>' | '>=' | '<' | '<='

/** A test of one field. Values have the form in which records hold them. A null passes no test but `exists`. */
export type Condition = {
  field: QueryField
  /** An amount with no rate passes too. */
  orUnconverted?: boolean
} & (
  | { kind: 'in'; values: ScalarValue[] }
  | { kind: 'ne'; value: ScalarValue }
  | { kind: 'compare'; sign: Comparison; value: ScalarValue }
  | { kind: 'exists'; value: boolean }
  /** It has an amount, but no rate to convert it by. */
  | { kind: 'unconverted' }
)

/** A filter on the related records of another collection: the parent, or some or none of the children. */
export interface RelationFilter {
  kind: 'parent' | 'some' | 'none'
  collection: string
  filter: Filter
}

/** An `and` of nothing takes every record, and an `or` of nothing takes none. */
export type Filter = Condition | RelationFilter | { kind: 'and' | 'or'; parts: Filter[] }

export const MATCH_ALL: Filter = { kind: 'and', parts: [] }
export const MATCH_NONE: Filter = { kind: 'or', parts: [] }

export function allOf(parts: Filter[]): Filter {
  return parts.length === 1 ? (parts[0] as Filter) : { kind: 'and', parts }
}

/** The filters that must all hold. */
export function listConjuncts(filter: Filter): Filter[] {
  return filter.kind === 'and' ? filter.parts.flatMap(listConjuncts) : [filter]
}

/** The conditions on one collection, without those that they hold on related records. */
export function listLeaves(filter: Filter): (Condition | RelationFilter)[] {
  return 'parts' in filter ? filter.parts.flatMap(listLeaves) : [filter]
}

/** Every `some` and `none`, at any depth. */
export function listChildFilters(filter: Filter): RelationFilter[] {
  return listLeaves(filter).flatMap((leaf) => {
    if ('field' in leaf) return []
    return [...(leaf.kind === 'parent' ? [] : [leaf]), ...listChildFilters(leaf.filter)]
  })
}
