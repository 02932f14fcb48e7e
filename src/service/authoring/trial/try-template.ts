// Runs a finished template on some of the pages that a crawl would read, and stores nothing.
import { groupBy, isEqual, omit, partition, uniqBy } from 'es-toolkit'
import { isEmpty } from '../../../extract/record-values.ts'
import type { ExtractedRecord, Page, Problem } from '../../../extract/types.ts'
import type { PageRequest } from '../../../fetch/types.ts'
import { sampleEvenly } from '../../../induce/arrays.ts'
import { describeFields } from '../../../template/fields.ts'
import type { Group } from '../../../template/format/group.ts'
import type { DiscoverOptions, Template } from '../../../template/format/template.ts'
import { listGroups } from '../../../template/groups.ts'
import type { TemplateTrial } from '../../shapes.ts'
import { addDetailValues } from '../details.ts'
import type { TrialSite } from './site.ts'
import { walkList } from './walk.ts'

const MAX_LISTED_SEEDS = 1000
const MAX_SEEDS = 8
const MAX_PAGES_WITH_RECORDS = 12
const MAX_PAGES = 40
const MAX_DETAILS_PER_GROUP = 8
const MAX_PROBLEMS = 20

class Findings {
  readonly pages: TemplateTrial['pages'] = []
  /** The records that link to a detail page, each with the parameters of its own page. */
  readonly linked: { record: ExtractedRecord; params: Page['params'] }[] = []
  /** Those whose detail page was read. */
  readonly completed: ExtractedRecord[] = []
  readonly #records = new Map<string, ExtractedRecord>()
  readonly #problems: (Problem & { url: string })[] = []
  readonly #groups: Group[]

  constructor(template: Template) {
    this.#groups = listGroups(template)
  }

  get isEnough(): boolean {
    const { pages } = this
    return pages.length >= MAX_PAGES || pages.filter(({ rows }) => rows > 0).length >= MAX_PAGES_WITH_RECORDS
  }

  add({ url, params }: Page, records: ExtractedRecord[], problems: Problem[]): void {
    this.#problems.push(...problems.slice(0, MAX_PROBLEMS).map((problem) => ({ ...problem, url })))
    for (const record of records) {
      const { collection, key } = this.#groups[record.group] ?? {}
      const earlier = this.#records.get(record.id)
      if (!earlier && record.detailUrl !== undefined) this.linked.push({ record, params })
      if (!earlier) this.#records.set(record.id, record)
      else if (key && !isEqual(earlier.values, record.values))
        this.#problems.push({
          message: 'Two different records have the same key, so one would be lost',
          collection,
          url,
        })
    }
  }

  summarize(): Pick<TemplateTrial, 'pages' | 'collections' | 'problems' | 'details'> {
    const collections = this.#groups.map((group, index) => {
      const records = [...this.#records.values()].filter((record) => record.group === index)
      const completed = this.completed.filter((record) => record.group === index)
      const fields = describeFields(group).map(({ name }) => {
        const tried = Object.hasOwn(group.detail?.fields ?? {}, name) ? completed : records
        const filled = tried.filter(({ values }) => !isEmpty(values[name] ?? null))
        return { field: name, filled: filled.length, tried: tried.length }
      })
      return { collection: group.collection, records: records.length, fields }
    })
    const problems = uniqBy(
      this.#problems,
      ({ collection, field, message }) => `${collection} ${field} ${message}`,
    )
    const details = { read: this.completed.length, linked: this.linked.length }
    return {
      pages: this.pages,
      collections,
      problems: problems.slice(0, MAX_PROBLEMS),
      ...(details.linked > 0 && { details }),
    }
  }
}

async function tryDetails(site: TrialSite, template: Template, findings: Findings): Promise<void> {
  const groups = Object.values(groupBy(findings.linked, ({ record }) => record.group))
  for (const { record, params } of groups.flatMap((linked) => sampleEvenly(linked, MAX_DETAILS_PER_GROUP))) {
    const url = record.detailUrl as string
    const outcome = await site.get({ url, params }, 'detail')
    if (site.budget.stoppedBecause) return
    if ('failure' in outcome) {
      findings.pages.push({ url, rows: 0, cause: `A detail page: ${outcome.cause}` })
      continue
    }
    for (const { records, problems } of await addDetailValues(site.run, template, [
      { record, page: outcome.page },
    ]))
      findings.add(outcome.page, records, problems)
    findings.completed.push(record)
  }
}

export async function tryTemplate(site: TrialSite, template: Template): Promise<TemplateTrial> {
  const { maxDepth = Infinity } = template.discover as { maxDepth?: number }
  const seeds = await site.listSeeds(template, { count: MAX_LISTED_SEEDS })
  const queue = sampleEvenly(seeds, MAX_SEEDS).map((request) => ({ request, depth: 0 }))
  const seen = new Set(seeds.map(({ url }) => url))
  // Links are followed here, so that a walk need only go from page to page.
  const paged = { ...template, discover: omit(template.discover, ['follow']) as DiscoverOptions }
  const maxPages = Math.ceil(MAX_PAGES_WITH_RECORDS / queue.length)
  const findings = new Findings(template)
  let isComplete = seeds.length <= MAX_SEEDS

  async function read(page: Page, depth: number): Promise<void> {
    const { extraction, links } = await site.run('tryPage', { template, page, follows: depth < maxDepth })
    if (extraction) {
      findings.pages.push({
        url: page.url,
        rows: extraction.records.filter(({ group }) => group === 0).length,
      })
      findings.add(page, extraction.records, extraction.problems)
    }
    seen.add(page.url)
    const [likely, others] = partition(
      links.filter(({ url }) => !seen.has(url) && seen.add(url)),
      ({ isMatch }) => isMatch,
    )
    const toEntry = ({ url }: PageRequest): (typeof queue)[number] => ({ request: { url }, depth: depth + 1 })
    // Pages that have records go first, or the budget would be spent on menus.
    queue.push(...others.map(toEntry))
    queue.unshift(...sampleEvenly(likely, MAX_PAGES).map(toEntry))
    isComplete &&= likely.length <= MAX_PAGES
  }

  for (let next = queue.shift(); next; next = queue.shift()) {
    const { request, depth } = next
    const walk = await walkList(site, paged, { first: request, maxPages })
    const pages = [...walk.read.map(({ page }) => page), ...walk.blankPages]
    for (const page of pages) await read(page, depth)
    if (pages.length === 0)
      findings.pages.push({ url: request.url, rows: 0, cause: walk.unread ?? 'There is no such page' })
    else if (walk.unread)
      findings.pages.push({ url: request.url, rows: 0, cause: `A later page: ${walk.unread}` })
    isComplete &&= walk.isComplete
    if (findings.isEnough || site.budget.stoppedBecause) break
  }
  await tryDetails(site, template, findings)
  const { stoppedBecause } = site.budget
  return {
    ...findings.summarize(),
    complete: isComplete && queue.length === 0,
    ...(stoppedBecause && { stoppedBecause }),
  }
}
