import { isEqual, pick } from 'es-toolkit'
import { openApp } from '../../app.ts'
import type { CrawlScope } from '../../crawl/scope/scope.ts'
import type { Crawl } from '../../crawl/shapes.ts'
import { loadModels } from '../../discover/models.ts'
import { GleaneryError } from '../../errors.ts'
import { loadTemplate } from '../../service/load-template.ts'
import { readSettings, type Settings } from '../../settings.ts'
import type { Template } from '../../template/format/template.ts'
import { readTemplateFile, withFileName } from '../files.ts'
import { besideServer, type CrawlServices } from '../hand-over.ts'
import type { ParamOptions } from '../params.ts'
import { followCrawl } from '../progress.ts'
import { stopRequested } from '../shutdown.ts'

const SHOWN_FAILURES = 10
const SCOPE_NAMES: (keyof CrawlScope)[] = ['retry', 'urls', 'offline']

interface Order {
  file: string
  template: Template
  params: ParamOptions | undefined
  scope: CrawlScope
}

/** The template's unfinished crawls: the one that this command would repeat, and a running one that is another. */
async function findUnfinished(
  { crawls, templates }: CrawlServices,
  { template, params, scope }: Order,
): Promise<{ same?: Crawl; other?: Crawl }> {
  const [running] = (await crawls.list({ template: template.name, status: 'running' })).crawls
  const { crawls: queued } = await crawls.list({ template: template.name, status: 'queued' })
  const unfinished = running ? [running, ...queued] : queued
  const versions = unfinished.length > 0 ? await templates.versions(template.name) : []
  const same = unfinished.find((crawl) => {
    const ran = versions.find(({ version }) => version === crawl.version)
    return (
      JSON.stringify([ran?.template, crawl.params]) === JSON.stringify([template, params ?? null]) &&
      isEqual(pick(crawl, SCOPE_NAMES), scope)
    )
  })
  return { same, other: running === same ? undefined : running }
}

async function cancelInterrupted({ crawls }: CrawlServices, { id }: Crawl): Promise<void> {
  console.error(`Cancelling crawl ${id}, which was begun with another template or other parameters`)
  await crawls.cancel(id).catch((error: unknown) => {
    // It may have ended by now.
    if (!(error instanceof GleaneryError && error.code === 'crawl_conflict')) throw error
  })
}

/** Registers the template, and follows its crawl until that ends or `stop` is aborted. */
async function runCrawl(
  { crawls, templates }: CrawlServices,
  { file, template, params, scope }: Order,
  resumed: Crawl | undefined,
  stop: AbortSignal,
): Promise<Crawl> {
  await withFileName(file, () => templates.put({ value: template }))
  const started = resumed ?? (await crawls.start({ template: template.name, params, ...scope }))
  await followCrawl(crawls, started, stop)
  const { pages } = await crawls.pages(started.id, { status: 'failed', limit: SHOWN_FAILURES })
  for (const { url, cause } of pages) console.error(`failed: ${url}: ${cause}`)
  return crawls.get(started.id)
}

async function crawlHere(settings: Settings, order: Order, stop: AbortSignal): Promise<Crawl> {
  // The server's own Meilisearch catches up when the server next starts.
  const quiet = {
    meiliUrl: settings.meiliUrl ?? 'off',
    logLevel: process.env.GLEANERY_LOG_LEVEL ? settings.logLevel : 'error',
  }
  const { services, close } = await openApp({ ...settings, ...quiet }, { onlyTemplate: order.template.name })
  try {
    const { same, other } = await findUnfinished(services, order)
    if (other) await cancelInterrupted(services, other)
    return await runCrawl(services, order, same, stop)
  } finally {
    await close()
  }
}

export async function run(
  file: string,
  { param: params, ...scope }: { param?: ParamOptions } & CrawlScope,
): Promise<void> {
  const settings = readSettings()
  const models = await loadModels(settings.plugins)
  const template = await withFileName(file, () => loadTemplate(readTemplateFile(file), models))
  const order = { file, template, params, scope }
  const stop = new AbortController()
  void stopRequested().then(() => stop.abort())

  async function crawlAnywhere(): Promise<Crawl> {
    try {
      return await crawlHere(settings, order, stop.signal)
    } catch (error) {
      if (!(error instanceof GleaneryError && error.code === 'data_folder_in_use')) throw error
    }
    const crawl = await besideServer(settings.dataFolder, models, async (services, left) => {
      console.error(`Handing the crawl to the Gleanery that is using ${settings.dataFolder}`)
      const { same } = await findUnfinished(services, order)
      return runCrawl(services, order, same, AbortSignal.any([stop.signal, left]))
    })
    // Another `gleanery crawl` runs only its own template, and has now given up the folder.
    if (crawl.status === 'queued' && !stop.signal.aborted) return crawlAnywhere()
    if (crawl.endedAt === null)
      console.error(stop.signal.aborted ? 'The server goes on with the crawl.' : 'The server has stopped.')
    return crawl
  }

  const crawl = await crawlAnywhere()
  if (crawl.endedAt === null) console.error('Interrupted. The same command goes on from here.')
  console.log(JSON.stringify(crawl, null, 2))
  if (crawl.status !== 'done') process.exitCode = crawl.status === 'partial' ? 2 : 1
}
