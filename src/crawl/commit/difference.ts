import { getValue, isEmpty, isSameValue } from '../../extract/record-values.ts'
import type { Values } from '../../extract/types.ts'
import type { GroupPlan } from '../group-plan.ts'
import type { Stored } from './sightings.ts'

export interface Difference {
  before: Values
  /** Stored fields that could not be read this time stay. */
  merged: Values
  /** The fields that differ. */
  names: string[]
  /** The old values of the tracked ones among them. */
  previous: Values | undefined
}

export function findDifference(
  group: GroupPlan,
  stored: Stored,
  values: Values,
  json = JSON.stringify(values),
): Difference | undefined {
  if (json === stored.fields) return undefined
  const before: Values = JSON.parse(stored.fields)
  const names = Object.keys(values).filter(
    (name) => !isSameValue(getValue(before, name), getValue(values, name)),
  )
  if (names.length === 0) return undefined
  const tracked = names.filter((name) => group.fields.get(name)?.track !== false)
  const previous =
    tracked.length > 0 ? Object.fromEntries(tracked.map((name) => [name, getValue(before, name)])) : undefined
  return { before, merged: { ...before, ...values }, names, previous }
}

export function listEmptied({ before, merged, names }: Difference): string[] {
  return names.filter((name) => isEmpty(getValue(merged, name)) && !isEmpty(getValue(before, name)))
}
