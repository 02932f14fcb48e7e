// What makes a template look broken. Pure.
import { JUMP_FACTOR } from '../commit/screen.ts'
import { type FieldPlan, type GroupPlan, isNumeric, isText } from '../group-plan.ts'
import type { Collapse } from '../shapes.ts'
import type { CrawlState } from '../state.ts'
import {
  believedRecords,
  expectedFillRate,
  type FieldTally,
  findComparable,
  findField,
  findTally,
  isMoney,
  isVaried,
  MAX_DISTINCT,
  type Tally,
} from '../tally.ts'
import { countExpected, type Loss, MIN_LOST_RECORDS } from './losses.ts'
import type { FieldChanges } from './staged.ts'

const MIN_LOST_VALUES = 3
const MIN_COMPARED_VALUES = 5
/** A field that was rarer than this may come and go. */
const MIN_FILL_RATE = 0.2
/** A field that was once this common is measured against its best rate, so that it cannot decay step by step. */
const STEADY_FILL_RATE = 0.9
const MIN_STABLE_CRAWLS = 3
const TURNOVER_SHARE = 0.9
const MAX_SHOWN_LENGTH = 80

export interface Finding extends Collapse {
  /** Values may be wrong, and not just missing, so not even new records are stored. */
  isMisreading: boolean
}

/** All that is known about one collection at a crawl's end. */
export interface Checkup {
  crawl: CrawlState
  group: GroupPlan
  tally: Tally
  /** Absent where records accumulate. */
  loss: Loss | undefined
  changes: Map<string, FieldChanges>
  suspects: { url: string; cause: string | null }[]
  /** A page to which its chain no longer leads. */
  cutOffPage: string | undefined
  /** It read as much of the site as the crawl before, so their values can be compared as wholes. */
  isWhole: boolean
}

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
  isUnreadable: boolean,
  lost = 0,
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
    best < STEADY_FILL_RATE &&
    lost === 0 &&
    old !== undefined &&
    (isMoney(old) ||
      old.distinct?.every((value) => value.length > 2 && !/^[\d-]/.test(value) && !value.includes('/'))) &&
    !isUnreadable
  if ((halved && !mayEnd) || vanished)
    return `is filled in ${percent(rate)} of the records, down from ${percent(rateBefore)}`
  return lost >= MIN_LOST_VALUES
    ? `is no longer read in ${lost} records whose pages still show it${isUnreadable ? ' (see `problems`)' : ''}`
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

function checkField(checkup: Checkup, counted: FieldTally, before: Tally | undefined): Finding[] {
  const { tally, group } = checkup
  const { collection } = tally
  const { field, foreign } = counted
  if (foreign && foreign.records * 2 > tally.records)
    return [{ collection, field, message: foreign.message, samplePages: [foreign.url], isMisreading: true }]
  const changes = checkup.changes.get(`${collection}.${field}`)
  const plan = group.fields.get(field)
  const isUnreadable = checkup.crawl.progress.problems.some(
    (problem) => problem.collection === collection && problem.field === field,
  )
  const misreading = plan && describeMisreading(checkup, plan, counted, before)
  const what = misreading ?? describeLostFill(tally, counted, before, isUnreadable, changes?.leftovers)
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

/** Keys that hold a day, a URL or a parameter are bound to change all at once some day. */
function hasLastingKey({ hasKey, fields }: GroupPlan, tally: Tally): boolean {
  const holdsUrls = ({ name }: FieldPlan): boolean =>
    /url|link|href/i.test(name) ||
    findField(tally, name)?.distinct?.every((value) => value.includes('/')) === true
  return (
    hasKey &&
    [...fields.values()].every(
      (field) => !field.isKey || (field.fromPage && !holdsUrls(field) && (isText(field) || isNumeric(field))),
    )
  )
}

function describeTurnover({ group, tally, loss }: Checkup, before: Tally | undefined): string | undefined {
  const [seen, fresh] = [believedRecords(tally), tally.fresh ?? 0]
  const isReplaced =
    loss && hasLastingKey(group, tally) && !group.isChild && fresh >= MIN_LOST_RECORDS && fresh * 2 > seen
  if (!isReplaced || !before || loss.unexplained * 2 <= believedRecords(before)) return undefined
  const keysWereStable = (before.stableCrawls ?? 0) >= MIN_STABLE_CRAWLS && fresh >= seen * TURNOVER_SHARE
  if (
    !tally.fields.every(
      (counted) => !group.fields.get(counted.field)?.isKey || findComparable(before, counted),
    )
  )
    return undefined
  return (loss.wereRekeyed && before.stableCrawls !== -1) || keysWereStable
    ? `has new keys in ${fresh} of its ${seen} records`
    : undefined
}

function checkCount(checkup: Checkup, before: Tally | undefined): Finding[] {
  const { crawl, tally, loss, suspects, isWhole } = checkup
  const { collection } = tally
  const seen = believedRecords(tally)
  const finding = (what: string, isMisreading: boolean, pages = loss?.samplePages ?? []): Finding[] => [
    { collection, message: `${collection} ${what}`, samplePages: pages, isMisreading },
  ]
  const leftovers = loss ? loss.leftovers : (tally.leftovers ?? 0)
  if (leftovers >= MIN_LOST_VALUES || (leftovers > 0 && leftovers >= seen))
    return finding(
      `has lost ${leftovers} records that its pages still show`,
      (tally.fresh ?? 0) * 2 > leftovers,
      loss?.leftoverPages,
    )
  const turnover = describeTurnover(checkup, before)
  if (turnover) return finding(turnover, true)

  const seenBefore =
    before && !tally.declaredEmpty && (isWhole || suspects.length > 0) ? believedRecords(before) : 0
  const shortfall = Math.max(0, seenBefore - seen)
  const [lost, hidden] = loss
    ? [loss.unexplained, loss.outOfSight]
    : [shortfall, suspects.length > 0 ? shortfall : 0]
  const expected = countExpected({ crawl }, tally, lost)
  // A list that really shrinks is no fault, so records count only if what became of them is not known.
  const halved = hidden >= MIN_LOST_RECORDS && seen * 2 < expected && hidden * 2 >= lost
  const isAllGone = loss?.judged.every(({ absence }) => absence.page === 'gone')
  const emptied = seen === 0 && (hidden > 0 || lost >= (isAllGone ? MIN_LOST_RECORDS : 2))
  if (!halved && !emptied) return []
  const why =
    suspects[0]?.cause?.split('. ')[0] ??
    (isAllGone
      ? 'Their pages answer 404 or 410'
      : checkup.cutOffPage && `\`next\` no longer leads to ${checkup.cutOffPage}`)
  const cause = why ? ` (${why})` : ''
  const pages = suspects.length > 0 ? suspects.slice(0, 3).map(({ url }) => url) : undefined
  return finding(`has ${seen} records where there were ${expected}${cause}`, false, pages)
}

export function checkHealth(checkup: Checkup): Finding[] {
  const before = findTally(checkup.crawl.progress.baseline, checkup.tally.collection)
  const fields = checkup.tally.fields.flatMap((counted) => checkField(checkup, counted, before))
  return fields.some(({ isMisreading }) => isMisreading)
    ? fields
    : [...checkCount(checkup, before), ...fields]
}
