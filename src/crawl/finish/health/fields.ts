// The health of one field: its fill rate, its variety and the size of its numbers.
import { MISSED_AMOUNT } from '../../../extract/fields/currencies.ts'
import { JUMP_FACTOR } from '../../commit/screen.ts'
import { type FieldPlan, isNumeric, isText } from '../../group-plan.ts'
import {
  believedRecords,
  expectedFillRate,
  type FieldTally,
  findComparable,
  findField,
  isMoney,
  isVaried,
  MAX_DISTINCT,
  type Tally,
} from '../../tally.ts'
import type { FieldChanges } from '../staged.ts'
import { type Checkup, type Finding, MIN_LOST_VALUES } from './checkup.ts'

const MIN_COMPARED_VALUES = 5
/** A field that was rarer than this may come and go. */
const MIN_FILL_RATE = 0.2
/** A field that was once this common is measured against its best rate, so that it cannot decay step by step. */
const STEADY_FILL_RATE = 0.9
/** A field that was more common than this is a part of the record, unless its name says that it comes with a sale. */
const MAX_OPTIONAL_RATE = 0.6
const ALWAYS_FILLED = 0.99
const SALE_FIELD = /old|was|regular|original|discount|sale|saving|badge/i
const MAX_SHOWN_LENGTH = 80

const percent = (rate: number): string => `${Math.round(rate * 100)}%`

const quote = (text: string): string => `"${text.slice(0, MAX_SHOWN_LENGTH).toWellFormed()}"`

function findMedianMagnitude({ magnitudes = {} }: FieldTally): number | undefined {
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
  tally: Tally,
  counted: FieldTally,
  before: Tally | undefined,
  hasProblems: boolean,
  lost: number,
): string | undefined {
  const old = findField(before, counted.field)
  const rate = expectedFillRate(tally, counted)
  const best = findComparable(before, counted)?.bestRate ?? 0
  const rateBefore = best >= STEADY_FILL_RATE ? best : ((before && old && expectedFillRate(before, old)) ?? 0)
  if (rate === undefined) return undefined
  const records = believedRecords(tally) - (counted.answered ?? 0)
  const halved =
    rateBefore >= MIN_FILL_RATE && rate < rateBefore / 2 && (rateBefore - rate) * records >= MIN_LOST_VALUES
  const vanished = rateBefore === 1 && rate === 0 && records > 1
  // What only some records had, such as a badge or a price before a sale, may leave them all and their pages too.
  const mayEnd =
    best > 0 &&
    best < (SALE_FIELD.test(counted.field) ? STEADY_FILL_RATE : MAX_OPTIONAL_RATE) &&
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
  { group, isWhole }: Checkup,
  counted: FieldTally,
  old: FieldTally,
  changes?: FieldChanges,
): string | undefined {
  const { up = 0, down = 0, huge = 0, zeroed = 0, pageJumps = false } = changes ?? {}
  const [jumps, compared] = [Math.max(up, down), counted.compared ?? 0]
  const isMost = jumps * 2 > compared && (jumps >= MIN_LOST_VALUES || huge === jumps)
  const isOneWay = jumps >= (up + down) * 0.8
  if (
    isMost ||
    (isOneWay &&
      (pageJumps || (huge >= MIN_LOST_VALUES && group.fields.get(counted.field)?.type === 'number')))
  )
    return `is over ${JUMP_FACTOR} times ${up > down ? 'larger' : 'smaller'} than it was, in ${jumps} of ${compared} records`
  if (zeroed >= MIN_LOST_VALUES && isMoney(counted)) return `has fallen to 0 or below in ${zeroed} records`
  // Records with new ids have no stored values, so the field is compared as a whole.
  if (!isWhole || compared * 2 >= counted.filled || group.namesCurrency) return undefined
  const [median, medianBefore] = [findMedianMagnitude(counted), findMedianMagnitude(old)]
  if (
    median === undefined ||
    medianBefore === undefined ||
    2 ** Math.abs(median - medianBefore) < 2 * JUMP_FACTOR
  )
    return undefined
  return `is now about ${2 ** median}, and was about ${2 ** medianBefore}`
}

function describeMisreading(
  checkup: Checkup,
  field: FieldPlan,
  counted: FieldTally,
  before: Tally | undefined,
): string | undefined {
  const changes = checkup.changes.get(`${checkup.tally.collection}.${field.name}`)
  if (changes?.takeover)
    return `now reads ${quote(changes.takeover)} in records that each had their own value`
  const old = findComparable(before, counted)
  if (!old || !field.track || !field.varies) return undefined
  const [only, second] = counted.distinct ?? []
  const hasCollapsed =
    only !== undefined && second === undefined && counted.filled >= MIN_COMPARED_VALUES && isVaried(old)
  // New records may well share a category.
  const wasUnique = (old.distinct?.length ?? 0) >= Math.min(MAX_DISTINCT, old.filled * STEADY_FILL_RATE)
  const isSameRecords = (checkup.tally.fresh ?? 0) * 2 < checkup.tally.records
  if (
    hasCollapsed &&
    (isSameRecords || (wasUnique && (isNumeric(field) || checkup.group.content.find(isText) === field))) &&
    checkup.isWhole &&
    (isText(field) || isNumeric(field))
  )
    return `now reads ${quote(only)} in all records, which each had their own value`
  return isNumeric(field) ? describeJump(checkup, counted, old, changes) : undefined
}

export function checkField(checkup: Checkup, counted: FieldTally, before: Tally | undefined): Finding[] {
  const { tally, group } = checkup
  const { collection } = tally
  const { field, foreign } = counted
  if (foreign && foreign.records * 2 > tally.records)
    return [{ collection, field, message: foreign.message, samplePages: [foreign.url], isMisreading: true }]
  const changes = checkup.changes.get(`${collection}.${field}`)
  const plan = group.fields.get(field)
  const problems = checkup.crawl.progress.problems.filter(
    (problem) => problem.collection === collection && problem.field === field,
  )
  // New records have no stored value to look for, but their rows show an amount all the same.
  const wasSteady =
    (findComparable(before, counted)?.bestRate ?? 0) >= ALWAYS_FILLED &&
    isMoney(findField(before, field) ?? counted)
  const missed = wasSteady ? (problems.find(({ message }) => message === MISSED_AMOUNT)?.count ?? 0) : 0
  const lost = Math.max(changes?.leftovers ?? 0, missed)
  const misreading = plan && describeMisreading(checkup, plan, counted, before)
  const what = misreading ?? describeLostFill(tally, counted, before, problems.length > 0, lost)
  const samplePages = changes?.samplePages ?? counted.emptyOn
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
