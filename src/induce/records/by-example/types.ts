import type { Scope } from '../../../extract/records/scope.ts'
import type { Group } from '../../../template/format/group.ts'
import type { ExpectedValue } from '../../values/expected.ts'

/** A record whose values are known, and the page, or the parent's record, in which it lies. */
export interface ExampleRecord {
  region: Scope
  values: Map<string, ExpectedValue>
}

export const LAYOUT_PROPERTIES = [
  'each',
  'since',
  'until',
  'stack',
  'table',
  'json',
  'within',
  'regex',
] as const

/** The part of a group that says where its records are. */
export type Layout = Pick<Group, (typeof LAYOUT_PROPERTIES)[number]>
