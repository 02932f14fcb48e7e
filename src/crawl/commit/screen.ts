// Which records may be written while the crawl runs, and which must wait for its health check.
import { getValue } from '../../extract/record-values.ts'
import { isNumeric } from '../group-plan.ts'
import type { Progress } from '../progress.ts'
import {
  believedRecords,
  type FieldTally,
  findComparable,
  findField,
  findTally,
  isMoney,
  isVaried,
  type Tally,
  tallyFields,
} from '../tally.ts'
import { keptNothing } from '../visit/suspicion.ts'
import type { Comparison } from './apply.ts'
import { listEmptied } from './difference.ts'
import type { Sighting } from './sightings.ts'

/** Prices double and halve, but seldom move by this much. */
export const JUMP_FACTOR = 5
const MIN_JUMPS_ON_PAGE = 5
/** New records wait until so many stored ones have shown that the template still reads the site. */
const MIN_CONFIRMED_RECORDS = 100
/** A crawl of new pages alone has none to show it, and must not keep everything for one last transaction. */
const MAX_WAITING_RECORDS = 20_000
const MIN_DISTINCT_VALUES = 4

export function tallySighting(
  progress: Progress,
  collection: string,
  sighting: Sighting,
  values = sighting.values,
): void {
  const tally = findTally(progress.tallies, collection) as Tally
  tally.records++
  if (sighting.doubted) tally.doubted++
  else tallyFields(tally, { values, answered: sighting.answered }, sighting.url)
  if (sighting.isFresh && !sighting.doubted) tally.fresh = (tally.fresh ?? 0) + 1
  sighting.tallied = true
}

/** The numeric fields of each collection that are read as they were by the last good crawl. */
function listComparableNumbers({ group }: Comparison, { tallies, baseline }: Progress): FieldTally[] {
  const before = findTally(baseline, group.collection)
  return (findTally(tallies, group.collection) as Tally).fields.filter((counted) => {
    const field = group.fields.get(counted.field)
    return field?.track && field.varies && isNumeric(field) && findComparable(before, counted)
  })
}

function findJumps({ group, difference }: Comparison, numbers: FieldTally[]): Sighting['jumps'] {
  if (!difference) return undefined
  const { before, merged, names } = difference
  // An amount in another currency, or for another quantity, is bound to differ.
  if (group.namesCurrency && names.some((name) => typeof getValue(merged, name) === 'string'))
    return undefined
  let jumps: Sighting['jumps']
  for (const counted of numbers) {
    const { field } = counted
    const [old, value] = [getValue(before, field), getValue(merged, field)]
    if (typeof old !== 'number' || typeof value !== 'number' || old === 0) continue
    // A count may well run down to nothing.
    if (value === 0 && group.fields.get(field)?.type === 'integer') continue
    // A price that turns negative is a mark for a missing one, like a price of nothing.
    const factor = old > 0 && value < 0 && isMoney(counted) ? 0 : Math.abs(value / old)
    if (factor >= JUMP_FACTOR || factor <= 1 / JUMP_FACTOR) jumps = { ...jumps, [field]: factor }
  }
  return jumps
}

function markLosses(comparison: Comparison, numbers: FieldTally[]): void {
  const { sighting, group, difference } = comparison
  for (const counted of sighting.isSecondLook ? [] : numbers)
    if (getValue(sighting.values, counted.field) !== null) counted.compared = (counted.compared ?? 0) + 1
  if (!difference) return
  sighting.jumps = findJumps(comparison, numbers)
  if (!group.repeated && difference.previous && keptNothing(group, difference.before, sighting.values))
    sighting.replaces = difference.previous
  const isEmptied = listEmptied(difference).some((name) => !sighting.answered?.includes(name))
  if (isEmptied || sighting.jumps || sighting.replaces) sighting.lossy = true
}

