// What a crawl counts about the records that it sees, for the health check and as the next crawl's baseline.

import { mergeWith, union, uniq } from 'es-toolkit'
import { getValue, isEmpty } from '../extract/record-values.ts'
import type { ExtractedRecord } from '../extract/types.ts'
import type { GroupPlan } from './group-plan.ts'

export const SAMPLE_PAGES = 3
/** Distinct values are counted up to this many. */
export const MAX_DISTINCT = 24
const MAX_SAMPLE_LENGTH = 24

export interface FieldStats {
  field: string
  filled: number
  emptyOn: string[]
  /** The hash of the rules by which it was read. */
  rule?: string
  /** Records in which it is null because the page says so. */
  answered?: number
  /** The ends of its first distinct values. */
  distinct?: string[]
  /** How many of its numbers have each binary order of magnitude. */
  magnitudes?: Record<string, number>
  /** Numbers that had a stored value to be compared with. */
  compared?: number
  currencies?: string[]
  /** Records that are not trusted because it was in another currency, and one such page. */
  foreign?: { records: number; message: string; url: string }
  /** The best fill rate of the crawls before. */
  bestRate?: number
}

export interface CollectionStats {
  collection: string
  records: number
  /** Those of them that came from suspect pages. Their fields are not counted. */
  doubted: number
  /** A page showed its `empty` text. */
  declaredEmpty?: boolean
  /** Records that were not in the store. */
  fresh?: number
  /** Rows that its pages show but no longer give. */
  leftovers?: number
  /** An entry has been seen to move from one page to another, in this crawl or an earlier one. */
  moves?: boolean
  /** How many crawls in a row, up to the one before, kept most of its keys. -1 once a whole turnover was real. */
  stableCrawls?: number
  /** The crawl that counted these. */
  crawl?: number
  /** Rows that were past their `expires`. They are not among `records`. */
  expired?: number
  /** How many of the baseline's records have expired since. */
  expiredSinceBaseline?: number
  fields: FieldStats[]
}

export function createStats(groups: GroupPlan[], crawl: number): CollectionStats[] {
  return uniq(groups.map(({ collection }) => collection)).map((collection) => {
    const fields = groups
      .filter((group) => group.collection === collection)
      .flatMap((group) => [...group.fields.values()])
    return {
      collection,
      crawl,
      records: 0,
      doubted: 0,
      fields: uniq(fields.map(({ name }) => name)).map((field) => {
        const rule = fields
          .filter(({ name }) => name === field)
          .map(({ ruleHash }) => ruleHash)
          .join()
        return { field, filled: 0, emptyOn: [], rule }
      }),
    }
  })
}

export function findStats(tallies: CollectionStats[], collection: string): CollectionStats | undefined {
  return tallies.find((stats) => stats.collection === collection)
}

export function findFieldStats(stats: CollectionStats | undefined, field: string): FieldStats | undefined {
  return stats?.fields.find((candidate) => candidate.field === field)
}

/** The baseline's counts for a field, if it was read by the same rules then, so that its values can be compared. */
export function findComparable(
  before: CollectionStats | undefined,
  { field, rule }: FieldStats,
): FieldStats | undefined {
  const fieldStats = findFieldStats(before, field)
  return rule !== undefined && fieldStats?.rule === rule ? fieldStats : undefined
}

export function countTrusted({ records, doubted }: CollectionStats): number {
  return records - doubted
}

/** How many of the baseline's records a crawl could still have found. */
export function countStillExpected(
  before: CollectionStats,
  { expiredSinceBaseline = 0 }: CollectionStats,
): number {
  return Math.max(0, countTrusted(before) - expiredSinceBaseline)
}

export function addSample(urls: string[], url: string): void {
  if (urls.length < SAMPLE_PAGES && !urls.includes(url)) urls.push(url)
}

