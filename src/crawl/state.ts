import { isEqual } from 'es-toolkit'
import { GleaneryError } from '../errors.ts'
import { redactCrawl } from '../fetch/auth/crawl-redactor.ts'
import type { CrawlSummaryRow } from '../store/crawl/crawls.ts'
import { insertCrawl, loadCrawlRows, updateCrawl } from '../store/crawl/crawls.ts'
import type { DbContext, Store, WriteContext } from '../store/store.ts'
import type { CrawlRow, CrawlStatus } from '../store/tables.ts'
import type { Scalar } from '../template/format/common.ts'
import { type CrawlProgress, countWaitingPages, createProgress } from './progress.ts'
import type { CrawlScope } from './scope/scope.ts'
import type { CollectionHealth, Crawl } from './shapes.ts'
import { type CollectionStats, countTrusted, findFieldStats, findStats } from './stats.ts'
import { enqueueEvent } from './webhooks/outbox.ts'

export const ACTIVE_STATUSES: CrawlStatus[] = ['queued', 'running']

export interface CrawlState extends Omit<CrawlRow, 'params' | 'scope' | 'progress' | 'repair'> {
  params: Record<string, Scalar[]> | null
  scope: CrawlScope | null
  progress: CrawlProgress
}

/** The statuses of a crawl whose results were applied. */
export const GOOD_STATUSES: CrawlStatus[] = ['done', 'partial']

export function parseCrawlRow(row: CrawlSummaryRow): CrawlState {
  return {
    ...row,
    params: JSON.parse(row.params ?? 'null'),
    scope: JSON.parse(row.scope ?? 'null'),
    progress: { ...createProgress(), ...JSON.parse(row.progress) },
  }
}

export async function loadCrawl(reader: DbContext, id: number): Promise<CrawlState> {
  const [row] = await loadCrawlRows(reader, { id })
  if (!row) throw new GleaneryError('not_found', `There is no crawl "${id}"`)
  return parseCrawlRow(row)
}

/** Oldest first. */
export async function loadActiveCrawls(reader: DbContext, template: string): Promise<CrawlState[]> {
  return (await loadCrawlRows(reader, { template, statuses: ACTIVE_STATUSES })).reverse().map(parseCrawlRow)
}

async function saveProgress(writer: WriteContext, crawl: CrawlState): Promise<void> {
  const { id, version, status, started_at, ended_at } = crawl
  const progress = JSON.stringify(crawl.progress)
  await updateCrawl(writer, id, { version, status, started_at, ended_at, progress })
  writer.signal(`crawl ${id}`)
}

export async function saveCrawl(writer: WriteContext, crawl: CrawlState): Promise<void> {
  await saveProgress(writer, crawl)
  writer.signal('crawls')
}

/** If an equal crawl is waiting already, that one is given: it has yet to read anything, so it serves as well. */
export async function queueCrawl(
  writer: WriteContext,
  template: string,
  version: number,
  params: CrawlState['params'] = null,
  scope: CrawlScope | null = null,
): Promise<CrawlState> {
  const equal = (await loadActiveCrawls(writer, template)).find(
    (crawl) => crawl.status === 'queued' && isEqual([crawl.params, crawl.scope], [params, scope]),
  )
  if (equal) return equal
  const row: CrawlSummaryRow = {
    id: await writer.reserve('crawl'),
    template,
    version,
    status: 'queued',
    params: params && JSON.stringify(params),
    scope: scope && JSON.stringify(scope),
    progress: JSON.stringify(createProgress()),
    created_at: Date.now(),
    started_at: null,
    ended_at: null,
  }
  await insertCrawl(writer, row)
  writer.signal('crawls')
  return parseCrawlRow(row)
}

/** Changes a running crawl in one transaction. Once it has ended, by a cancel for one, this does nothing. */
export function whileRunning<T>(
  store: Store,
  id: number,
  work: (writer: WriteContext, crawl: CrawlState) => Promise<T> | T,
): Promise<T | undefined> {
  return store.write(async (writer) => {
    const crawl = await loadCrawl(writer, id)
    if (crawl.status !== 'running') return undefined
    const result = await work(writer, crawl)
    await (crawl.status === 'running' ? saveProgress : saveCrawl)(writer, crawl)
    return result
  })
}

/** The caller saves the crawl. */
export async function endCrawl(
  writer: WriteContext,
  crawl: CrawlState,
  status: CrawlStatus,
  because?: string,
): Promise<void> {
  crawl.status = status
  crawl.ended_at = Date.now()
  if (because) crawl.progress.stoppedBecause = because
  const data = { crawl: redactCrawl(presentCrawl(crawl)) }
  await enqueueEvent(writer, 'crawl.ended', crawl.template, data)
  if (status === 'held') await enqueueEvent(writer, 'template.broken', crawl.template, data)
}

function computeFillRate(stats: CollectionStats | undefined, field: string): number | null {
  const [fieldStats, records] = [findFieldStats(stats, field), stats && countTrusted(stats)]
  return records && fieldStats ? Math.min(1, fieldStats.filled / records) : null
}

function summarizeHealth({ tallies, baseline }: CrawlProgress): CollectionHealth[] {
  return tallies.map((stats) => {
    const before = findStats(baseline, stats.collection)
    return {
      collection: stats.collection,
      records: countTrusted(stats),
      recordsBefore: before ? countTrusted(before) : null,
      ...(before?.crawl && { crawlBefore: String(before.crawl) }),
      fields: stats.fields.map(({ field }) => ({
        field,
        fillRate: computeFillRate(stats, field) ?? 0,
        fillRateBefore: computeFillRate(before, field),
      })),
    }
  })
}

export function toIsoTime(time: number | null): string | null {
  return time === null ? null : new Date(time).toISOString()
}

export function presentCrawl(crawl: CrawlState): Crawl {
  const { progress } = crawl
  return {
    id: String(crawl.id),
    template: crawl.template,
    version: crawl.version,
    status: crawl.status,
    stoppedBecause: progress.stoppedBecause ?? null,
    params: crawl.params,
    ...crawl.scope,
    createdAt: new Date(crawl.created_at).toISOString(),
    startedAt: toIsoTime(crawl.started_at),
    endedAt: toIsoTime(crawl.ended_at),
    pages: { ...progress.pages, waiting: countWaitingPages(progress) },
    records: progress.records,
    duplicates: progress.duplicates,
    kept: progress.kept,
    secondLooks: progress.secondLooks,
    problems: progress.problems,
    problemCount: progress.problemCount,
    health: summarizeHealth(progress),
    collapses: progress.collapses,
    repair: progress.repair ?? null,
  }
}
