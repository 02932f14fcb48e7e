import { isDeepStrictEqual } from 'node:util'
import { decodePage } from '../../document/decode.ts'
import { errorMessage, GleaneryError } from '../../errors.ts'
import type { Page } from '../../extract/types.ts'
import type { PageRequest, Session } from '../../fetch/types.ts'
import type { RepairProposal } from '../../induce/examples/shapes.ts'
import type { RepairPage, RepairResult, StoredRecord } from '../../induce/examples/types.ts'
import { saveTemplate } from '../../store/save-template.ts'
import type { DbContext, WriteContext } from '../../store/store.ts'
import { loadCurrentTemplates, loadVersions } from '../../store/templates.ts'
import { siblingModule } from '../../threads/entry.ts'
import { TaskPool } from '../../threads/task-pool.ts'
import { applyAliases } from '../keyless/resolve-ids.ts'
import type { CrawlDeps } from '../page-worker.ts'
import type { CrawlPlan } from '../plan.ts'
import { type CrawlState, queueCrawl } from '../state.ts'
import type { PageResult } from '../visit/page-result.ts'
import type { RepairTasks } from './repair-thread.ts'

const SAMPLE_PAGES = 20
const REPAIR_TIMEOUT_MS = 120_000

interface Sample {
  request: PageRequest
  records: StoredRecord[]
}

/** Pages with the records stored from them, starting with those whose records the crawl could not confirm. */
async function samplePages(
  reader: DbContext,
  plan: CrawlPlan,
): Promise<(Sample & { reading: PageResult })[]> {
  const collections = plan.groups.map(({ collection }) => collection)
  const stored = reader.db
    .selectFrom('records')
    .where('collection', 'in', collections)
    .where('removed_at', 'is', null)
    .where('records.template', '=', plan.template.name)
  const keys = await stored
    .select('page_key')
    .groupBy('page_key')
    .orderBy((query) => query.fn.min('crawl'))
    .orderBy((query) => query.fn.min('num'))
    .limit(SAMPLE_PAGES)
    .execute()
  const pageKeys = keys.map(({ page_key }) => page_key)
  const records = await stored.selectAll().where(reader.isIn('page_key', pageKeys)).orderBy('num').execute()
  const pages = await reader.db
    .selectFrom('pages')
    .select(['key', 'request', 'reading'])
    .where('template', '=', plan.template.name)
    .where(reader.isIn('key', pageKeys))
    .execute()
  return pages
    .sort((a, b) => pageKeys.indexOf(a.key) - pageKeys.indexOf(b.key))
    .map(({ key, request, reading }) => ({
      request: JSON.parse(request),
      reading: JSON.parse(reading),
      records: records
        .filter(({ page_key }) => page_key === key)
        .map(({ id, parent_id, collection, fields }) => ({
          id,
          group: collections.indexOf(collection),
          parentId: parent_id ?? undefined,
          values: JSON.parse(fields),
        })),
    }))
}

async function fetchSamples(session: Session, plan: CrawlPlan, samples: Sample[]): Promise<RepairPage[]> {
  const pages = await Promise.all(
    samples.map(async ({ request, records }) => {
      const fetched = await session.fetch(request, undefined, 'seed')
      if (fetched.outcome !== 'page') return []
      const decoded = decodePage(fetched.body, fetched.contentType, plan.template.fetch?.charset)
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
    samples.flatMap(({ reading }) => reading.records),
  )
  const detailSamples = samples
    .flatMap(({ reading, records, request: { params } }) =>
      reading.records.flatMap(({ id, detailUrl: url }) => {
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
    const pages = await fetchSamples(session, plan, samples)
    const details = await fetchSamples(session, plan, detailSamples)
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
  const good = await reader.db
    .selectFrom('crawls')
    .select('id')
    .where('template', '=', crawl.template)
    .where('version', '=', crawl.version)
    .where('status', 'in', ['done', 'partial'])
    .limit(1)
    .executeTakeFirst()
  return good !== undefined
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
  const later = await writer.db
    .selectFrom('crawls')
    .select('id')
    .where('template', '=', crawl.template)
    .where('id', '>', crawl.id)
    .where('status', 'in', ['done', 'partial'])
    .executeTakeFirst()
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
