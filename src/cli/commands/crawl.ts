import { openApp } from '../../app.ts'
import type { Crawl } from '../../crawl/shapes.ts'
import { loadModels } from '../../discover/models.ts'
import { GleaneryError } from '../../errors.ts'
import { loadTemplate } from '../../service/load-template.ts'
import type { Services } from '../../service/services.ts'
import { readSettings } from '../../settings.ts'
import type { Template } from '../../template/format/template.ts'
import { readTemplateFile, withFileName } from '../files.ts'
import type { ParamOptions } from '../params.ts'
import { followCrawl } from '../progress.ts'
import { stopRequested } from '../shutdown.ts'

const SHOWN_FAILURES = 10

/** The interrupted crawl that this command would repeat. Any other of the template gives way to it. */
async function findInterruptedCrawl(
  { crawls, templates }: Services,
  template: Template,
  params: ParamOptions | undefined,
): Promise<Crawl | undefined> {
  const [crawl] = (await crawls.list({ template: template.name, status: 'running' })).crawls
  if (!crawl) return undefined
  const ran = (await templates.versions(template.name)).find(({ version }) => version === crawl.version)
  if (JSON.stringify([ran?.template, crawl.params]) === JSON.stringify([template, params ?? null]))
    return crawl
  console.error(`Cancelling crawl ${crawl.id}, which was begun with another template or other parameters`)
  await crawls.cancel(crawl.id).catch((error: unknown) => {
    // It may have ended by now.
    if (!(error instanceof GleaneryError && error.code === 'crawl_conflict')) throw error
  })
  return undefined
}

export async function run(file: string, { param: params }: { param?: ParamOptions }): Promise<void> {
  const settings = readSettings()
  const models = await loadModels(settings.plugins)
  const template = await withFileName(file, () => loadTemplate(readTemplateFile(file), models))
  const stop = new AbortController()
  void stopRequested().then(() => stop.abort())
  // The server's own Meilisearch catches up when the server next starts.
  const quiet = {
    meiliUrl: settings.meiliUrl ?? 'off',
    logLevel: process.env.GLEANERY_LOG_LEVEL ? settings.logLevel : 'error',
  }
  const { services, close } = await openApp({ ...settings, ...quiet }, { onlyTemplate: template.name })
  try {
    const resumed = await findInterruptedCrawl(services, template, params)
    await withFileName(file, () => services.templates.put({ value: template }))
    const crawl = await followCrawl(
      services.crawls,
      resumed ?? (await services.crawls.start({ template: template.name, params })),
      stop.signal,
    )

    const { pages } = await services.crawls.pages(crawl.id, { status: 'failed', limit: SHOWN_FAILURES })
    for (const { url, cause } of pages) console.error(`failed: ${url}: ${cause}`)
    if (crawl.endedAt === null) console.error('Interrupted. The same command goes on from here.')
    console.log(JSON.stringify(crawl, null, 2))
    if (crawl.status !== 'done') process.exitCode = crawl.status === 'partial' ? 2 : 1
  } finally {
    await close()
  }
}
