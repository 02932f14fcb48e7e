// The health of one field: its fill rate, its variety and the size of its numbers.

import { MISSED_AMOUNT } from '../../../extract/fields/currencies.ts'
import { namesFormerPrice } from '../../../extract/former-price.ts'
import { DEFAULT_TYPE, fieldTypes } from '../../../types/registry.ts'
import type { FieldChanges } from '../../finish/staged.ts'
import { type FieldPlan, isNumeric, isText } from '../../group-plan.ts'
import {
  type CollectionStats,
  countTrusted,
  expectedFillRate,
  type FieldStats,
  findComparable,
  findFieldStats,
  isMoney,
  isVaried,
  MAX_DISTINCT,
} from '../../stats.ts'
import {
  type HealthFinding,
  type HealthInput,
  JUMP_FACTOR,
  MIN_LOST_VALUES,
  STEADY_FILL_RATE,
} from './input.ts'

const MIN_COMPARED_VALUES = 5
/** A field that was rarer than this may come and go. */
const MIN_FILL_RATE = 0.2
/** A field that was more common than this is a part of the record, unless its name says that it comes with a sale. */
const MAX_OPTIONAL_RATE = 0.6
const ALWAYS_FILLED = 0.99
const isSaleField = (name: string): boolean =>
  namesFormerPrice(name) || /discount|sale|saving|badge/i.test(name)
const MAX_SHOWN_LENGTH = 80

const percent = (rate: number): string => `${Math.round(rate * 100)}%`

const quote = (text: string): string => `"${text.slice(0, MAX_SHOWN_LENGTH).toWellFormed()}"`

function findMedianMagnitude({ magnitudes = {} }: FieldStats): number | undefined {
  const counts = Object.entries(magnitudes).sort(([a], [b]) => Number(a) - Number(b))
  const total = counts.reduce((sum, [, count]) => sum + count, 0)
  let below = 0
  for (const [magnitude, count] of total < MIN_COMPARED_VALUES ? [] : counts) {
    below += count
    if (below * 2 >= total) return Number(magnitude)
  }
  return undefined
}

function describeLostFill(
  stats: CollectionStats,
  fieldStats: FieldStats,
  before: CollectionStats | undefined,
  hasProblems: boolean,
  lost: number,
): string | undefined {
  const old = findFieldStats(before, fieldStats.field)
  const rate = expectedFillRate(stats, fieldStats)
  const best = findComparable(before, fieldStats)?.bestRate ?? 0
  const rateBefore = best >= STEADY_FILL_RATE ? best : ((before && old && expectedFillRate(before, old)) ?? 0)
  if (rate === undefined) return undefined
  const records = countTrusted(stats) - (fieldStats.answered ?? 0)
  const halved =
    rateBefore >= MIN_FILL_RATE && rate < rateBefore / 2 && (rateBefore - rate) * records >= MIN_LOST_VALUES
  const vanished = rateBefore === 1 && rate === 0 && records > 1
  // What only some records had, such as a badge or a price before a sale, may leave them all and their pages too.
  const mayEnd =
    best > 0 &&
    best < (isSaleField(fieldStats.field) ? STEADY_FILL_RATE : MAX_OPTIONAL_RATE) &&
    lost === 0 &&
    old !== undefined &&
    (isMoney(old) ||
      old.distinct?.every((value) => value.length > 2 && !/^[\d-]/.test(value) && !value.includes('/'))) &&
    !hasProblems
  if ((halved && !mayEnd) || vanished)
    return `is filled in ${percent(rate)} of the records, down from ${percent(rateBefore)}`
  return lost >= MIN_LOST_VALUES
    ? `is no longer read in ${lost} records whose pages still show it${hasProblems ? ' (see `problems`)' : ''}`
    : undefined
}

