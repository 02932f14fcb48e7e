import { isDeepStrictEqual } from 'node:util'
import { errorMessage, GleaneryError } from '../../errors.ts'
import type { Page } from '../../extract/types.ts'
import type { PageRequest, Session } from '../../fetch/types.ts'
import type { RepairProposal } from '../../induce/examples/shapes.ts'
import type { RepairPage, RepairResult, StoredRecord } from '../../induce/examples/types.ts'
import { listCrawls } from '../../store/crawl/crawls.ts'
import { loadCachedPages } from '../../store/crawl/page-cache.ts'
import { sampleRecordsByPage } from '../../store/crawl/records.ts'
import { saveTemplate } from '../../store/save-template.ts'
import type { DbContext, WriteContext } from '../../store/store.ts'
import { loadCurrentTemplates, loadVersions } from '../../store/templates.ts'
import { readsTables } from '../../template/reads-tables.ts'
import { siblingModule } from '../../threads/entry.ts'
import { TaskPool } from '../../threads/task-pool.ts'
import { applyAliases } from '../keyless/resolve-ids.ts'
import type { CrawlDeps } from '../page-worker.ts'
import type { CrawlPlan } from '../plan.ts'
import { type CrawlState, GOOD_STATUSES, queueCrawl } from '../state.ts'
import type { PageResult } from '../visit/page-result.ts'
import type { RepairTasks } from './repair-thread.ts'

const SAMPLE_PAGES = 20
const REPAIR_TIMEOUT_MS = 120_000

interface Sample {
  request: PageRequest
  records: StoredRecord[]
}

/** Pages with the records stored from them, starting with those whose records the crawl could not confirm. */
async function samplePages(reader: DbContext, plan: CrawlPlan): Promise<(Sample & { result: PageResult })[]> {
  const collections = plan.template.extract.map(({ collection }) => collection)
  const recordsByPage = await sampleRecordsByPage(reader, plan.template.name, collections, SAMPLE_PAGES)
  const pages = await loadCachedPages(reader, plan.template.name, [...recordsByPage.keys()])
  return [...recordsByPage].flatMap(([key, rows]) => {
    const page = pages.get(key)
    const records = rows.map(({ id, parent_id, collection, fields }) => ({
      id,
      group: collections.indexOf(collection),
      parentId: parent_id ?? undefined,
      values: JSON.parse(fields),
    }))
    return page ? { request: JSON.parse(page.request), result: JSON.parse(page.reading), records } : []
  })
}

async function fetchSamples(
  session: Session,
  pool: TaskPool<RepairTasks>,
  { template }: CrawlPlan,
  samples: Sample[],
): Promise<RepairPage[]> {
  const options = { tables: readsTables(template.extract) }
  const pages = await Promise.all(
    samples.map(async ({ request, records }) => {
      const fetched = await session.fetch(request, undefined, 'seed')
      if (fetched.outcome !== 'page') return []
      const response = {
        body: fetched.body,
        contentType: fetched.contentType,
        charset: template.fetch?.charset,
      }
      const decoded = await pool.run('open', { response, options }, REPAIR_TIMEOUT_MS)
      const page: Page = { ...decoded, url: fetched.url, params: request.params }
      return { page, records }
    }),
  )
  return pages.flat()
}

/** Learns the template again from the stored records and the site's present pages. */
export async function proposeRepair(
  { store, fetcher }: CrawlDeps,
  plan: CrawlPlan,
  stop: AbortSignal,
): Promise<RepairResult> {
  const samples = await samplePages(store, plan)
  await applyAliases(
    store,
    plan,
    samples.flatMap(({ result }) => result.records),
  )
  const detailSamples = samples
    .flatMap(({ result, records, request: { params } }) =>
      result.records.flatMap(({ id, detailUrl: url }) => {
        const record = url !== undefined && records.find((candidate) => candidate.id === id)
        return record ? { request: { url, params }, records: [record] } : []
      }),
    )
    .slice(0, SAMPLE_PAGES)

  const session = fetcher.openSession(plan.template, { crawlId: String(plan.id) })
  const pool = new TaskPool<RepairTasks>(siblingModule(import.meta.url, 'repair-thread'), {
    min: 1,
    max: 1,
  })
  const close = (): Promise<unknown> => Promise.allSettled([session.close(), pool.close()])
  stop.addEventListener('abort', close)
  try {
    const pages = await fetchSamples(session, pool, plan, samples)
    const details = await fetchSamples(session, pool, plan, detailSamples)
    stop.throwIfAborted()
    return await pool.run('repair', { template: plan.template, pages, details }, REPAIR_TIMEOUT_MS)
  } catch (error) {
    return { reason: `Learning again failed: ${errorMessage(error)}` }
  } finally {
    stop.removeEventListener('abort', close)
    await close()
  }
}

/** Whether every version since the crawl's would have fetched and read the same. */
export async function isOnCurrentVersion(reader: DbContext, crawl: CrawlState): Promise<boolean> {
  const [current] = await loadCurrentTemplates(reader, crawl.template)
  const essentials = (await loadVersions(reader, crawl.template))
    .filter(({ version }) => version >= crawl.version)
    .map(({ template: { label: _label, schedule: _schedule, repair: _repair, ...essential } }) => essential)
  return current !== undefined && essentials.every((essential) => isDeepStrictEqual(essential, essentials[0]))
}

/** A repair waits for an admin if it gives up a field, or follows one that never worked, which could go on for ever. */
export async function mayAutoRepair(
  reader: DbContext,
  crawl: CrawlState,
  repair: RepairProposal,
): Promise<boolean> {
  if (repair.fields.some(({ outcome }) => outcome === 'lost')) return false
  const [current] = await loadCurrentTemplates(reader, crawl.template)
  if (current?.template.repair !== 'auto' || !(await isOnCurrentVersion(reader, crawl))) return false
  if ((await loadVersions(reader, crawl.template, crawl.version))[0]?.origin !== 'repair') return true
  const { template, version } = crawl
  return (
    (await listCrawls(reader, { template, version, statuses: GOOD_STATUSES, unscoped: true }, 1)).length > 0
  )
}

/** Stores a crawl's repair as a new version, and queues the crawl that tries it. The caller saves the crawl. */
export async function applyRepair(
  writer: WriteContext,
  crawl: CrawlState,
  repair: RepairProposal,
): Promise<CrawlState> {
  const [current] = await loadCurrentTemplates(writer, crawl.template)
  if (!current || !(await isOnCurrentVersion(writer, crawl))) {
    throw new GleaneryError('crawl_conflict', 'The template has changed since this repair was proposed')
  }
  const [later] = await listCrawls(
    writer,
    { template: crawl.template, after: crawl.id, statuses: GOOD_STATUSES, unscoped: true },
    1,
  )
  if (later) {
    throw new GleaneryError(
      'crawl_conflict',
      `Crawl ${later.id} has since succeeded with the template as it is, so this repair is out of date`,
    )
  }
  const { discover, extract } = repair.template
  const version = await saveTemplate(writer, { ...current.template, discover, extract }, 'repair')
  crawl.progress.repair = 'applied'
  return queueCrawl(writer, crawl.template, version, crawl.params)
}