function markJumpingPages(comparisons: Comparison[]): void {
  if (!comparisons.some(({ sighting }) => sighting.jumps)) return
  const pages = new Map<string, Sighting[]>()
  for (const { sighting, isLive } of comparisons) {
    const key = `${sighting.group} ${sighting.pageKey}`
    if (isLive) pages.get(key)?.push(sighting) ?? pages.set(key, [sighting])
  }
  for (const sightings of pages.values()) {
    const jumping = sightings.filter(({ jumps }) => jumps)
    if (jumping.length >= MIN_JUMPS_ON_PAGE && jumping.length * 2 > sightings.length)
      for (const sighting of jumping) sighting.pageJumps = true
  }
}

/** Until a field that used to vary has varied in this crawl too, its changes may all be to one wrong value. */
function mayCollapse({ group, difference }: Comparison, { tallies, baseline }: Progress): boolean {
  return Object.keys(difference?.previous ?? {}).some((name) => {
    const counted = findField(findTally(tallies, group.collection), name)
    const before = counted && findComparable(findTally(baseline, group.collection), counted)
    return before && isVaried(before) && (counted.distinct?.length ?? 0) < MIN_DISTINCT_VALUES
  })
}

/** The page that gave the stored values may yet give them again, and would then win. */
function isContested({ stored, sighting }: Comparison): boolean {
  return stored?.page_key !== sighting.pageKey && (stored?.state === null || stored?.state === 'waiting')
}

/** Tallies the sightings that are certain, and parts those that may be written now from those that must wait. */
export function screenSightings(
  progress: Progress,
  comparisons: Comparison[],
): { ready: Comparison[]; deferred: Sighting[] } {
  const numbersByGroup: FieldTally[][] = []
  for (const comparison of comparisons) {
    const { sighting, group, stored, isLive } = comparison
    sighting.isFresh = !isLive || undefined
    if (sighting.unlinked) continue
    if (isLive && sighting.isRefusal) sighting.replaces = comparison.difference?.previous
    if (isLive && !sighting.doubted) {
      numbersByGroup[sighting.group] ??= listComparableNumbers(comparison, progress)
      markLosses(comparison, numbersByGroup[sighting.group] as FieldTally[])
      if (group.mayMove && stored?.page_key !== sighting.pageKey)
        (findTally(progress.tallies, group.collection) as Tally).moves = true
    }
    const isCertain = sighting.doubted || !(sighting.lossy || sighting.dubious)
    if (isCertain && !sighting.tallied)
      tallySighting(
        progress,
        group.collection,
        sighting,
        sighting.isPartial && stored ? { ...JSON.parse(stored.fields), ...sighting.values } : undefined,
      )
  }
  markJumpingPages(comparisons)

  const lossyPages = new Set(
    comparisons.flatMap(({ sighting }) => (sighting.lossy || sighting.leftovers ? sighting.pageKey : [])),
  )
  const isSound = (comparison: Comparison): boolean =>
    comparison.isLive &&
    !comparison.sighting.doubted &&
    !comparison.sighting.lossy &&
    !mayCollapse(comparison, progress)
  if (progress.confirmed < MIN_CONFIRMED_RECORDS) progress.confirmed += comparisons.filter(isSound).length
  const isOnProbation =
    progress.confirmed < MIN_CONFIRMED_RECORDS &&
    progress.deferred < MAX_WAITING_RECORDS &&
    progress.baseline.some(believedRecords)
  const mustWait = (comparison: Comparison): boolean => {
    const { sighting, isLive, difference } = comparison
    if (sighting.doubted || sighting.dubious || sighting.unlinked || sighting.lossy || sighting.leftovers)
      return true
    if (!isLive)
      return isOnProbation || lossyPages.has(sighting.pageKey) || sighting.isBesideLeftovers === true
    return difference !== undefined && (isContested(comparison) || mayCollapse(comparison, progress))
  }
  const ready: Comparison[] = []
  const deferred: Sighting[] = []
  for (const comparison of comparisons) {
    if (mustWait(comparison)) deferred.push(comparison.sighting)
    else ready.push(comparison)
  }
  progress.deferred += deferred.length
  return { ready, deferred }
}
