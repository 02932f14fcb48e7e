// Which records may be written while the crawl runs, and which must wait for its health check.

import { groupBy, partition, pick } from 'es-toolkit'
import { getValue } from '../../extract/record-values.ts'
import { DEFAULT_TYPE, fieldTypes } from '../../types/registry.ts'
import { isNumeric } from '../group-plan.ts'
import { JUMP_FACTOR } from '../policy/health/input.ts'
import { isWhollyReplaced } from '../policy/suspicion.ts'
import type { CrawlProgress } from '../progress.ts'
import {
  type CollectionStats,
  countFields,
  countTrusted,
  type FieldStats,
  findComparable,
  findFieldStats,
  findStats,
  isMoney,
  isVaried,
} from '../stats.ts'
import type { RecordUpdate } from './apply.ts'
import { listEmptiedFields } from './diff.ts'
import type { ScrapedRecord } from './scraped-record.ts'

const MIN_JUMPS_ON_PAGE = 5
/** New records wait until so many stored ones have shown that the template still reads the site. */
const MIN_CONFIRMED_RECORDS = 100
/** A crawl of only new pages confirms no stored record, so this bounds what is left for its last transaction. */
const MAX_WAITING_RECORDS = 20_000
const MIN_DISTINCT_VALUES = 4

export function countRecord(
  progress: CrawlProgress,
  collection: string,
  scraped: ScrapedRecord,
  values = scraped.values,
): void {
  const stats = findStats(progress.tallies, collection) as CollectionStats
  stats.records++
  if (scraped.doubted) stats.doubted++
  else countFields(stats, { values, answered: scraped.answered }, scraped.url)
  if (scraped.isFresh && !scraped.doubted) stats.fresh = (stats.fresh ?? 0) + 1
  scraped.tallied = true
}

/** The numeric fields of each collection that are read as they were by the last good crawl. */
function listComparableNumbers({ group }: RecordUpdate, { tallies, baseline }: CrawlProgress): FieldStats[] {
  const before = findStats(baseline, group.collection)
  return (findStats(tallies, group.collection) as CollectionStats).fields.filter((fieldStats) => {
    const field = group.fields.get(fieldStats.field)
    return field?.track && field.varies && isNumeric(field) && findComparable(before, fieldStats)
  })
}

function findJumps({ group, diff }: RecordUpdate, numbers: FieldStats[]): ScrapedRecord['jumps'] {
  if (!diff) return undefined
  const { before, merged, names } = diff
  // An amount in another currency, or for another quantity, is bound to differ.
  if (group.namesCurrency && names.some((name) => typeof getValue(merged, name) === 'string'))
    return undefined
  let jumps: ScrapedRecord['jumps']
  for (const fieldStats of numbers) {
    const { field } = fieldStats
    const [old, value] = [getValue(before, field), getValue(merged, field)]
    if (typeof old !== 'number' || typeof value !== 'number' || old === 0) continue
    // A count may really fall to zero.
    if (value === 0 && fieldTypes[group.fields.get(field)?.type ?? DEFAULT_TYPE].isInteger) continue
    // A negative price, like a zero, is a placeholder for a missing one.
    const factor = old > 0 && value < 0 && isMoney(fieldStats) ? 0 : Math.abs(value / old)
    if (factor >= JUMP_FACTOR || factor <= 1 / JUMP_FACTOR) jumps = { ...jumps, [field]: factor }
  }
  return jumps
}

function markLosses(update: RecordUpdate, numbers: FieldStats[]): void {
  const { scraped, group, diff } = update
  for (const fieldStats of scraped.isSecondLook ? [] : numbers)
    if (getValue(scraped.values, fieldStats.field) !== null)
      fieldStats.compared = (fieldStats.compared ?? 0) + 1
  if (!diff) return
  scraped.jumps = findJumps(update, numbers)
  if (!group.repeated && diff.previous && isWhollyReplaced(group, diff.before, scraped.values))
    scraped.replaces = diff.previous
  const changedLists = group.mergedFields.filter((name) => diff.names.includes(name))
  if (changedLists.length > 0) scraped.storedLists = pick(diff.before, changedLists)
  const isEmptied = listEmptiedFields(diff).some((name) => !scraped.answered?.includes(name))
  if (isEmptied || scraped.jumps || scraped.replaces) scraped.lossy = true
}

function markJumpingPages(updates: RecordUpdate[]): void {
  if (!updates.some(({ scraped }) => scraped.jumps)) return
  const live = updates.flatMap(({ scraped, isLive }) => (isLive ? scraped : []))
  for (const records of Object.values(groupBy(live, ({ group, pageKey }) => `${group} ${pageKey}`))) {
    const jumping = records.filter(({ jumps }) => jumps)
    if (jumping.length >= MIN_JUMPS_ON_PAGE && jumping.length * 2 > records.length)
      for (const scraped of jumping) scraped.pageJumps = true
  }
}

