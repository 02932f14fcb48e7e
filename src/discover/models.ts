import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { errorMessage, GleaneryError } from '../errors.ts'
import { formModel } from './form/model.ts'
import { linksModel } from './links/model.ts'
import { sequenceModel } from './sequence/model.ts'
import type { DiscoveryModel } from './types.ts'

// A model is only ever given options that have passed its schema.
const models = [linksModel, sequenceModel, formModel] as unknown as DiscoveryModel[]

export const builtInModels: ReadonlyMap<string, DiscoveryModel> = new Map(
  models.map((model) => [model.type, model]),
)

/** The built-in models and those of plug-ins, which are files or packages, by their type. */
export async function loadModels(plugins: string[]): Promise<Map<string, DiscoveryModel>> {
  const loaded = new Map(builtInModels)
  for (const plugin of plugins) {
    try {
      for (const model of await importModels(plugin)) {
        if (loaded.has(model.type)) throw new Error(`a model of type "${model.type}" exists already`)
        loaded.set(model.type, model)
      }
    } catch (error) {
      throw new GleaneryError('setting_invalid', `GLEANERY_PLUGINS: ${plugin}: ${errorMessage(error)}`)
    }
  }
  return loaded
}

function resolvePlugin(plugin: string): string {
  try {
    return pathToFileURL(existsSync(plugin) ? plugin : createRequire(resolve('index.js')).resolve(plugin))
      .href
  } catch (error) {
    // A package that only `import` may load cannot be looked up from the working folder, but only from here.
    if ((error as NodeJS.ErrnoException).code === 'ERR_PACKAGE_PATH_NOT_EXPORTED') return plugin
    throw error
  }
}

async function importModels(plugin: string): Promise<DiscoveryModel[]> {
  const { discoveryModels } = (await import(resolvePlugin(plugin))) as { discoveryModels?: unknown }
  if (Array.isArray(discoveryModels) && discoveryModels.every(isModel)) return discoveryModels
  throw new Error('it must export `discoveryModels`, an array of objects with `type`, `schema` and `open`')
}

function isModel(model: Partial<DiscoveryModel> | null): model is DiscoveryModel {
  return (
    typeof model?.type === 'string' && typeof model.schema === 'object' && typeof model.open === 'function'
  )
}
