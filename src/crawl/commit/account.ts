// Counts what a page gave besides its records.
import { countDroppedRows } from '../../extract/outcome.ts'
import type { Plan } from '../plan.ts'
import { noteFault, noteProblem, type Progress } from '../progress.ts'
import { findField, findTally, type Tally } from '../tally.ts'
import type { Reading } from '../visit/reading.ts'
import { findForeignCurrency } from '../visit/suspicion.ts'
import type { Visit } from '../visit/visit.ts'

const MAX_CURRENCIES = 200

function findCounted({ tallies }: Progress, path: string): ReturnType<typeof findField> {
  const [collection, field] = path.split('.') as [string, string]
  return findField(findTally(tallies, collection), field)
}

export function countDropped(progress: Progress, visit: Visit, rows: number): void {
  if (rows === 0) return
  progress.dropped += rows
  visit.evidence = { ...visit.evidence, dropped: (visit.evidence?.dropped ?? 0) + rows }
}

export function accountForSuspect(plan: Plan, progress: Progress, reading: Reading): void {
  const [path, message] = findForeignCurrency(plan, reading) ?? []
  const counted = path && findCounted(progress, path)
  if (!counted || !message) return
  counted.foreign ??= { records: 0, message, url: reading.url }
  counted.foreign.records += Math.max(1, reading.records.length)
}

export function accountForPage(plan: Plan, progress: Progress, visit: Visit, reading: Reading): void {
  const tallyOf = (group: number): Tally =>
    findTally(progress.tallies, plan.groups[group]?.collection as string) as Tally
  const { rejections = [], url } = reading
  visit.emptyGroups = reading.emptyGroups
  for (const group of reading.emptyGroups) tallyOf(group).declaredEmpty = true
  for (const { group, fields } of reading.leftovers ?? [])
    if (!fields) tallyOf(group).leftovers = (tallyOf(group).leftovers ?? 0) + 1
  progress.records.rejected += rejections.length
  if (rejections.some(({ cause }) => cause === 'collision')) progress.hasCollisions = true
  progress.duplicates += reading.duplicates ?? 0
  countDropped(progress, visit, countDroppedRows(rejections))
  for (const problem of reading.problems) noteProblem(progress, problem, url)
  for (const [path, shown] of Object.entries(reading.currencies ?? {})) {
    const counted = findCounted(progress, path)
    if (counted && !shown.every((currency) => counted.currencies?.includes(currency)))
      counted.currencies = [...new Set([...(counted.currencies ?? []), ...shown])].slice(0, MAX_CURRENCIES)
  }
  const { request, via } = visit.entry.task
  const givesNothing = reading.records.length + rejections.length + reading.emptyGroups.length === 0
  if (givesNothing && plan.discovery.extracts && !reading.linksOnly && via !== 'detail')
    noteProblem(progress, { message: 'The page fits `match`, but gives no record' }, url)
  const hostOf = (address: string): string | undefined => URL.parse(address)?.host.replace(/^www\./, '')
  if (!via && plan.discovery.follows && reading.links.length === 0 && hostOf(url) !== hostOf(request.url))
    noteFault(
      progress,
      `The start page redirects to ${url}, whose links are not followed as it is on another host. Start there instead`,
    )
}
