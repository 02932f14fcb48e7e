// Why a page that responded normally is not trusted, judged by itself and by what it gave before.

import { getValue, isEmpty, isSameValue } from '../../extract/record-values.ts'
import type { ExtractedRecord, Values } from '../../extract/types.ts'
import type { PageTask } from '../../store/crawl/frontier.ts'
import { fieldTypes } from '../../types/registry.ts'
import { type GroupPlan, isNumeric, isText } from '../group-plan.ts'
import { ENDINGS } from '../inspect/ending.ts'
import { isReplaced } from '../inspect/signature.ts'
import type { CrawlPlan } from '../plan.ts'
import type { PageResult } from '../visit/page-result.ts'
import type { Visit } from '../visit/visit.ts'
import { isEmptyEnd } from './paging.ts'

type Suspicion = Required<Pick<Visit, 'doubt' | 'cause'>>

const ADVICE = 'It may be a block page or a redesign, so its stored records are kept'
const EMPTIED: Suspicion = {
  doubt: 'emptied',
  cause: `The page gave records before and gives none now. ${ADVICE}. If it is a real "no results" page, set \`empty\``,
}
export const TRUNCATED_CAUSE =
  'The page stops short, as if its transfer had been cut off. Its stored records are kept'
const MIN_PLACEHOLDER_ROWS = 3
/** Among fewer rows than this, equal values may be chance. */
const MIN_COLLAPSED_ROWS = 5

/** Whether every value from the page is empty or a new text, as on a block page. A number or a date shows a real record. */
export function isWhollyReplaced(group: GroupPlan, before: Values, now: Values): boolean {
  return [...group.fields.values()].every(({ name, type, fromPage }) => {
    const value = getValue(now, name)
    const isWords = fieldTypes[type].isLenient
    return !fromPage || isEmpty(value) || (isWords && !isSameValue(getValue(before, name), value))
  })
}

function hasLostValue(before: Values, now: Values, answered: string[] = []): boolean {
  return Object.keys(now).some(
    (name) => isEmpty(getValue(now, name)) && !isEmpty(getValue(before, name)) && !answered.includes(name),
  )
}

/** A heading that now reads "Checking your browser" still fills a field, so a record alone proves nothing. */
function hasLostContent(plan: CrawlPlan, before: PageResult, now: PageResult): boolean {
  let lost = now.records.length < before.records.length
  for (const record of now.records) {
    const group = plan.groups[record.group] as GroupPlan
    const old = before.records.find((candidate) => candidate.group === record.group)
    if (group.repeated || !old || record.answered || !isWhollyReplaced(group, old.values, record.values))
      return false
    lost ||= hasLostValue(old.values, record.values)
  }
  return lost
}

/** A list page that keeps the site's menus has lost its links all the same. */
function hasLostLinks(before: PageResult, now: PageResult): boolean {
  const outlinks = ({ links, next }: PageResult): string[] => (next ? [...links, next] : links)
  const old = new Set(outlinks(before))
  return outlinks(now).length * 2 < old.size && !outlinks(now).some((link) => old.has(link))
}

function countDistinct(records: ExtractedRecord[], names: string[]): number {
  return new Set(records.map(({ values }) => JSON.stringify(names.map((name) => getValue(values, name)))))
    .size
}

/** The text that every row of a list shows while a script has yet to fill it. */
function findPlaceholder(
  plan: CrawlPlan,
  before: PageResult | undefined,
  now: PageResult,
): string | undefined {
  const { group: index = 0, values = {} } = now.records.at(-1) ?? {}
  const group = plan.groups[index] as GroupPlan
  if (!group.repeated) return undefined
  const [rows, oldRows] = [now, before].map(
    (result) => result?.records.filter((record) => record.group === index) ?? [],
  ) as [ExtractedRecord[], ExtractedRecord[]]
  const isEverywhere = (name: string, records = rows): boolean =>
    records.every((row) => isSameValue(getValue(row.values, name), getValue(values, name)))
  const numbers = group.content.filter(isNumeric).map(({ name }) => name)
  const texts = group.content
    .filter((field) => isText(field) && getValue(values, field.name) !== null && isEverywhere(field.name))
    .filter(({ name }) => oldRows.length === 0 || !isEverywhere(name, oldRows))
    .map(({ name }) => String(getValue(values, name)))
  if (texts.length === 0 || rows.some(({ answered }) => answered)) return undefined

  const count = rows.length + (rows.length === 1 ? (now.duplicates ?? 0) : 0)
  const unfinished = texts.find((text) => /(?:\.\.\.|…)$/.test(text))
  const isZero =
    numbers.some((name) => getValue(values, name) === 0) &&
    numbers.every((name) => !getValue(values, name) && isEverywhere(name))
  if (count < MIN_PLACEHOLDER_ROWS) return isZero ? unfinished : undefined
  const names = group.content
    .filter(({ isKey, type }) => (rows.length === 1 || !isKey) && !fieldTypes[type].isUrl)
    .map(({ name }) => name)
  const areAllSame = names.every((name) => isEverywhere(name))
  const hasCollapsed = count >= MIN_COLLAPSED_ROWS && countDistinct(oldRows, names) >= MIN_COLLAPSED_ROWS
  // Free things of one kind are real, so zeros count only where nothing tells the rows apart, or something did.
  const isBlank =
    isZero &&
    (areAllSame ||
      unfinished !== undefined ||
      oldRows.some((row) => numbers.some((name) => getValue(row.values, name))))
  return isBlank || (areAllSame && (hasCollapsed || unfinished !== undefined))
    ? (unfinished ?? texts[0])
    : undefined
}