/** Until a field that used to vary has varied in this crawl too, its changes may all be to one wrong value. */
function mayCollapse({ group, diff }: RecordUpdate, { tallies, baseline }: CrawlProgress): boolean {
  return Object.keys(diff?.previous ?? {}).some((name) => {
    const fieldStats = findFieldStats(findStats(tallies, group.collection), name)
    const before = fieldStats && findComparable(findStats(baseline, group.collection), fieldStats)
    return before && isVaried(before) && (fieldStats.distinct?.length ?? 0) < MIN_DISTINCT_VALUES
  })
}

/** The page that gave the stored values may yet give them again, and would then win. */
function isContested({ stored, scraped }: RecordUpdate): boolean {
  return stored?.page_key !== scraped.pageKey && (stored?.state === null || stored?.state === 'waiting')
}

/** An expired record is never written. If the site has moved a stored one into the past, its page is rechecked. */
function markExpired(progress: CrawlProgress, { scraped, group, isLive, diff }: RecordUpdate): ScrapedRecord {
  scraped.expired = true
  if (scraped.doubted || scraped.unlinked) return scraped
  if (isLive && diff?.names.includes(group.expires as string)) scraped.lossy = true
  const stats = findStats(progress.tallies, group.collection) as CollectionStats
  stats.expired = (stats.expired ?? 0) + 1
  scraped.tallied = true
  return scraped
}

/** Counts the records that are certain, and separates those that may be written now from those that must wait. */
export function triageUpdates(
  progress: CrawlProgress,
  all: RecordUpdate[],
): { ready: RecordUpdate[]; deferred: ScrapedRecord[] } {
  const [expired, updates] = partition(all, ({ isExpired }) => isExpired)
  const numbersByGroup: FieldStats[][] = []
  for (const update of updates) {
    const { scraped, group, stored, isLive } = update
    scraped.isFresh = !isLive || undefined
    if (scraped.unlinked) continue
    if (isLive && scraped.isRefusal) scraped.replaces = update.diff?.previous
    if (isLive && !scraped.doubted) {
      numbersByGroup[scraped.group] ??= listComparableNumbers(update, progress)
      markLosses(update, numbersByGroup[scraped.group] as FieldStats[])
      if (group.mayMove && stored?.page_key !== scraped.pageKey)
        (findStats(progress.tallies, group.collection) as CollectionStats).moves = true
    }
    const isCertain = scraped.doubted || !(scraped.lossy || scraped.dubious)
    if (isCertain && !scraped.tallied)
      countRecord(
        progress,
        group.collection,
        scraped,
        scraped.isPartial && stored ? { ...JSON.parse(stored.fields), ...scraped.values } : undefined,
      )
  }
  markJumpingPages(updates)

  const lossyPages = new Set(
    updates.flatMap(({ scraped }) => (scraped.lossy || scraped.leftovers ? scraped.pageKey : [])),
  )
  const isSound = (update: RecordUpdate): boolean =>
    update.isLive && !update.scraped.doubted && !update.scraped.lossy && !mayCollapse(update, progress)
  if (progress.confirmed < MIN_CONFIRMED_RECORDS) progress.confirmed += updates.filter(isSound).length
  const isOnProbation =
    progress.confirmed < MIN_CONFIRMED_RECORDS &&
    progress.deferred < MAX_WAITING_RECORDS &&
    progress.baseline.some(countTrusted)
  const mustWait = (update: RecordUpdate): boolean => {
    const { scraped, isLive, diff } = update
    if (scraped.doubted || scraped.dubious || scraped.unlinked || scraped.lossy || scraped.leftovers)
      return true
    // Other pages may yet add to its lists.
    if (scraped.storedLists || scraped.pendingLists) return true
    if (!isLive) return isOnProbation || lossyPages.has(scraped.pageKey) || scraped.isBesideLeftovers === true
    return diff !== undefined && (isContested(update) || mayCollapse(update, progress))
  }
  const ready: RecordUpdate[] = []
  const deferred: ScrapedRecord[] = []
  // A child from a detail page must not be stored before its parent.
  const unwritten = new Set<string | undefined>()
  for (const update of updates) {
    const { scraped, isLive } = update
    if (mustWait(update) || (scraped.owner && unwritten.has(scraped.parentId))) {
      deferred.push(scraped)
      if (!isLive) unwritten.add(scraped.id)
    } else ready.push(update)
  }
  progress.deferred += deferred.length
  return { ready, deferred: deferred.concat(expired.map((update) => markExpired(progress, update))) }
}
