import { pick } from 'es-toolkit'
import type { DiscoveryModel } from '../../discover/types.ts'
import { readUrlParams } from '../../discover/url-params.ts'
import { decodePage } from '../../document/decode.ts'
import { needsConversion } from '../../document/open.ts'
import { isConvertedFile } from '../../document/sheet/to-html.ts'
import { errorMessage, GleaneryError } from '../../errors.ts'
import type { Extraction, Page } from '../../extract/types.ts'
import type { Fetcher } from '../../fetch/fetcher.ts'
import type { PageRequest, Session } from '../../fetch/types.ts'
import { needsModels } from '../../induce/examples/method.ts'
import type { Params } from '../../template/format/common.ts'
import type { FetchOptions } from '../../template/format/fetch.ts'
import type { Template, TemplateReference } from '../../template/format/template.ts'
import { readsTables } from '../../template/reads-tables.ts'
import { siblingModule } from '../../threads/entry.ts'
import { TaskPool, TaskStopped } from '../../threads/task-pool.ts'
import { loadTemplate } from '../load-template.ts'
import type { AuthoringService, KeptPageService } from '../services.ts'
import type { PageInput, PreviewRequest } from '../shapes.ts'
import type { AuthoringTasks } from './authoring-thread.ts'
import { addDetailValues } from './details.ts'
import { fetchPageSource, type LoadOptions, loadPage, type OpenResponse } from './pages.ts'
import { buildPreview, withoutUnknownParams } from './preview.ts'
import { previewKeptPage } from './preview-kept.ts'
import { describeNextRequest, isPostTarget, listSeeds, toPagedRequest } from './preview-request.ts'
import { describeSite, withFetch } from './site-options.ts'
import { Budget, TrialSite } from './trial/site.ts'
import { learnWithTrial, suggestWithTrial, wantsTrial } from './trial/trial.ts'
import { tryTemplate } from './trial/try-template.ts'

const DEFAULT_TIMEOUT_MS = 60_000
const TIMEOUTS_MS: Partial<Record<keyof AuthoringTasks, number>> = {
  read: 10_000,
  readDetails: 10_000,
  learn: 600_000,
  extend: 600_000,
  tryPage: 10_000,
}
const MAX_PREVIEWED_DETAILS = 20

type PageLoader = (input: PageInput, path: string, options?: LoadOptions) => ReturnType<typeof loadPage>

export interface AuthoringOptions {
  fetcher: Fetcher
  models: ReadonlyMap<string, DiscoveryModel>
  findTemplate(name: string): Promise<Template>
  /** Absent where there is no store. */
  loadKeptPage?: KeptPageService['load']
}

