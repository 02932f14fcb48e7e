import { applyRepair, isOnCurrentVersion } from '../crawl/finish/repair.ts'
import { type DiscoveryModels, getDiscoveryModel } from '../crawl/plan.ts'
import type { Crawl, CrawlRequest } from '../crawl/shapes.ts'
import {
  ACTIVE_STATUSES,
  type CrawlState,
  endCrawl,
  loadCrawl,
  presentCrawl,
  queueCrawl,
  saveCrawl,
} from '../crawl/state.ts'
import { refuseIfTooMany } from '../discover/domain.ts'
import { errorFromIssues, GleaneryError } from '../errors.ts'
import type { RepairProposal } from '../induce/examples/shapes.ts'
import type { RepairResult } from '../induce/examples/types.ts'
import type { Catalog } from '../store/catalog.ts'
import { listCrawls, loadRepair } from '../store/crawl/crawls.ts'
import { hasSuspectPages } from '../store/crawl/frontier-outcomes.ts'
import type { DbContext, Store, WriteContext } from '../store/store.ts'
import { watch } from '../store/watch.ts'
import { didYouMean } from '../template/checks/did-you-mean.ts'
import type { Template } from '../template/format/template.ts'
import { createCrawlLists, requireCrawlId } from './crawl-lists.ts'
import { checkCrawlScope } from './crawl-scope.ts'
import type { CrawlService } from './services.ts'
import { getTemplate, presentTemplate } from './templates.ts'

const MAX_QUEUED_PER_TEMPLATE = 1000

function conflict(message: string): GleaneryError {
  return new GleaneryError('crawl_conflict', message)
}

/** Refuses, before any request, a crawl that names an unknown parameter or could never finish. */
function checkCrawlParams(
  models: DiscoveryModels,
  template: Template,
  params: CrawlRequest['params'] = {},
): CrawlState['params'] {
  const model = getDiscoveryModel(models, template)
  const known = model.parameters?.(template.discover) ?? []
  const issues = Object.keys(params)
    .filter((name) => !known.includes(name))
    .map((name) => ({
      path: `params.${name}`,
      message: `is not a parameter of this template${didYouMean(name, known)}`,
    }))
  if (issues.length > 0) throw errorFromIssues('crawl_refused', issues)

  const narrowed = Object.fromEntries(Object.entries(params).map(([name, values]) => [name, [values].flat()]))
  refuseIfTooMany(
    model.size?.(template.discover, { template, createdAt: Date.now(), narrowed }) ?? 0,
    template,
  )
  return Object.keys(narrowed).length > 0 ? narrowed : null
}

async function loadRepairProposal(reader: DbContext, id: string): Promise<RepairProposal> {
  const crawl = await loadCrawl(reader, requireCrawlId(id))
  const repair = await loadRepair(reader, crawl.id)
  const result: RepairResult =
    repair === null ? { reason: 'It was not held, or `repair` is off' } : JSON.parse(repair)
  if ('reason' in result)
    throw new GleaneryError('not_found', `Crawl ${id} offers no repair. ${result.reason}`)
  return result
}

async function assertAcceptable(writer: WriteContext, crawl: CrawlState): Promise<void> {
  const { verdict, accepted, kept } = crawl.progress
  const holdsSomething =
    !ACTIVE_STATUSES.includes(crawl.status) &&
    verdict &&
    !accepted &&
    (kept.length > 0 || (await hasSuspectPages(writer, crawl.id)))
  if (crawl.status !== 'held' && !holdsSomething)
    throw conflict(`Crawl ${crawl.id} is ${crawl.status}, and holds nothing back`)
  const [later] = await listCrawls(writer, { template: crawl.template, after: crawl.id, started: true }, 1)
  if (later)
    throw conflict(`Crawl ${later.id} has read the site since, so what crawl ${crawl.id} saw is out of date`)
  if (!(await isOnCurrentVersion(writer, crawl)))
    throw conflict('The template has changed since this crawl. Crawl again.')
}

export function createCrawlService(store: Store, catalog: Catalog, models: DiscoveryModels): CrawlService {
  const get = async (id: string): Promise<Crawl> => presentCrawl(await loadCrawl(store, requireCrawlId(id)))

  function change<T>(id: string, work: (writer: WriteContext, crawl: CrawlState) => Promise<T>): Promise<T> {
    return store.write(async (writer) => {
      const crawl = await loadCrawl(writer, requireCrawlId(id))
      const result = await work(writer, crawl)
      await saveCrawl(writer, crawl)
      return result
    })
  }

  async function* watchCrawl(id: string, signal?: AbortSignal): AsyncIterable<Crawl> {
    let last = ''
    for await (const _ of watch(store, [`crawl ${requireCrawlId(id)}`], signal)) {
      const crawl = await get(id)
      const text = JSON.stringify(crawl)
      if (text !== last) yield crawl
      if (!ACTIVE_STATUSES.includes(crawl.status)) return
      last = text
    }
  }

  return {
    ...createCrawlLists(store),
    get,
    watch: watchCrawl,
    getRepair: (id) => loadRepairProposal(store, id),

    start: (request) =>
      store.write(async (writer) => {
        const { template, version } = await getTemplate(writer, request.template)
        const scope = await checkCrawlScope(writer, request)
        const params = scope ? null : checkCrawlParams(models, template, request.params)
        const queued = await listCrawls(writer, { template: template.name, statuses: ['queued'] })
        if (queued.length >= MAX_QUEUED_PER_TEMPLATE) {
          throw conflict(`${MAX_QUEUED_PER_TEMPLATE} crawls of "${template.name}" are queued already`)
        }
        return presentCrawl(await queueCrawl(writer, template.name, version, params, scope))
      }),

    cancel: (id) =>
      change(id, async (writer, crawl) => {
        if (!ACTIVE_STATUSES.includes(crawl.status))
          throw conflict(`Crawl ${id} has already ended as ${crawl.status}`)
        if (crawl.progress.verdict) throw conflict(`Crawl ${id} has read all its pages and is about to end`)
        const waiting = crawl.progress.hasStaged
          ? '. Changes that waited for its end, such as new records in a recrawl, were not stored'
          : ''
        await endCrawl(writer, crawl, 'cancelled', `It was cancelled${waiting}`)
        return presentCrawl(crawl)
      }),

    async accept(id) {
      await change(id, async (writer, crawl) => {
        await assertAcceptable(writer, crawl)
        Object.assign(crawl, { status: 'running', ended_at: null })
        Object.assign(crawl.progress, {
          accepted: true,
          verdict: undefined,
          stoppedBecause: 'An admin accepted what it held back',
        })
      })
      for await (const _ of watchCrawl(id));
      return get(id)
    },

    async acceptRepair(id) {
      const accepted = await change(id, async (writer, crawl) => {
        const next = await applyRepair(writer, crawl, await loadRepairProposal(writer, id))
        return {
          template: presentTemplate(await getTemplate(writer, crawl.template)),
          crawl: presentCrawl(next),
        }
      })
      await catalog.refresh()
      return accepted
    },
  }
}
