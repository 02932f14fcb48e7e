import type { Issue } from '../../errors.ts'
import type { PageRequest } from '../../fetch/types.ts'
import type { Params } from '../../template/format/common.ts'
import { type Counter, SequenceOptions } from '../../template/format/discover.ts'
import {
  checkCounter,
  combinations,
  counterDomain,
  getOverride,
  inBatches,
  type ParamDomain,
} from '../domain.ts'
import { checkUrlTemplate, UrlTemplate } from '../placeholders.ts'
import type { DiscoveryModel, SeedContext } from '../types.ts'
import { countUntilMisses } from './open-end.ts'

const DEFAULT_MISSES = 10

async function* seeds(options: SequenceOptions, context: SeedContext): AsyncGenerator<PageRequest[]> {
  const urlTemplate = new UrlTemplate(options.url)
  const charset = context.template.fetch?.charset
  const buildRequest = (params: Params): PageRequest => ({
    url: urlTemplate.fillWithQuery(params, charset),
    params,
  })
  const domains = Object.entries(options.params).map(([name, counter]) =>
    counterDomain(name, counter, getOverride(context.narrowed, name)),
  )
  const isOpen = ({ size }: ParamDomain): boolean => size === Number.POSITIVE_INFINITY
  const open = domains.find(isOpen)
  const bounded = combinations(domains.filter((domain) => !isOpen(domain)))
  if (!open) return yield* inBatches(bounded, ({ params }) => buildRequest(params))

  const misses = options.stopAfterMisses ?? DEFAULT_MISSES
  const [name] = open.names as [string]
  for (const { params } of bounded) {
    const counter = {
      ...(options.params[name] as Counter),
      note: `last ${name} with ${JSON.stringify(params)}`,
    }
    yield* countUntilMisses(
      (index) => buildRequest({ ...params, ...open.at(index).params }),
      counter,
      misses,
      context,
    )
  }
}

function check({ url, params }: SequenceOptions, lateParams: string[] = []): Issue[] {
  const counters = Object.entries(params)
  const [, secondOpen] = counters.filter(([, { to }]) => to === undefined)
  return [
    ...checkUrlTemplate(url, [...Object.keys(params), ...lateParams]),
    ...counters.flatMap(([name, counter]) => checkCounter(`discover.params.${name}`, counter)),
    ...(secondOpen
      ? [
          {
            path: `discover.params.${secondOpen[0]}`,
            message: 'needs `to`: only one counter may be open-ended',
          },
        ]
      : []),
  ]
}

/** It states no size: a range past `maxPages` is cut off there rather than refused. */
export const sequenceModel: DiscoveryModel<SequenceOptions> = {
  type: 'sequence',
  schema: SequenceOptions,
  check,
  parameters: ({ params }) => Object.keys(params),
  open: (options) => ({
    seeds: (context) => seeds(options, context),
    expectsGaps: true,
    isRetired: () => true,
  }),
}