export function createAuthoring({
  fetcher,
  models,
  findTemplate: templateNamed,
  loadKeptPage,
}: AuthoringOptions): AuthoringService & { close(): Promise<void> } {
  let pool: TaskPool<AuthoringTasks> | undefined

  async function run<Name extends keyof AuthoringTasks>(
    name: Name,
    input: Parameters<AuthoringTasks[Name]>[0],
    timeoutMs: number = TIMEOUTS_MS[name] ?? DEFAULT_TIMEOUT_MS,
  ): Promise<Awaited<ReturnType<AuthoringTasks[Name]>>> {
    pool ??= new TaskPool(siblingModule(import.meta.url, 'authoring-thread'), { min: 1, max: 3 })
    try {
      return await pool.run(name, input, timeoutMs)
    } catch (error) {
      if (!(error instanceof TaskStopped)) throw error
      throw new GleaneryError(
        'page_failed',
        `The work ${error.message}: a page is too large, or a regex runs away on it`,
      )
    }
  }

  const openResponse: OpenResponse = async (response, options) =>
    needsConversion(response, options)
      ? run('open', { response, options })
      : decodePage(response.body, response.contentType, response.charset)

  /** The session is opened, and a login made, only if a page has to be fetched. */
  async function withPages<T>(
    template: Partial<Template>,
    work: (get: PageLoader, session: () => Session) => Promise<T>,
  ): Promise<T> {
    const tables = template.extract ? readsTables(template.extract) : 'auto'
    let session: Session | undefined
    const open = (): Session => {
      session ??= fetcher.openSession(template)
      return session
    }
    try {
      return await work(
        (input, path, options) =>
          loadPage(open, openResponse, input, path, { tables, ...options, charset: template.fetch?.charset }),
        open,
      )
    } finally {
      await session?.close()
    }
  }

  async function withTrial<T>(
    session: Session,
    fetch: FetchOptions | undefined,
    work: (site: TrialSite) => Promise<T>,
  ): Promise<T> {
    const deps = { run, open: openResponse, models, openSession: fetcher.openSession }
    const site = new TrialSite(deps, session, new Budget(), fetch)
    return work(site).finally(() => site.close())
  }

  function resolveTemplate(template: TemplateReference): Promise<Template> | Template {
    if (typeof template !== 'string') return loadTemplate({ value: template }, models)
    return /[\s{<]/.test(template) ? loadTemplate({ content: template }, models) : templateNamed(template)
  }

  /** The page that a request gives or names, or else the template's first, with its parameters. */
  async function loadTemplatePage(
    template: Template,
    request: Omit<PreviewRequest, 'template'>,
    get: PageLoader,
    session: () => Session,
  ): Promise<{
    page: Awaited<ReturnType<PageLoader>> & { params: Params }
    first?: PageRequest
    isFetched: boolean
  }> {
    const isFetched = (request.html ?? request.text ?? request.base64) === undefined
    const model = models.get(template.discover.type) as DiscoveryModel
    const [first] =
      isFetched && (request.url === undefined || isPostTarget(template, request.url))
        ? await listSeeds(model, template, session(), { params: request.params })
        : []
    const url = first?.url ?? request.url
    const params = first?.params ?? {
      ...(url && URL.canParse(url) && readUrlParams(template, url)),
      ...request.params,
    }
    return {
      page: { ...(await get({ ...request, url }, '', { params, request: first })), params },
      first,
      isFetched,
    }
  }

  async function completeFromDetails(
    template: Template,
    from: Page,
    extraction: Extraction,
    get: PageLoader,
  ): Promise<void> {
    const { records, problems } = extraction
    const linked = records.filter(({ detailUrl }) => detailUrl !== undefined)
    if (linked.length > MAX_PREVIEWED_DETAILS)
      problems.push({ message: `A preview reads only the first ${MAX_PREVIEWED_DETAILS} detail pages` })
    const fetched = await Promise.all(
      linked.slice(0, MAX_PREVIEWED_DETAILS).map((record) =>
        get({ url: record.detailUrl }, 'detail', { via: 'detail', params: from.params }).then(
          (page) => [{ record, page: { ...page, params: from.params } }],
          (error) => {
            problems.push({ message: errorMessage(error) })
            return []
          },
        ),
      ),
    )
    for (const detail of await addDetailValues(run, template, fetched.flat())) {
      for (const child of detail.records) records.push(child)
      if (detail.rejections) extraction.rejections = (extraction.rejections ?? []).concat(detail.rejections)
      problems.push(...detail.problems)
    }
  }

  return {
    async preview(request) {
      const whole = await resolveTemplate(request.template)
      if (request.kept && loadKeptPage)
        return previewKeptPage({ run, openResponse, loadKeptPage, completeFromDetails }, whole, request)
      return withPages(whole, async (get, session) => {
        const { page, first, isFetched } = await loadTemplatePage(whole, request, get, session)
        const { template, problems } = withoutUnknownParams(whole, page.params)
        const extraction = await run(
          'read',
          { template, page },
          isConvertedFile(page) ? DEFAULT_TIMEOUT_MS : undefined,
        )
        if (typeof (whole.discover.next ?? '') === 'string') extraction.next ??= page.nextLink
        const next = describeNextRequest(
          whole,
          first ?? toPagedRequest(whole, page.url, page.params),
          extraction,
        )
        if (isFetched) await completeFromDetails(template, page, extraction, get)
        return {
          ...buildPreview(template, { ...extraction, problems: [...problems, ...extraction.problems] }),
          ...next,
        }
      })
    },

    suggest: async ({ pages: inputs, trial, fetch }) =>
      withPages(describeSite(inputs, fetch), async (get, session) => {
        const pages = await Promise.all(inputs.map((page, index) => get(page, `pages[${index}]`)))
        const suggestions = await (wantsTrial(trial, inputs, pages)
          ? withTrial(session(), fetch, (site) => suggestWithTrial(site, pages))
          : run('suggest', { pages }))
        return { ...suggestions, candidates: suggestions.candidates.map((each) => withFetch(each, fetch)) }
      }),

    async learn({ examples, pages = [], trial, fetch, template: given, collection, detail, ...options }) {
      if (given === undefined && (collection ?? detail) !== undefined)
        throw new GleaneryError('bad_request', '`collection` and `detail` need a `template`')
      const template = given === undefined ? undefined : await resolveTemplate(given)
      const isOnDetailPage = template?.extract.some((group) =>
        group.detail?.extract?.some((child) => child.collection === collection),
      )
      const via = detail !== undefined || isOnDetailPage ? 'detail' : 'seed'
      return withPages(template ?? describeSite(examples, fetch), async (get, session) => {
        const [labelled, unlabelled] = await Promise.all([
          Promise.all(
            examples.map(async ({ records, spans, ...page }, index) => ({
              records,
              spans,
              page: await get(page, `examples[${index}]`, { via }),
            })),
          ),
          Promise.all(pages.map((page, index) => get(page, `pages[${index}]`, { via }))),
        ])
        const input = { ...options, examples: labelled, pages: unlabelled }
        if (template) return run('extend', { input, extension: { template, collection, detail } })
        const shown = labelled.map(({ page }) => page)
        const answer = await (!needsModels(input) && wantsTrial(trial, examples, shown)
          ? withTrial(session(), fetch, (site) => learnWithTrial(site, input))
          : run('learn', input))
        return withFetch(answer, fetch)
      })
    },

    async fetchPage({ url, template: given, fetch }) {
      const template = given === undefined ? undefined : await resolveTemplate(given)
      return withPages(template ?? describeSite([{ url }], fetch), async (get, session) => {
        if (!template && !fetch) return fetchPageSource(session(), openResponse, url ?? '')
        const page = template
          ? (await loadTemplatePage(template, { url }, get, session)).page
          : await get({ url }, '')
        return pick(page, ['url', 'kind', 'text'])
      })
    },

    async tryTemplate(given) {
      const template = await resolveTemplate(given)
      return withPages(template, (_get, session) =>
        withTrial(session(), template.fetch, (site) => tryTemplate(site, template)),
      )
    },

    close: async () => pool?.close(),
  }
}
