import type { Values } from '../../extract/types.ts'
import { isEmpty, sameValue, valueIn } from '../../store/records.ts'
import type { Task } from '../frontier.ts'
import type { GroupPlan, Plan } from '../plan.ts'
import type { Reading } from './reading.ts'

const ADVICE = 'It may be a block page or a redesign, so its stored records are kept'

/** No value from the page is what it was, or is more than words. */
export function keptNothing(group: GroupPlan, before: Values, now: Values): boolean {
  return [...group.fromPage].every(
    (name) =>
      isEmpty(valueIn(now, name)) ||
      !(group.typed.has(name) || sameValue(valueIn(before, name), valueIn(now, name))),
  )
}

function lostAValue(before: Values, now: Values): boolean {
  return Object.keys(now).some((name) => isEmpty(valueIn(now, name)) && !isEmpty(valueIn(before, name)))
}

/** A heading that now reads "Checking your browser" still fills a field, so a record alone proves nothing. */
function isHollow(plan: Plan, before: Reading, now: Reading): boolean {
  let lost = now.records.length < before.records.length
  for (const record of now.records) {
    const group = plan.groups[record.group] as GroupPlan
    const old = before.records.find((candidate) => candidate.group === record.group)
    if (group.repeated || !old || !keptNothing(group, old.values, record.values)) return false
    lost ||= lostAValue(old.values, record.values)
  }
  return lost
}

function lostItsLinks(before: Reading, now: Reading): boolean {
  const leads = ({ links, next }: Reading): string[] => (next ? [...links, next] : links)
  const old = new Set(leads(before))
  return leads(now).length * 2 < old.size && !leads(now).some((link) => old.has(link))
}

/** Why a page that answered well is not believed, judged by what it gave before. */
export function suspicionOf(plan: Plan, task: Task, before: Reading, now: Reading): string | undefined {
  if (now.detail) {
    const old = before.detail ?? {}
    const hollow =
      lostAValue(old, now.detail) && keptNothing(plan.groups[task.group ?? 0] as GroupPlan, old, now.detail)
    return hollow ? `The page has lost the values that it had. ${ADVICE}` : undefined
  }
  if (now.emptyGroups.length > 0) return undefined
  if (before.records.length === 0) {
    return now.records.length === 0 && lostItsLinks(before, now)
      ? `The page has lost the links that it had. ${ADVICE}`
      : undefined
  }
  if (now.linksOnly || !isHollow(plan, before, now)) return undefined
  return now.records.length === 0
    ? `The page gave records before and gives none now. ${ADVICE}. If it is a real "no results" page, set \`empty\``
    : `The page has lost the values that it had. ${ADVICE}`
}
