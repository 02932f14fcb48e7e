// Counts what a page gave besides its records.
import { countDroppedRows } from '../../extract/outcome.ts'
import type { CrawlPlan } from '../plan.ts'
import { findForeignCurrency } from '../policy/suspicion.ts'
import { addFault, addProblem, type CrawlProgress } from '../progress.ts'
import { type CollectionStats, findFieldStats, findStats } from '../stats.ts'
import type { PageResult } from '../visit/page-result.ts'
import type { Visit } from '../visit/visit.ts'

const MAX_CURRENCIES = 200

function findStatsByPath({ tallies }: CrawlProgress, path: string): ReturnType<typeof findFieldStats> {
  const [collection, field] = path.split('.') as [string, string]
  return findFieldStats(findStats(tallies, collection), field)
}

export function countDropped(progress: CrawlProgress, visit: Visit, rows: number): void {
  if (rows === 0) return
  progress.dropped += rows
  visit.evidence = { ...visit.evidence, dropped: (visit.evidence?.dropped ?? 0) + rows }
}

export function countSuspectPage(plan: CrawlPlan, progress: CrawlProgress, result: PageResult): void {
  const [path, message] = findForeignCurrency(plan, result) ?? []
  const fieldStats = path && findStatsByPath(progress, path)
  if (!fieldStats || !message) return
  fieldStats.foreign ??= { records: 0, message, url: result.url }
  fieldStats.foreign.records += Math.max(1, result.records.length)
}

export function countPage(plan: CrawlPlan, progress: CrawlProgress, visit: Visit, result: PageResult): void {
  const statsFor = (group: number): CollectionStats =>
    findStats(progress.tallies, plan.groups[group]?.collection as string) as CollectionStats
  const { rejections = [], url } = result
  visit.emptyGroups = result.emptyGroups
  for (const group of result.emptyGroups) statsFor(group).declaredEmpty = true
  for (const { group, fields } of result.leftovers ?? [])
    if (!fields) statsFor(group).leftovers = (statsFor(group).leftovers ?? 0) + 1
  progress.records.rejected += rejections.length
  if (rejections.some(({ cause }) => cause === 'collision')) progress.hasCollisions = true
  progress.duplicates += result.duplicates ?? 0
  countDropped(progress, visit, countDroppedRows(rejections))
  for (const problem of result.problems) addProblem(progress, problem, url)
  for (const [path, shown] of Object.entries(result.currencies ?? {})) {
    const fieldStats = findStatsByPath(progress, path)
    if (fieldStats && !shown.every((currency) => fieldStats.currencies?.includes(currency)))
      fieldStats.currencies = [...new Set([...(fieldStats.currencies ?? []), ...shown])].slice(
        0,
        MAX_CURRENCIES,
      )
  }
  const { request, via } = visit.entry.task
  const givesNothing =
    !visit.receipt && result.records.length + rejections.length + result.emptyGroups.length === 0
  if (givesNothing && plan.discovery.extracts && !result.linksOnly && via !== 'detail')
    addProblem(progress, { message: 'The page fits `match`, but gives no record' }, url)
  const siteHost = (href: string): string | undefined => URL.parse(href)?.host.replace(/^www\./, '')
  if (!via && plan.discovery.follows && result.links.length === 0 && siteHost(url) !== siteHost(request.url))
    addFault(
      progress,
      `The start page redirects to ${url}, whose links are not followed as it is on another host. Start there instead`,
    )
}
