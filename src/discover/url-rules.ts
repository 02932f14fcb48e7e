import type { LinksOptions } from '../template/format/discover.ts'
import type { DiscoverOptions } from '../template/format/template.ts'
import { compileLinkRules } from './links/scope.ts'
import type { UrlRules } from './types.ts'

/** For the threads that read pages, which start faster without the models' schemas and libraries. */
export async function loadUrlRules(options: DiscoverOptions, plugins: string[]): Promise<UrlRules> {
  if (options.type === 'links') return compileLinkRules(options as LinksOptions)
  const { loadModels } = await import('./models.ts')
  return (await loadModels(plugins)).get(options.type)?.open(options) ?? {}
}