export function countFields(
  stats: CollectionStats,
  { values, answered }: Pick<ExtractedRecord, 'values' | 'answered'>,
  url: string,
): void {
  for (const fieldStats of stats.fields) {
    const value = getValue(values, fieldStats.field)
    if (isEmpty(value)) {
      if (answered?.includes(fieldStats.field)) fieldStats.answered = (fieldStats.answered ?? 0) + 1
      else addSample(fieldStats.emptyOn, url)
      continue
    }
    fieldStats.filled++
    if (typeof value === 'object') continue
    fieldStats.distinct ??= []
    if (fieldStats.distinct.length < MAX_DISTINCT) {
      const text = String(value)
      const sample = (
        text.length > MAX_SAMPLE_LENGTH ? `${text.slice(0, 8)}${text.length}${text.slice(-12)}` : text
      ).toWellFormed()
      if (!fieldStats.distinct.includes(sample)) fieldStats.distinct.push(sample)
    }
    if (typeof value !== 'number' || value === 0) continue
    const magnitude = Math.round(Math.log2(Math.abs(value)))
    fieldStats.magnitudes ??= {}
    fieldStats.magnitudes[magnitude] = (fieldStats.magnitudes[magnitude] ?? 0) + 1
  }
}

/** Counts all of a page's records into these tallies, and returns them. */
export function tallyRecords(
  tallies: CollectionStats[],
  groups: GroupPlan[],
  { records, url }: { records: ExtractedRecord[]; url: string },
): CollectionStats[] {
  const byGroup = groups.map(({ collection }) => findStats(tallies, collection))
  for (const record of records) {
    const stats = byGroup[record.group] as CollectionStats
    stats.records++
    countFields(stats, record, url)
  }
  return tallies
}

/** Adds the counts of records that were seen again just as they are stored. */
export function addStats(stats: CollectionStats, more: CollectionStats): void {
  stats.records += more.records
  for (const { field, filled, answered, emptyOn, distinct = [], magnitudes } of more.fields) {
    const fieldStats = findFieldStats(stats, field) as FieldStats
    fieldStats.filled += filled
    if (answered) fieldStats.answered = (fieldStats.answered ?? 0) + answered
    for (const url of emptyOn) addSample(fieldStats.emptyOn, url)
    fieldStats.distinct = union(fieldStats.distinct ?? [], distinct).slice(0, MAX_DISTINCT)
    if (!magnitudes) continue
    fieldStats.compared = (fieldStats.compared ?? 0) + filled
    fieldStats.magnitudes = mergeWith(fieldStats.magnitudes ?? {}, magnitudes, (a = 0, b) => a + b)
  }
}

/** The counts without some stored records that are in them. */
export function subtractRecords(stats: CollectionStats, records: { fields: string }[]): CollectionStats {
  const less = {
    ...stats,
    fields: stats.fields.map(({ field }): FieldStats => ({ field, filled: 0, emptyOn: [] })),
  }
  for (const { fields } of records) countFields(less, { values: JSON.parse(fields) }, '')
  const fields = stats.fields.map((field, index) => {
    const { filled = 0, magnitudes: gone = {} } = less.fields[index] ?? {}
    const left = Object.entries(field.magnitudes ?? {}).map(([size, count]) => [
      size,
      count - (gone[size] ?? 0),
    ])
    const magnitudes = field.magnitudes && Object.fromEntries(left.filter(([, count]) => count !== 0))
    return { ...field, filled: field.filled - filled, magnitudes }
  })
  return { ...stats, records: stats.records - records.length, fields }
}

/** The share of records that have the field, among those that do not say why they lack it. */
export function expectedFillRate(stats: CollectionStats, fieldStats: FieldStats): number | undefined {
  const records = countTrusted(stats) - (fieldStats.answered ?? 0)
  return records > 0 ? Math.min(1, fieldStats.filled / records) : undefined
}

export function isMoney({ field, currencies }: FieldStats): boolean {
  return Boolean(currencies?.length) || /price|fare|cost|fee\b/i.test(field)
}

/** Whether most of a field's values differed from each other, so that one value for all would be a collapse. */
export function isVaried({ distinct = [], filled }: FieldStats): boolean {
  return distinct.length >= 5 && distinct.length >= Math.min(MAX_DISTINCT, filled / 2)
}
