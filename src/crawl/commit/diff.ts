import { getValue, isEmpty, isSameValue } from '../../extract/record-values.ts'
import type { Values } from '../../extract/types.ts'
import type { ExistingRecord } from '../../store/crawl/records.ts'
import type { GroupPlan } from '../group-plan.ts'

export interface RecordDiff {
  before: Values
  /** Stored fields that could not be read this time stay. */
  merged: Values
  /** The fields that differ. */
  names: string[]
  /** The old values of the tracked ones among them. */
  previous: Values | undefined
}

export function diffRecord(
  group: GroupPlan,
  stored: ExistingRecord,
  values: Values,
  json = JSON.stringify(values),
): RecordDiff | undefined {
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

export function listEmptiedFields({ before, merged, names }: RecordDiff): string[] {
  return names.filter((name) => isEmpty(getValue(merged, name)) && !isEmpty(getValue(before, name)))
}
