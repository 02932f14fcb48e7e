import { readFileSync } from 'node:fs'
import { extname } from 'node:path'
import type { DiscoveryModels } from '../crawl/plan.ts'
import { loadModels } from '../discover/models.ts'
import { decodePage } from '../document/decode.ts'
import { createFetcher } from '../fetch/fetcher.ts'
import { createAuthoring } from '../service/authoring/authoring.ts'
import type { AuthoringService } from '../service/services.ts'
import type { PageInput } from '../service/shapes.ts'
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
    findTemplate: () => Promise.reject(new Error('There is no store')),
  })
  try {
    await work(authoring, models)
  } finally {
    await Promise.all([authoring.close(), fetcher.close()])
  }
}

/** The types that a file's content need not show. */
const CONTENT_TYPES: Record<string, string> = {
  '.txt': 'text/plain',
  '.xhtml': 'application/xhtml+xml',
  '.jsonl': 'application/jsonl',
  '.ndjson': 'application/jsonl',
}

/** A page named on the command line: a URL to fetch, or a file that came from `url`. */
export function readPageArgument(page: string, url?: string, charset?: string): PageInput {
  if (/^https?:\/\//i.test(page)) return { url: page }
  const { text, kind } = decodePage(readFileSync(page), CONTENT_TYPES[extname(page).toLowerCase()], charset)
  return { ...(url && { url }), ...(kind === 'text' && !/\.html?$/i.test(page) ? { text } : { html: text }) }
}
