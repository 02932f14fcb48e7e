// Why a page that answered well is not believed, judged by itself and by what it gave before.
import { isEmpty, sameValue, valueIn } from '../../extract/record-values.ts'
import type { ExtractedRecord, Values } from '../../extract/types.ts'
import type { Doubt } from '../../store/tables.ts'
import type { Task } from '../frontier.ts'
import { type GroupPlan, isNumeric, isText } from '../group-plan.ts'
import { ENDINGS } from '../inspect/ending.ts'
import type { Plan } from '../plan.ts'
import type { Reading } from './reading.ts'

export interface Suspicion {
  doubt: Doubt
  cause: string
}

const ADVICE = 'It may be a block page or a redesign, so its stored records are kept'
const MIN_PLACEHOLDER_ROWS = 3
/** Among fewer rows than this, equal values may be chance. */
const MIN_COLLAPSED_ROWS = 5

/** Whether a record has only new words: none of its values is what it was, and none is a number, a date or the like. */
export function keptNothing(group: GroupPlan, before: Values, now: Values): boolean {
  return [...group.fields.values()].every(({ name, type, fromPage }) => {
    const value = valueIn(now, name)
    const isWords = type === 'string' || type === 'url'
    return !fromPage || isEmpty(value) || (isWords && !sameValue(valueIn(before, name), value))
  })
}

function lostAValue(before: Values, now: Values, answered: string[] = []): boolean {
  return Object.keys(now).some(
    (name) => isEmpty(valueIn(now, name)) && !isEmpty(valueIn(before, name)) && !answered.includes(name),
  )
}

/** A heading that now reads "Checking your browser" still fills a field, so a record alone proves nothing. */
function isHollow(plan: Plan, before: Reading, now: Reading): boolean {
  let lost = now.records.length < before.records.length
  for (const record of now.records) {
    const group = plan.groups[record.group] as GroupPlan
    const old = before.records.find((candidate) => candidate.group === record.group)
    if (group.repeated || !old || record.answered || !keptNothing(group, old.values, record.values))
      return false
    lost ||= lostAValue(old.values, record.values)
  }
  return lost
}

/** A list page that keeps the site's menus has lost its links all the same. */
function lostItsLinks(before: Reading, now: Reading): boolean {
  const outlinks = ({ links, next }: Reading): string[] => (next ? [...links, next] : links)
  const old = new Set(outlinks(before))
  return outlinks(now).length * 2 < old.size && !outlinks(now).some((link) => old.has(link))
}

function countDistinct(records: ExtractedRecord[], names: string[]): number {
  return new Set(records.map(({ values }) => JSON.stringify(names.map((name) => valueIn(values, name))))).size
}

