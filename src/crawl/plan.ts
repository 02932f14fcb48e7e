import type { Discovery, DiscoveryModel } from '../discover/types.ts'
import { GleaneryError } from '../errors.ts'
import type { Reader } from '../store/store.ts'
import { type VersionedTemplate, versionsOf } from '../store/templates.ts'
import { fieldsOf, isRepeated, rulesOf } from '../template/fields.ts'
import { fetchDefaults } from '../template/format/fetch.ts'
import type { Rule } from '../template/format/field.ts'
import type { Group } from '../template/format/group.ts'
import type { Template } from '../template/format/template.ts'
import type { CrawlState } from './state.ts'

export type Models = Map<string, DiscoveryModel>

export interface GroupPlan {
  collection: string
  repeated: boolean
  untracked: Set<string>
  /** Fields that are filled only by what a page holds, and so show whether it still is that page. */
  fromPage: Set<string>
  /** Fields of a type that a block page's words would not fill. */
  typed: Set<string>
  detailFields: string[]
}

/** What stays the same throughout a crawl. */
export interface Plan {
  id: number
  template: Template
  version: number
  discovery: Discovery
  groups: GroupPlan[]
  concurrency: number
  maxPages: number
  /** A limit on depth is exact only if no page is reached by a long way before a short one. */
  goesByDepth: boolean
}

export function modelOf(models: Models, template: Template): DiscoveryModel {
  const model = models.get(template.discover.type)
  if (model) return model
  throw new GleaneryError(
    'crawl_refused',
    `The discovery model "${template.discover.type}" is not loaded. Name its module in GLEANERY_PLUGINS.`,
  )
}

function planGroup(group: Group): GroupPlan {
  const fields = fieldsOf(group)
  const rules = new Map(Object.entries({ ...group.fields, ...group.detail?.fields }))
  const isGiven = (rule: Rule): boolean =>
    (rule.param ?? rule.value ?? rule.default ?? rule.from ?? rule.join) !== undefined
  return {
    collection: group.collection,
    repeated: isRepeated(group),
    untracked: new Set(fields.filter((field) => !field.track).map((field) => field.name)),
    fromPage: new Set(
      fields.map((field) => field.name).filter((name) => !rulesOf(rules.get(name) ?? {}).some(isGiven)),
    ),
    typed: new Set(
      fields.filter(({ type }) => type !== 'string' && type !== 'url').map((field) => field.name),
    ),
    detailFields: Object.keys(group.detail?.fields ?? {}),
  }
}

export async function loadPlan(reader: Reader, models: Models, crawl: CrawlState): Promise<Plan> {
  const [{ template, version }] = (await versionsOf(reader, crawl.template, crawl.version)) as [
    VersionedTemplate,
  ]
  return {
    id: crawl.id,
    template,
    version,
    discovery: modelOf(models, template).open(template.discover),
    groups: template.extract.map(planGroup),
    concurrency: template.fetch?.concurrency ?? fetchDefaults.concurrency,
    maxPages: template.fetch?.maxPages ?? fetchDefaults.maxPages,
    goesByDepth: template.discover.maxDepth !== undefined,
  }
}
