// Which pages are kept by default. An extractor thread decides that, as the body is gone by the time of the commit, so
// it looks for all that may later fail a page or hold its crawl.
import { countDroppedRows } from '../../extract/outcome.ts'
import { getValue } from '../../extract/record-values.ts'
import type { Values } from '../../extract/types.ts'
import type { GroupPlan } from '../group-plan.ts'
import { isReplaced } from '../inspect/signature.ts'
import { JUMP_FACTOR, STEADY_FILL_RATE } from '../policy/health/input.ts'
import { type CollectionStats, findStats } from '../stats.ts'
import type { PageResult } from '../visit/page-result.ts'

/** By group, the fields that nearly all records have had. */
export function listSteadyFields(groups: GroupPlan[], baseline: CollectionStats[]): string[][] {
  return groups.map(({ collection }) =>
    (findStats(baseline, collection)?.fields ?? []).flatMap(({ field, bestRate = 0 }) =>
      bestRate >= STEADY_FILL_RATE ? field : [],
    ),
  )
}

function hasWorseValue(old: Values, values: Values, answered: string[] = []): boolean {
  for (const name in values) {
    const [before, value] = [getValue(old, name), values[name]]
    if (value === before || before === null) continue
    if (value === null && !answered.includes(name)) return true
    if (typeof value !== 'number' || typeof before !== 'number' || before === 0) continue
    if (value / before >= JUMP_FACTOR || value / before <= 1 / JUMP_FACTOR) return true
  }
  return false
}

function hasLostValues(result: PageResult, before: PageResult): boolean {
  if (result.records.length * 2 < before.records.length && result.emptyGroups.length === 0) return true
  if (result.detail && hasWorseValue(before.detail ?? {}, result.detail, result.answered)) return true
  const former = new Map(before.records.map(({ id, values }) => [id, values]))
  return result.records.some(({ id, values, answered }) => {
    const old = former.get(id)
    return old !== undefined && hasWorseValue(old, values, answered)
  })
}

function lacksSteadyField(
  { records, detail, answered }: PageResult,
  steady: string[][],
  group?: number,
): boolean {
  const rows = detail && group !== undefined ? [{ group, values: detail, answered }, ...records] : records
  return steady.some((fields, index) =>
    fields.some((name) => {
      const own = ({ group }: (typeof rows)[number]): boolean => group === index
      return (
        rows.some(own) &&
        rows.every((row) => !own(row) || (row.values[name] === null && !row.answered?.includes(name)))
      )
    }),
  )
}

export function looksFlawed(
  result: PageResult,
  before: PageResult | undefined,
  steadyFields: string[][],
  detailGroup: number | undefined,
): boolean {
  const { records, links, emptyGroups, rejections = [], detail, signature } = result
  const givesNothing =
    records.length + links.length + emptyGroups.length + rejections.length === 0 &&
    Object.values(detail ?? {}).every((value) => value === null)
  return Boolean(
    result.problems.length > 0 ||
      countDroppedRows(rejections) > 0 ||
      (givesNothing && !result.linksOnly) ||
      result.deadPager?.mayBeLastPage === false ||
      result.leftovers ||
      result.unreadTexts ||
      result.lostPager ||
      result.movedColumn ||
      result.looksBlocked ||
      result.isRefusal ||
      signature?.saysNotFound ||
      isReplaced(signature) ||
      lacksSteadyField(result, steadyFields, detailGroup) ||
      (before && hasLostValues(result, before)),
  )
}
