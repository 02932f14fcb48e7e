import type { LinksOptions } from '../template/format/discover.ts'
import type { DiscoverOptions } from '../template/format/template.ts'
import { linkRulesOf } from './links/scope.ts'
import type { AddressRules } from './types.ts'

/** For the threads that read pages, which start faster without the models' schemas and libraries. */
export async function addressRulesOf(options: DiscoverOptions, plugins: string[]): Promise<AddressRules> {
  if (options.type === 'links') return linkRulesOf(options as LinksOptions)
  const { loadModels } = await import('./models.ts')
  return (await loadModels(plugins)).get(options.type)?.open(options) ?? {}
}
