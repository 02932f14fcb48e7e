import { partition } from 'es-toolkit'
import { evictRowIndexes } from '../../store/crawl/feeds.ts'
import { evictUnreachedPages } from '../../store/crawl/page-cache.ts'
import { countMisses, removeDescendants } from '../../store/crawl/records.ts'
import { removeRecords } from '../../store/records.ts'
import type { WriteContext } from '../../store/store.ts'
import type { CrawlStatus } from '../../store/tables.ts'
import { expireBeforeHealthCheck } from '../expire.ts'
import type { GroupPlan } from '../group-plan.ts'
import { listOwnedCollections } from '../group-plan.ts'
import type { CrawlPlan } from '../plan.ts'
import { checkHealth } from '../policy/health/health.ts'
import type { HealthFinding } from '../policy/health/input.ts'
import type { CrawlState } from '../state.ts'
import { type Coverage, measureCoverage, parseTask } from './coverage.ts'
import { type CollectionLoss, findLosses } from './losses.ts'
import { completeLists } from './merged-lists.ts'
import { findGaps } from './missing.ts'
import { queueRechecks } from './recheck.ts'
import { applySafeAdditions, applyStaged, type StagedChanges, summarizeStaged } from './staged.ts'
import { decideStatus, listKept } from './status.ts'
import { acceptPages, confirmEmptyPages, resolveDubiousPages } from './suspect-pages.ts'

function findCollapses(
  plan: CrawlPlan,
  crawl: CrawlState,
  coverage: Coverage,
  losses: CollectionLoss[],
  changes: StagedChanges,
): HealthFinding[] {
  const suspects = coverage.irregular
    .filter((page) => page.state === 'suspect' && parseTask(page).via !== 'detail')
    .map((page) => ({ url: parseTask(page).request.url, cause: page.cause }))
  return crawl.progress.tallies.flatMap((stats) =>
    checkHealth({
      crawl,
      stats,
      group: plan.groups.find(({ collection }) => collection === stats.collection) as GroupPlan,
      loss: losses.find(({ collection }) => collection === stats.collection),
      changes: changes.fields,
      suspects,
      cutOffPage: coverage.cutOffPages[0],
      isWhole: coverage.isComplete,
    }),
  )
}

function explainHold(findings: HealthFinding[], isTruncated: boolean): string {
  const what = findings.map(({ message }) => message).join('; ')
  return isTruncated
    ? `The site's response is incomplete: ${what}. The stored records are kept. Crawl again, and accept the crawl only if ${findings[0]?.samplePages[0]} really ends there`
    : `The template looks broken: ${what}. Mend it and crawl again, or accept the crawl if the change is real`
}

async function applyVerdicts(
  writer: WriteContext,
  plan: CrawlPlan,
  crawl: CrawlState,
  coverage: Coverage,
  losses: CollectionLoss[],
  changes: StagedChanges,
): Promise<CrawlStatus> {
  const decisions = losses.flatMap((loss) => loss.decisions)
  const [removed, kept] = partition(decisions, ({ verdict }) => verdict.action === 'remove')
  const nums = removed.flatMap((decision) => decision.nums)
  await removeRecords(writer, nums, plan.id)
  const owned = await removeDescendants(writer, nums, listOwnedCollections(plan.groups), plan.id)
  crawl.progress.records.removed += nums.length + owned
  await countMisses(
    writer,
    kept.filter(({ verdict }) => verdict.action === 'wait'),
  )

  const pages = new Set(kept.flatMap(({ pageKey, head }) => [pageKey, head]))
  const links = kept.some(
    ({ absence }) => absence.page.startsWith('unlinked') || absence.page === 'unreached',
  )
  await confirmEmptyPages(writer, plan, crawl.progress, coverage.irregular, {
    pages: new Set(kept.map(({ pageKey }) => pageKey)),
    links,
  })
  if (coverage.isComplete && coverage.chains.size === 0) {
    await evictUnreachedPages(writer, plan.id, crawl.template, [...pages])
    await evictRowIndexes(writer, crawl.template)
  }
  const keptRecords = listKept(losses)
  crawl.progress.kept = keptRecords.map(({ isFault: _, ...records }) => records)
  return decideStatus(writer, plan, crawl.progress, { coverage, kept: keptRecords, changes })
}

/** Applies all that a crawl held back, once an admin has accepted it. */
export async function concludeAcceptedCrawl(
  writer: WriteContext,
  plan: CrawlPlan,
  crawl: CrawlState,
): Promise<CrawlStatus> {
  const { progress } = crawl
  await expireBeforeHealthCheck(writer, plan, progress)
  const { irregular } = await measureCoverage(writer, plan, crawl)
  await acceptPages(writer, plan, progress, irregular)
  const changes = await summarizeStaged(writer, plan, progress)
  // The records of accepted pages must be written first, or they would count as missing.
  await applyStaged(writer, plan, progress, irregular)
  const { coverage, missing } = await findGaps(writer, plan, crawl)
  const losses = await findLosses({ reader: writer, plan, crawl, coverage }, missing, changes)
  return applyVerdicts(writer, plan, crawl, coverage, losses, changes)
}

/**
 * Runs when no page waits. Returns undefined if it has queued pages for a recheck. Otherwise it checks the crawl's
 * health and, unless the crawl is to be held, applies what was staged and removes what has gone.
 */
export async function concludeCrawl(
  writer: WriteContext,
  plan: CrawlPlan,
  crawl: CrawlState,
): Promise<CrawlStatus | undefined> {
  const { progress } = crawl
  await expireBeforeHealthCheck(writer, plan, progress)
  const gaps = await findGaps(writer, plan, crawl)
  if (await queueRechecks(writer, plan, progress, gaps)) return undefined
  const hasReclassified = await resolveDubiousPages(writer, plan, progress, crawl.started_at ?? 0)
  const changes = await summarizeStaged(writer, plan, progress)
  // Lists that change are judged by the number of records, which the summary has just completed.
  const isStale = hasReclassified || gaps.coverage.hasChangingLists
  const { coverage, missing } = isStale ? await findGaps(writer, plan, crawl) : gaps
  await completeLists(writer, plan, progress, coverage)
  const losses = await findLosses({ reader: writer, plan, crawl, coverage }, missing, changes)

  const findings = findCollapses(plan, crawl, coverage, losses, changes)
  progress.collapses = findings.map(({ isMisreading: _, isTruncation: __, ...collapse }) => collapse)
  if (findings.length > 0) {
    progress.isTruncated = findings.every(({ isTruncation }) => isTruncation)
    progress.stoppedBecause = explainHold(findings, progress.isTruncated)
    if (!findings.some(({ isMisreading }) => isMisreading))
      await applySafeAdditions(writer, plan, progress, findings)
    return 'held'
  }
  await applyStaged(writer, plan, progress, coverage.irregular)
  return applyVerdicts(writer, plan, crawl, coverage, losses, changes)
}
