import { readFileSync } from 'node:fs'
import type { DiscoveryModels } from '../crawl/plan.ts'
import { loadModels } from '../discover/models.ts'
import { decodePage } from '../document/decode.ts'
import { findTypeByExtension } from '../document/media-type.ts'
import { needsConversion } from '../document/open.ts'
import { GleaneryError } from '../errors.ts'
import { createFetcher } from '../fetch/fetcher.ts'
import { createAuthoring } from '../service/authoring/authoring.ts'
import type { AuthoringService } from '../service/services.ts'
import type { PageInput, Preview } from '../service/shapes.ts'
import { readSettings } from '../settings.ts'

/** Preview, suggest and learn, with no store and no server. */
export async function withAuthoring(
  work: (authoring: AuthoringService, models: DiscoveryModels) => Promise<void>,
): Promise<void> {
  const { allowHosts, plugins } = readSettings()
  const models = await loadModels(plugins)
  const fetcher = createFetcher({ allowHosts })
  const authoring = createAuthoring({
    fetcher,
    models,
    findTemplate: (name) =>
      Promise.reject(
        new GleaneryError('bad_request', `This command reads no store, so give the whole template "${name}"`),
      ),
  })
  try {
    await work(authoring, models)
  } finally {
    await Promise.all([authoring.close(), fetcher.close()])
  }
}

export function describeProblem({ collection, field, message }: Preview['problems'][number]): string {
  return [[collection, field].filter(Boolean).join('.'), message].filter(Boolean).join(': ')
}

export function isUrlArgument(page: string): boolean {
  return /^https?:\/\//i.test(page)
}

/** A page named on the command line: a URL to fetch, or a file that came from `url`. */
export function readPageArgument(page: string, url?: string, charset?: string): PageInput {
  if (isUrlArgument(page)) return { url: page }
  const [body, contentType] = [readFileSync(page), findTypeByExtension(page)]
  if (needsConversion({ body, contentType, charset }, { tables: false }))
    return { ...(url && { url }), base64: body.toString('base64') }
  const { text, kind } = decodePage(body, contentType, charset)
  return { ...(url && { url }), ...(kind === 'text' && !/\.html?$/i.test(page) ? { text } : { html: text }) }
}
