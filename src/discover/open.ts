import { omit } from 'es-toolkit'
import { setParameter } from '../fetch/set-parameter.ts'
import type { PageRequest } from '../fetch/types.ts'
import type { Scalar } from '../template/format/common.ts'
import type { Template } from '../template/format/template.ts'
import { getPagingParam, listBeforeNames } from '../template/late-params.ts'
import { isObject } from '../template/path.ts'
import type { Discovery, DiscoveryModel } from './types.ts'

const OFFSET_NAME = /(?:offset|skip)\]?$/i

/** The counter's value on a page that the counter has not led to. */
export function readCounter({ url }: PageRequest, name: string, fallback = 1): number {
  const written = URL.parse(url)?.searchParams.get(name) ?? ''
  return /^-?\d{1,15}$/.test(written) ? Number(written) : fallback
}

/** Gives a seed the values of `fetch.before`, as placeholders that are filled on sending. */
function compileBeforeValues(template: Template): (seed: PageRequest) => PageRequest {
  const { fetch, discover } = template
  const settings = JSON.stringify([fetch, discover])
  // Like any parameter, one that has no place of its own goes with the others.
  const unplaced = listBeforeNames(template).filter((name) => !settings.includes(`{${name}}`))
  return (seed) => {
    // A value that is the whole URL is not known yet, so the seed stands at the origin that will give it.
    const [start, name = ''] = /^\{(\w+)\}/.exec(seed.url) ?? []
    const step = fetch?.before?.find(({ fields = {} }) => Object.hasOwn(fields, name))
    const url = start && step ? new URL(`/${seed.url}`, step.url).href : seed.url
    return unplaced.reduce((request, name) => setParameter(request, name, `{${name}}`), { ...seed, url })
  }
}

/** Opens a model, and completes its seeds with the parameters that no model knows: see `late-params.ts`. */
export function openDiscovery(model: DiscoveryModel, template: Template): Discovery {
  const { discover, fetch } = template
  const { next, params, sitemap, start } = discover
  const name = getPagingParam(template)
  if (name === undefined && !fetch?.before) return model.open(discover)

  // In `params`, the paging parameter gives the first page's value.
  const given = name !== undefined && isObject(params) ? (params[name] as Scalar | undefined) : undefined
  const discovery = model.open(
    given === undefined
      ? discover
      : { ...discover, params: omit(params as Record<string, unknown>, [name as string]) },
  )
  const addBeforeValues = compileBeforeValues(template)
  const startUrls = new Set([start].flat().map((url) => URL.parse(String(url))?.href))
  const counter = typeof next === 'object' && 'counter' in next ? next : undefined

  function complete(seed: PageRequest): PageRequest {
    const request = addBeforeValues(seed)
    const isFromSitemap = sitemap && !startUrls.has(seed.url)
    if (name === undefined || isFromSitemap) return request
    if (!counter) return setParameter(request, name, given, fetch?.charset)
    const first =
      counter.from ?? readCounter(request, name, Number(given ?? (OFFSET_NAME.test(name) ? 0 : 1)))
    return { ...setParameter(request, name, first, fetch?.charset), counter: first }
  }

  return Object.assign(Object.create(discovery) as Discovery, {
    async *seeds(context) {
      const harvestOf: typeof context.harvestOf = (requests) => context.harvestOf(requests.map(complete))
      for await (const batch of discovery.seeds({ ...context, harvestOf })) yield batch.map(complete)
    },
  } satisfies Pick<Discovery, 'seeds'>)
}
