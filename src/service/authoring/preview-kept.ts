import { GleaneryError } from '../../errors.ts'
import { UNKNOWN_OWNER } from '../../extract/identity.ts'
import type { DetailExtraction, Extraction, Page } from '../../extract/types.ts'
import { toRecordKey } from '../../fetch/request-key.ts'
import type { Template } from '../../template/format/template.ts'
import { readsTables } from '../../template/reads-tables.ts'
import type { KeptPageService } from '../services.ts'
import type { KeptPageQuery, Preview, PreviewRequest } from '../shapes.ts'
import type { RunTask } from './authoring-thread.ts'
import type { OpenResponse } from './pages.ts'
import { buildPreview } from './preview.ts'

export interface KeptPreviewDeps {
  run: RunTask
  openResponse: OpenResponse
  loadKeptPage: KeptPageService['load']
  completeFromDetails(
    template: Template,
    from: Page,
    extraction: Extraction,
    get: (input: { url?: string }) => Promise<Page>,
  ): Promise<void>
}

/** A detail page alone gives a record that has only that page's values, and its children. */
async function readDetailPage(
  run: RunTask,
  template: Template,
  page: Page,
  group: number,
): Promise<Extraction> {
  if (!template.extract[group]?.detail)
    throw new GleaneryError('bad_request', `It is a detail page, but extract[${group}] has no \`detail\``)
  const [{ values, records, ...rest }] = (await run('readDetails', {
    template,
    pages: [{ page, group }],
  })) as [DetailExtraction]
  return { ...rest, records: [{ id: UNKNOWN_OWNER, group, values }, ...records], links: [] }
}

/** Reads a kept page, and the kept detail pages of its records, with no request. */
export async function previewKeptPage(
  { run, openResponse, loadKeptPage, completeFromDetails }: KeptPreviewDeps,
  template: Template,
  { kept = {}, params, url, html, text, base64 }: PreviewRequest,
): Promise<Preview> {
  if ((url ?? html ?? text ?? base64) !== undefined)
    throw new GleaneryError('bad_request', 'Give `kept`, or else `url`, `html`, `text` or `base64`')

  async function open(query: KeptPageQuery): Promise<{ page: Page; crawl: string; group?: number }> {
    const { page, task, body } = await loadKeptPage(query)
    const response = { body, contentType: page.content_type ?? undefined }
    const { kind, text, encoding, source } = await openResponse(response, {
      tables: readsTables(template.extract),
    })
    return {
      crawl: String(page.crawl),
      group: task.group,
      page: {
        ...{
          kind,
          text,
          source,
          url: page.url,
          requestKey: toRecordKey(page.key, task.request),
          crawledAt: page.crawled_at,
        },
        encoding: page.site_encoding ?? encoding,
        params: { ...task.request.params, ...params },
      },
    }
  }

  const { page, crawl, group } = await open(kept)
  if (group !== undefined) return buildPreview(template, await readDetailPage(run, template, page, group))
  const extraction = await run('read', { template, page })
  await completeFromDetails(template, page, extraction, async ({ url }) => (await open({ crawl, url })).page)
  return buildPreview(template, extraction)
}