function describeJump(
  { group, isWhole }: HealthInput,
  fieldStats: FieldStats,
  old: FieldStats,
  changes?: FieldChanges,
): string | undefined {
  const { up = 0, down = 0, huge = 0, zeroed = 0, pageJumps = false } = changes ?? {}
  const [jumps, compared] = [Math.max(up, down), fieldStats.compared ?? 0]
  const isMost = jumps * 2 > compared && (jumps >= MIN_LOST_VALUES || huge === jumps)
  const isOneWay = jumps >= (up + down) * 0.8
  if (
    isMost ||
    (isOneWay &&
      (pageJumps ||
        (huge >= MIN_LOST_VALUES &&
          fieldTypes[group.fields.get(fieldStats.field)?.type ?? DEFAULT_TYPE].isFloat)))
  )
    return `is over ${JUMP_FACTOR} times ${up > down ? 'larger' : 'smaller'} than it was, in ${jumps} of ${compared} records`
  if (zeroed >= MIN_LOST_VALUES && isMoney(fieldStats)) return `has fallen to 0 or below in ${zeroed} records`
  // Records with new ids have no stored values, so the field is compared as a whole.
  if (!isWhole || compared * 2 >= fieldStats.filled || group.namesCurrency) return undefined
  const [median, medianBefore] = [findMedianMagnitude(fieldStats), findMedianMagnitude(old)]
  if (
    median === undefined ||
    medianBefore === undefined ||
    2 ** Math.abs(median - medianBefore) < 2 * JUMP_FACTOR
  )
    return undefined
  return `is now about ${2 ** median}, and was about ${2 ** medianBefore}`
}

function describeMisreading(
  input: HealthInput,
  field: FieldPlan,
  fieldStats: FieldStats,
  before: CollectionStats | undefined,
): string | undefined {
  const changes = input.changes.get(`${input.stats.collection}.${field.name}`)
  if (changes?.takeover)
    return `now reads ${quote(changes.takeover)} in records that each had their own value`
  const old = findComparable(before, fieldStats)
  if (!old || !field.track || !field.varies) return undefined
  const [only, second] = fieldStats.distinct ?? []
  const hasCollapsed =
    only !== undefined && second === undefined && fieldStats.filled >= MIN_COMPARED_VALUES && isVaried(old)
  // New records may well share a category.
  const wasUnique = (old.distinct?.length ?? 0) >= Math.min(MAX_DISTINCT, old.filled * STEADY_FILL_RATE)
  const isSameRecords = (input.stats.fresh ?? 0) * 2 < input.stats.records
  if (
    hasCollapsed &&
    (isSameRecords || (wasUnique && (isNumeric(field) || input.group.content.find(isText) === field))) &&
    input.isWhole &&
    (isText(field) || isNumeric(field))
  )
    return `now reads ${quote(only)} in all records, which each had their own value`
  return isNumeric(field) ? describeJump(input, fieldStats, old, changes) : undefined
}

export function checkField(
  input: HealthInput,
  fieldStats: FieldStats,
  before: CollectionStats | undefined,
): HealthFinding[] {
  const { stats, group } = input
  const { collection } = stats
  const { field, foreign } = fieldStats
  if (foreign && foreign.records * 2 > stats.records)
    return [{ collection, field, message: foreign.message, samplePages: [foreign.url], isMisreading: true }]
  const changes = input.changes.get(`${collection}.${field}`)
  const plan = group.fields.get(field)
  const problems = input.crawl.progress.problems.filter(
    (problem) => problem.collection === collection && problem.field === field,
  )
  // New records have no stored value to look for, but their rows show an amount all the same.
  const wasSteady =
    (findComparable(before, fieldStats)?.bestRate ?? 0) >= ALWAYS_FILLED &&
    isMoney(findFieldStats(before, field) ?? fieldStats)
  const missed = wasSteady ? (problems.find(({ message }) => message === MISSED_AMOUNT)?.count ?? 0) : 0
  const lost = Math.max(changes?.leftovers ?? 0, missed)
  const misreading = plan && describeMisreading(input, plan, fieldStats, before)
  // Chosen pages may well be those that never had the field, so their fill rate counts only if values would be lost.
  const usual = !input.crawl.scope || changes?.mayBeLost ? before : undefined
  const what = misreading ?? describeLostFill(stats, fieldStats, usual, problems.length > 0, lost)
  const samplePages = changes?.samplePages ?? fieldStats.emptyOn
  return what
    ? [
        {
          collection,
          field,
          message: `${collection}.${field} ${what}`,
          samplePages,
          isMisreading: Boolean(misreading),
        },
      ]
    : []
}