/** Whether a response ends worse than it used to, or, if it is new, with something left open. */
export function mayBeTruncated(before: PageResult | undefined, { ending = 'document' }: PageResult): boolean {
  return ENDINGS.indexOf(ending) > ENDINGS.indexOf(before?.ending ?? 'fragment')
}

function isTruncatedResponse(before: PageResult | undefined, now: PageResult): boolean {
  if (!mayBeTruncated(before, now)) return false
  if (now.ending === 'cut' || !before?.ending) return now.ending === 'cut'
  const [oldLast, last] = [
    before.detail ?? before.records.at(-1)?.values,
    now.detail ?? now.records.at(-1)?.values,
  ]
  const countRows = ({ feed, records }: PageResult): number => feed?.rows ?? records.length
  return (
    countRows(now) < countRows(before) ||
    now.links.length < before.links.length ||
    (before.next !== undefined && now.next === undefined) ||
    hasLostValue(oldLast ?? {}, last ?? {})
  )
}

/** A currency that the field has never shown, on a page that shows none of those that it has. */
export function findForeignCurrency(
  plan: CrawlPlan,
  { currencies }: PageResult,
): [field: string, cause: string] | undefined {
  for (const [field, shown] of Object.entries(currencies ?? {})) {
    const known = plan.currencies.get(field)
    if (known && !shown.some((currency) => known.includes(currency)))
      return [field, `${field} is now in ${shown.join(' and ')}, and was in ${known.join(' and ')}`]
  }
  return undefined
}

function findLoss(
  plan: CrawlPlan,
  task: PageTask,
  before: PageResult,
  now: PageResult,
): Suspicion | undefined {
  const lostValues: Suspicion = {
    doubt: 'replaced',
    cause: `The page has lost the values that it had. ${ADVICE}`,
  }
  if (now.detail) {
    const old = before.detail ?? {}
    const group = plan.groups[task.group ?? 0] as GroupPlan
    if (!isWhollyReplaced(group, old, now.detail) || now.records.length > 0) return undefined
    if (hasLostValue(old, now.detail, now.answered)) return lostValues
    // With no value of its own, only its children show that the page is still itself.
    const isBlank =
      Object.values(now.detail).every(isEmpty) && now.emptyGroups.length === 0 && !now.rejections
    return isBlank && before.records.length > 0 ? EMPTIED : undefined
  }
  if (now.emptyGroups.length > 0) return undefined
  if (before.records.length === 0) {
    return now.records.length === 0 && hasLostLinks(before, now)
      ? { doubt: 'emptied', cause: `The page has lost the links that it had. ${ADVICE}` }
      : undefined
  }
  if (now.linksOnly || !hasLostContent(plan, before, now)) return undefined
  if (now.records.length > 0) return lostValues
  // Rows that were matched and rejected show that the page is still there, and are judged one by one.
  const isStillItsPage = now.signature && !isReplaced(now.signature) && !now.leftovers && !now.looksBlocked
  if (now.rejections?.some(({ cause }) => cause !== 'otherPage' || isStillItsPage)) return undefined
  return EMPTIED
}

export function findSuspicion(
  plan: CrawlPlan,
  task: PageTask,
  before: PageResult | undefined,
  now: PageResult,
  isRedirected: boolean,
): Suspicion | undefined {
  if (
    now.mayBeError &&
    (task.via === 'next' || (!task.via && typeof plan.template.discover.next === 'object'))
  )
    return {
      doubt: 'broken',
      cause:
        'The response has no records, and reads like an error. If it only marks the end of a list, set `empty`',
    }
  const loss = before && !isEmptyEnd(plan, task, now) ? findLoss(plan, task, before, now) : undefined
  if (loss) {
    const isGone =
      isReplaced(now.signature) &&
      ((isRedirected && now.signature?.former?.wasAtAnotherUrl) ||
        now.signature?.saysNotFound ||
        (now.signature?.isFramed && now.records.length > 0))
    const isBroken =
      (now.looksBlocked && !now.signature?.saysNotFound) ||
      now.ending === 'cut' ||
      (now.leftovers && !isRedirected && now.records.length === 0)
    return { ...loss, doubt: isBroken ? 'broken' : isGone ? 'soft404' : loss.doubt }
  }
  if (now.isRefusal && now.emptyGroups.length > 0)
    return {
      doubt: 'emptied',
      cause: 'The page says that it has no results, but shows an error too. Its stored records are kept',
    }
  if (now.isRefusal && !now.signature?.saysNotFound)
    return {
      doubt: 'broken',
      cause:
        'The site shows a block page or an error message in its place. If that lasts, slow down with `fetch.delayMs`',
    }
  if (now.movedColumn !== undefined)
    return {
      doubt: 'broken',
      cause: `The column "${now.movedColumn}" has moved, and the template picks cells by position. Name columns with \`table\` instead`,
    }
  if (isTruncatedResponse(before, now))
    return {
      doubt: 'broken',
      cause: TRUNCATED_CAUSE,
    }
  const placeholder = findPlaceholder(plan, before, now)
  if (placeholder !== undefined) {
    const cause = `Every row reads "${placeholder.slice(0, 80).toWellFormed()}". If a script fills the list, set \`fetch.render\``
    return { doubt: 'broken', cause }
  }
  const [, foreign] = findForeignCurrency(plan, now) ?? []
  return foreign
    ? { doubt: 'broken', cause: `${foreign}. Add a field of the type \`currency\`, or accept the crawl` }
    : undefined
}
