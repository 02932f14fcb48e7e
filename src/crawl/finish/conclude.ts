import { evictUnreachedPages } from '../../store/crawl/page-cache.ts'
import { countMisses } from '../../store/crawl/records.ts'
import { removeRecords } from '../../store/records.ts'
import type { WriteContext } from '../../store/store.ts'
import type { CrawlStatus } from '../../store/tables.ts'
import type { GroupPlan } from '../group-plan.ts'
import type { CrawlPlan } from '../plan.ts'
import { checkHealth } from '../policy/health/health.ts'
import type { HealthFinding } from '../policy/health/input.ts'
import type { CrawlState } from '../state.ts'
import { type Coverage, measureCoverage, parseTask } from './coverage.ts'
import { type CollectionLoss, findLosses } from './losses.ts'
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

async function applyVerdicts(
  writer: WriteContext,
  plan: CrawlPlan,
  crawl: CrawlState,
  coverage: Coverage,
  losses: CollectionLoss[],
): Promise<void> {
  const judged = losses.flatMap((loss) => loss.decisions)
  const removed = judged.filter(({ verdict }) => verdict.action === 'remove')
  const kept = judged.filter(({ verdict }) => verdict.action !== 'remove')
  await removeRecords(
    writer,
    removed.map(({ record }) => record.num),
    plan.id,
  )
  crawl.progress.records.removed += removed.length
  await countMisses(
    writer,
    kept.filter(({ verdict }) => verdict.action === 'wait').map(({ record }) => record),
  )

  const pages = new Set(kept.flatMap(({ pageKey, head }) => [pageKey, head]))
  const links = kept.some(
    ({ absence }) => absence.page.startsWith('unlinked') || absence.page === 'unreached',
  )
  await confirmEmptyPages(writer, plan, crawl.progress, coverage.irregular, {
    pages: new Set(kept.map(({ pageKey }) => pageKey)),
    links,
  })
  if (coverage.isComplete && coverage.chains.size === 0)
    await evictUnreachedPages(writer, plan.id, crawl.template, [...pages])
}

/** Checks a crawl's health and, unless it is to be held, applies what waited for that. */
export async function concludeCrawl(
  writer: WriteContext,
  plan: CrawlPlan,
  crawl: CrawlState,
): Promise<CrawlStatus> {
  const { progress } = crawl
  if (progress.accepted)
    await acceptPages(writer, plan, progress, (await measureCoverage(writer, plan, crawl)).irregular)
  else await resolveDubiousPages(writer, plan, progress, crawl.started_at ?? 0)
  const coverage = await measureCoverage(writer, plan, crawl)
  const changes = await summarizeStaged(writer, plan, progress)
  const unbelieved = new Set(coverage.irregular.flatMap(({ key, doubt }) => (doubt === 'soft404' ? key : [])))
  // The records of accepted pages have been seen, and so must be written before the missing ones are looked for.
  if (progress.accepted) await applyStaged(writer, plan, progress, unbelieved)
  const losses = await findLosses({ reader: writer, plan, crawl, coverage }, changes)

  if (!progress.accepted) {
    const findings = findCollapses(plan, crawl, coverage, losses, changes)
    progress.collapses = findings.map(({ isMisreading: _, ...collapse }) => collapse)
    if (findings.length > 0) {
      progress.stoppedBecause = `The template looks broken: ${findings.map(({ message }) => message).join('; ')}. Mend it and crawl again, or accept the crawl if the change is real`
      if (!findings.some(({ isMisreading }) => isMisreading))
        await applySafeAdditions(writer, plan, progress, findings)
      return 'held'
    }
    await applyStaged(writer, plan, progress, unbelieved)
  }
  await applyVerdicts(writer, plan, crawl, coverage, losses)
  const kept = listKept(losses)
  progress.kept = kept.map(({ isFault: _, ...records }) => records)
  return decideStatus(writer, plan, progress, { coverage, kept, changes })
}
