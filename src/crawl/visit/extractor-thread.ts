// Everything that runs a template's regexes on a site's text runs in this thread, which can be stopped.

import { attempt, once } from 'es-toolkit'
import { LRUCache } from 'lru-cache'
import type { Credential } from '../../credentials/recognize.ts'
import { followsLinkHeader } from '../../discover/next-request.ts'
import type { UrlRules } from '../../discover/types.ts'
import { loadUrlRules } from '../../discover/url-rules.ts'
import { isPage } from '../../document/media-type.ts'
import { openResponse } from '../../document/open.ts'
import { errorMessage } from '../../errors.ts'
import { compileTemplate } from '../../extract/compile.ts'
import { RedactedIds } from '../../extract/redacted-ids.ts'
import type { Extractor, IdentifiedRow, Page } from '../../extract/types.ts'
import { cacheRedactors, type RecordRedactor } from '../../fetch/auth/record-redactor.ts'
import { readsTables } from '../../template/reads-tables.ts'
import { serveTasks } from '../../threads/tasks.ts'
import { type GroupPlan, planGroups } from '../group-plan.ts'
import { inspectPage } from '../inspect/inspect.ts'
import { compileListClaims } from '../inspect/list-claims.ts'
import { copyPage } from '../kept/copy.ts'
import { looksFlawed } from '../kept/flaws.ts'
import type { IsPast } from '../policy/expiry.ts'
import { compileIsPast, withoutExpired } from '../policy/expiry.ts'
import type { ExtractorConfig, ExtractorInput, ExtractorOutput, PageResult } from './page-result.ts'

const MAX_CACHED_LINKS = 10_000

interface CompiledConfig {
  extractor: Extractor
  ids: RedactedIds
  groups: GroupPlan[]
  isPast: IsPast
  readClaims: ReturnType<typeof compileListClaims>
  charset: string | undefined
  tables: boolean
  hasNext: boolean
  steadyFields: string[][]
  rules: UrlRules
  /** Caches `rules.follows`, as most links are on every page. */
  followed: LRUCache<string, boolean>
  redactorFor(credentials: Credential[] | undefined): RecordRedactor
}

async function compile({ template, plugins, steadyFields }: ExtractorConfig): Promise<CompiledConfig> {
  const rules = plugins ? await loadUrlRules(template.discover, plugins) : {}
  return {
    extractor: compileTemplate(template),
    ids: new RedactedIds(template),
    groups: planGroups(template),
    isPast: compileIsPast(template.timezone),
    readClaims: compileListClaims(template),
    charset: template.fetch?.charset,
    tables: readsTables(template.extract),
    hasNext: Boolean(template.discover.next),
    steadyFields,
    rules,
    followed: new LRUCache({ max: MAX_CACHED_LINKS, memoMethod: (link) => rules.follows?.(link) ?? false }),
    redactorFor: cacheRedactors(template),
  }
}

const compiledConfigs = new LRUCache<string, Promise<CompiledConfig>>({
  max: 16,
  memoMethod: (json) => compile(JSON.parse(json)),
})

function extractResult(
  compiled: CompiledConfig,
  page: Page,
  group: number | undefined,
  identified: IdentifiedRow[],
): PageResult {
  const { extractor, rules, followed } = compiled
  const { url } = page
  if (group !== undefined) {
    const { values, ...rest } = extractor.readDetail(page, group, { identified })
    return { ...rest, url, detail: values, links: [] }
  }
  const records = rules.extracts?.(url) ?? true
  const extraction = extractor.read(page, { records, links: rules.follows !== undefined, identified })
  // `peek` is several times as fast as `memo`, and a page has hundreds of links.
  const links = extraction.links.filter((link) => followed.peek(link) ?? followed.memo(link))
  return { ...extraction, links, url, linksOnly: !records || undefined }
}

async function extractPage(
  compiled: CompiledConfig,
  fetched: ExtractorInput,
  nextStep: () => void,
): Promise<ExtractorOutput> {
  const { url, params, crawledAt, requestKey, body, contentType, otherParts, csvRows } = fetched
  if (fetched.redirected && !compiled.rules.follows?.(url)) {
    return { state: 'skipped', cause: `It redirects to ${url}, which is not to be followed` }
  }
  const { charset, tables, rules } = compiled
  if (fetched.group === undefined && rules.extracts?.(url) === false && !isPage(contentType, body))
    return { state: 'skipped', cause: 'It is a file, and not among the pages to `match`' }
  const content = await openResponse({ body, contentType, charset }, { tables, csvRows })
  nextStep()
  const page: Page = Object.assign(content, { url, params, crawledAt, requestKey, otherParts })
  page.encoding = fetched.siteEncoding ?? page.encoding
  const identified: IdentifiedRow[] = []
  const result = extractResult(compiled, page, fetched.group, identified)
  if (followsLinkHeader(page.kind, fetched.contentType)) result.isData = true
  if (result.isData && fetched.nextLink && !result.next)
    Object.assign(result, { next: fetched.nextLink, deadPager: undefined })
  if (fetched.pageParameters) result.pageParameters = fetched.pageParameters
  const redactor = compiled.redactorFor(fetched.credentials)
  if (redactor.mayChange(compiled.ids.joinIdentities(identified)))
    compiled.ids.reassignPageIds(result, identified, { requestKey, params }, redactor.forPage(result))
  const before =
    fetched.before === undefined
      ? undefined
      : withoutExpired(compiled.groups, compiled.isPast, JSON.parse(fetched.before))
  const { groups } = compiled
  // Claims cost a second parse, which a list that is not paged can do without.
  const readClaims =
    compiled.hasNext || result.next || before?.next || before?.claims ? compiled.readClaims : undefined
  inspectPage({ groups, page, body, detailGroup: fetched.group, before, readClaims }, result)
  const json = JSON.stringify(result)
  const reading = redactor.mayChange(json) ? JSON.stringify(redactor.redactPage(result)) : json
  const { keep, group } = fetched
  if (!keep || (keep === 'flawed' && !looksFlawed(result, before, compiled.steadyFields, group)))
    return { reading }
  const options = { redactor: redactor.forPage(result), content, reading }
  return { reading, copy: copyPage({ ...fetched, charset }, options) }
}

function describeFailedPage(compiled: CompiledConfig, page: ExtractorInput, error: unknown): ExtractorOutput {
  const options = { redactor: compiled.redactorFor(page.credentials) }
  const [, copy] = attempt(() => page.keep && copyPage({ ...page, charset: compiled.charset }, options))
  return { state: 'failed', cause: errorMessage(error), copy: copy ?? undefined }
}

const tasks = {
  start: (): void => {},
  async extract(
    { config, pages }: { config: string; pages: ExtractorInput[] },
    nextStep: () => void,
  ): Promise<ExtractorOutput[]> {
    const compiled = await compiledConfigs.memo(config)
    const outputs: ExtractorOutput[] = []
    for (const page of pages) {
      nextStep()
      // The step's number tells which page timed out, so a page that ends early takes its second step too.
      const secondStep = once(nextStep)
      try {
        outputs.push(await extractPage(compiled, page, secondStep))
      } catch (error) {
        outputs.push(describeFailedPage(compiled, page, error))
      }
      secondStep()
    }
    return outputs
  },
}

export type ExtractorTasks = typeof tasks
export default serveTasks(tasks)
