import type { Issue } from '../../errors.ts'
import { compileRegex } from '../../extract/regex.ts'
import { issuesOf, verifyAddress } from '../../fetch/check.ts'
import type { PageRequest } from '../../fetch/types.ts'
import { LinksOptions } from '../../template/format/discover.ts'
import { inBatches } from '../domain.ts'
import { AddressPattern } from '../placeholders.ts'
import type { Discovery, DiscoveryModel, SeedContext } from '../types.ts'
import { compileScope, linkRulesOf, listOf } from './scope.ts'
import { announcedSitemaps, pagesInSitemaps } from './sitemaps.ts'
import { Traps } from './traps.ts'

async function* seeds(options: LinksOptions, context: SeedContext): AsyncGenerator<PageRequest[]> {
  const { sitemap } = options
  const starts = listOf(options.start)
  const charset = context.template.fetch?.charset
  yield* inBatches(starts, (url) => ({ url: new AddressPattern(url).fill({}, charset) }))
  if (!sitemap) return
  const sitemaps = sitemap === true ? await announcedSitemaps(starts, context.session) : listOf(sitemap)
  for await (const pages of pagesInSitemaps(sitemaps, compileScope(options), context)) {
    yield* inBatches(pages, (url) => ({ url }))
  }
}

function open(options: LinksOptions): Discovery {
  const { maxDepth = Number.POSITIVE_INFINITY } = options
  const traps = new Traps()
  const isInScope = compileScope(options)
  return {
    ...linkRulesOf(options),
    isRetired: ({ url }) => !isInScope(url),
    seeds: (context) => seeds(options, context),
    limitOf: (url, depth) =>
      depth > maxDepth ? `maxDepth (${maxDepth}) was reached` : traps.judge(url, depth),
    notePage: (depth, harvest) => traps.notePage(depth, harvest),
  }
}

function check({ start, follow, match, sitemap }: LinksOptions): Issue[] {
  const each = (
    name: string,
    value: string | string[] | undefined,
    verify: (item: string) => unknown,
  ): Issue[] =>
    listOf(value).flatMap((item, index) =>
      issuesOf(`discover.${name}${Array.isArray(value) ? `[${index}]` : ''}`, item, verify),
    )
  return [
    ...each('start', start, verifyAddress),
    ...each('follow', follow, compileRegex),
    ...each('match', match, compileRegex),
    ...each('sitemap', typeof sitemap === 'boolean' ? undefined : sitemap, verifyAddress),
  ]
}

export const linksModel: DiscoveryModel<LinksOptions> = {
  type: 'links',
  schema: LinksOptions,
  check,
  parameters: () => [],
  open,
}