/** The text that every row of a list shows while a script has yet to fill it. */
function findPlaceholder(plan: Plan, before: Reading | undefined, now: Reading): string | undefined {
  const { group: index = 0, values = {} } = now.records.at(-1) ?? {}
  const group = plan.groups[index] as GroupPlan
  const rowsOf = (reading?: Reading): ExtractedRecord[] =>
    reading?.records.filter((record) => record.group === index) ?? []
  if (!group.repeated) return undefined
  const rows = rowsOf(now)
  const count = rows.length + (rows.length === 1 ? (now.duplicates ?? 0) : 0)
  const fields = group.content.filter(({ isKey, type }) => (rows.length === 1 || !isKey) && type !== 'url')
  const names = fields.map(({ name }) => name)
  const [text] = fields.filter(isText).flatMap(({ name }) => valueIn(values, name) ?? [])
  const isSame = (row: ExtractedRecord): boolean =>
    names.every((name) => sameValue(valueIn(row.values, name), valueIn(values, name)))
  if (count < MIN_PLACEHOLDER_ROWS || text === undefined || !rows.every(isSame)) return undefined
  if (rows.some(({ answered }) => answered)) return undefined
  const distinctBefore = countDistinct(rowsOf(before), names)
  if (before && distinctBefore === 1) return undefined
  const numbers = fields.filter(isNumeric).map(({ name }) => valueIn(values, name))
  const isBlank =
    (numbers.includes(0) && numbers.every((number) => !number)) || /(?:\.\.\.|…)$|^\{\{/.test(String(text))
  const hasCollapsed = count >= MIN_COLLAPSED_ROWS && distinctBefore >= MIN_COLLAPSED_ROWS
  return isBlank || hasCollapsed ? String(text) : undefined
}

/** Whether a response ends worse than it used to, or, if it is new, with something left open. */
export function mayBeCutShort(before: Reading | undefined, { ending = 'document' }: Reading): boolean {
  return ENDINGS.indexOf(ending) > ENDINGS.indexOf(before?.ending ?? 'fragment')
}

function isCutShort(before: Reading | undefined, now: Reading): boolean {
  if (!mayBeCutShort(before, now)) return false
  if (now.ending === 'cut' || !before?.ending) return now.ending === 'cut'
  const [oldLast, last] = [
    before.detail ?? before.records.at(-1)?.values,
    now.detail ?? now.records.at(-1)?.values,
  ]
  return (
    now.records.length < before.records.length ||
    now.links.length < before.links.length ||
    (before.next !== undefined && now.next === undefined) ||
    lostAValue(oldLast ?? {}, last ?? {})
  )
}

/** A currency that the field has never shown, on a page that shows none of those that it has. */
export function findForeignCurrency(
  plan: Plan,
  { currencies }: Reading,
): [field: string, cause: string] | undefined {
  for (const [field, shown] of Object.entries(currencies ?? {})) {
    const known = plan.currencies.get(field)
    if (known && !shown.some((currency) => known.includes(currency)))
      return [field, `${field} is now in ${shown.join(' and ')}, and was in ${known.join(' and ')}`]
  }
  return undefined
}

function findLoss(plan: Plan, task: Task, before: Reading, now: Reading): Suspicion | undefined {
  const lostValues: Suspicion = {
    doubt: 'replaced',
    cause: `The page has lost the values that it had. ${ADVICE}`,
  }
  if (now.detail) {
    const old = before.detail ?? {}
    const group = plan.groups[task.group ?? 0] as GroupPlan
    return lostAValue(old, now.detail, now.answered) && keptNothing(group, old, now.detail)
      ? lostValues
      : undefined
  }
  if (now.emptyGroups.length > 0) return undefined
  if (before.records.length === 0) {
    return now.records.length === 0 && lostItsLinks(before, now)
      ? { doubt: 'emptied', cause: `The page has lost the links that it had. ${ADVICE}` }
      : undefined
  }
  if (now.linksOnly || !isHollow(plan, before, now)) return undefined
  if (now.records.length > 0) return lostValues
  // Rows that were matched and rejected show that the page is still there, and are judged one by one.
  if (now.rejections?.some(({ cause }) => cause !== 'otherPage')) return undefined
  return {
    doubt: 'emptied',
    cause: `The page gave records before and gives none now. ${ADVICE}. If it is a real "no results" page, set \`empty\``,
  }
}

export function findSuspicion(
  plan: Plan,
  task: Task,
  before: Reading | undefined,
  now: Reading,
  isRedirected: boolean,
): Suspicion | undefined {
  const loss = before && findLoss(plan, task, before, now)
  if (loss) {
    const isGone =
      now.signature?.former &&
      ((isRedirected && now.signature.former.wasAtAnotherUrl) || now.signature.saysNotFound)
    const isBroken =
      now.looksBlocked || now.ending === 'cut' || (now.leftovers && !isRedirected && now.records.length === 0)
    return { ...loss, doubt: isBroken ? 'broken' : isGone ? 'soft404' : loss.doubt }
  }
  if (isCutShort(before, now))
    return {
      doubt: 'broken',
      cause: 'The page stops short, as if its transfer had been cut off. Its stored records are kept',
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
