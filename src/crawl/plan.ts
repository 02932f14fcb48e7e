import { openDiscovery } from '../discover/open.ts'
import type { Discovery, DiscoveryModel } from '../discover/types.ts'
import { GleaneryError } from '../errors.ts'
import type { DbContext } from '../store/store.ts'
import { loadVersions, type VersionedTemplate } from '../store/templates.ts'
import { getCrawlStamp } from '../template/crawl-time.ts'
import { fetchDefaults } from '../template/format/fetch.ts'
import type { Template } from '../template/format/template.ts'
import { listKnownCurrencies } from './baseline.ts'
import { type GroupPlan, planGroups } from './group-plan.ts'
import { listSteadyFields } from './kept/flaws.ts'
import type { IsPast } from './policy/expiry.ts'
import { compileIsPast } from './policy/expiry.ts'
import type { CrawlScope } from './scope/scope.ts'
import type { CrawlState } from './state.ts'

export type DiscoveryModels = Map<string, DiscoveryModel>

/** What stays the same throughout a crawl. */
export interface CrawlPlan {
  id: number
  template: Template
  version: number
  scope: CrawlScope | null
  /** When the crawl was created. It is stored, so every worker and every resumption gives its records the same time. */
  crawledAt: number
  /** What the template reads of that time, if anything. */
  stamp: string | undefined
  discovery: Discovery
  groups: GroupPlan[]
  isPast: IsPast
  /** The currencies in which each `collection.field` has been, where no field names the currency. */
  currencies: Map<string, string[]>
  /** By group, the fields that nearly all records have had. */
  steadyFields: string[][]
  concurrency: number
  maxPages: number
  /** A limit on depth is exact only if no page is reached by a long way before a short one. */
  isBreadthFirst: boolean
}

export function getDiscoveryModel(models: DiscoveryModels, template: Template): DiscoveryModel {
  const model = models.get(template.discover.type)
  if (model) return model
  throw new GleaneryError(
    'crawl_refused',
    `The discovery model "${template.discover.type}" is not loaded. Name its module in GLEANERY_PLUGINS.`,
  )
}

export async function loadPlan(
  reader: DbContext,
  models: DiscoveryModels,
  crawl: CrawlState,
): Promise<CrawlPlan> {
  const [{ template, version }] = (await loadVersions(reader, crawl.template, crawl.version)) as [
    VersionedTemplate,
  ]
  const groups = planGroups(template)
  return {
    id: crawl.id,
    template,
    version,
    scope: crawl.scope,
    crawledAt: crawl.created_at,
    stamp: getCrawlStamp(template, crawl.created_at),
    discovery: openDiscovery(getDiscoveryModel(models, template), template),
    groups,
    isPast: compileIsPast(template.timezone),
    currencies: listKnownCurrencies(groups, crawl.progress.baseline),
    steadyFields: listSteadyFields(groups, crawl.progress.baseline),
    concurrency: template.fetch?.concurrency ?? fetchDefaults.concurrency,
    maxPages: template.fetch?.maxPages ?? fetchDefaults.maxPages,
    isBreadthFirst: !crawl.scope && template.discover.maxDepth !== undefined,
  }
}
