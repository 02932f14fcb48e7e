// When a record with `expires` is past. Pure, given the time.

import { getValue } from '../../extract/record-values.ts'
import type { ExtractedRecord } from '../../extract/types.ts'
import { compileLocalFormatter } from '../../types/parse/temporal.ts'
import type { Value } from '../../types/value.ts'
import type { GroupPlan } from '../group-plan.ts'
import type { PageResult } from '../visit/page-result.ts'

const DATE_LENGTH = 'yyyy-mm-dd'.length

/** Whether a date is over in the template's time zone, or a datetime has gone by. Null is never past. */
export type IsPast = (value: Value | undefined, now?: number) => boolean

/** Returns the function that gives the text before which a date or datetime like `value` is past. */
export function compileCutoff(timezone: string | undefined): (value: string, now: number) => string {
  const formatLocal = compileLocalFormatter(timezone)
  // Formatting is slow, and a commit requests every record.
  let last = { second: Number.NaN, today: '' }
  return (value, now) => {
    if (value.length > DATE_LENGTH) return new Date(now).toISOString()
    const second = Math.floor(now / 1000)
    if (second !== last.second) last = { second, today: formatLocal(now).slice(0, DATE_LENGTH) }
    return last.today
  }
}

export function compileIsPast(timezone: string | undefined): IsPast {
  const getCutoff = compileCutoff(timezone)
  return (value, now) => typeof value === 'string' && value < getCutoff(value, now ?? Date.now())
}

/** By id, the expiry values of each record and its ancestors. `records` have parents before their children. */
export function listExpiries(groups: GroupPlan[], records: ExtractedRecord[]): Map<string, string[]> {
  const expiries = new Map<string, string[]>()
  if (!groups.some(({ expires }) => expires)) return expiries
  for (const { id, parentId, group, values } of records) {
    const own = getValue(values, groups[group]?.expires ?? '')
    const all = [...(expiries.get(parentId as string) ?? []), ...(typeof own === 'string' ? [own] : [])]
    if (all.length > 0) expiries.set(id, all)
  }
  return expiries
}

/** A page's earlier result without the records that have expired since, as it is no loss if they have left it. */
export function withoutExpired(groups: GroupPlan[], isPast: IsPast, before: PageResult): PageResult {
  const expiries = listExpiries(groups, [...before.records, ...(before.leftovers ?? [])])
  if (expiries.size === 0) return before
  const isCurrent = ({ id }: ExtractedRecord): boolean => !expiries.get(id)?.some((value) => isPast(value))
  const leftovers = before.leftovers?.filter(isCurrent)
  return {
    ...before,
    records: before.records.filter(isCurrent),
    leftovers: leftovers?.length ? leftovers : undefined,
  }
}
