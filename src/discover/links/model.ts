import { addLinkNotes } from '../../credentials/in-links.ts'
import { addRoute, findPageParameters } from '../../credentials/page-parameters.ts'
import type { Issue } from '../../errors.ts'
import { compileRegex } from '../../extract/regex.ts'
import { collectIssues, verifyUrl } from '../../fetch/check.ts'
import type { PageRequest } from '../../fetch/types.ts'
import { LinksOptions } from '../../template/format/discover.ts'
import { inBatches } from '../domain.ts'
import { UrlTemplate } from '../placeholders.ts'
import type { Discovery, DiscoveryModel, SeedContext } from '../types.ts'
import { compileLinkRules, compileScope, toArray } from './scope.ts'
import { findSitemaps, pagesInSitemaps } from './sitemaps.ts'
import { TrapDetector } from './traps.ts'

/** URLs that are listed side by side, and differ only in a parameter such as `sid`, are different pages. */
function toRequests(urls: string[]): Iterable<PageRequest[]> {
  const names = findPageParameters(urls)
  return inBatches(urls, (url) =>
    names.length > 0 ? addLinkNotes({ url: addRoute(url, names) }, { pageParameters: names }) : { url },
  )
}

async function* seeds(options: LinksOptions, context: SeedContext): AsyncGenerator<PageRequest[]> {
  const { sitemap } = options
  const starts = toArray(options.start)
  const charset = context.template.fetch?.charset
  yield* toRequests(starts.map((url) => new UrlTemplate(url).fill({}, charset)))
  if (!sitemap) return
  const sitemaps = sitemap === true ? await findSitemaps(starts, context.session) : toArray(sitemap)
  for await (const pages of pagesInSitemaps(sitemaps, compileScope(options), context)) {
    yield* toRequests(pages)
  }
}

function open(options: LinksOptions): Discovery {
  const { maxDepth = Number.POSITIVE_INFINITY } = options
  const traps = new TrapDetector()
  const isInScope = compileScope(options)
  return {
    ...compileLinkRules(options),
    isRetired: ({ url }) => !isInScope(url),
    seeds: (context) => seeds(options, context),
    limitOf: (url, depth) =>
      depth > maxDepth ? `maxDepth (${maxDepth}) was reached` : traps.detect(url, depth),
    notePage: (depth, outcome) => traps.recordPage(depth, outcome),
  }
}

function check({ start, follow, match, sitemap }: LinksOptions): Issue[] {
  const each = (
    name: string,
    value: string | string[] | undefined,
    verify: (item: string) => unknown,
  ): Issue[] =>
    toArray(value).flatMap((item, index) =>
      collectIssues(`discover.${name}${Array.isArray(value) ? `[${index}]` : ''}`, item, verify),
    )
  return [
    ...each('start', start, verifyUrl),
    ...each('follow', follow, compileRegex),
    ...each('match', match, compileRegex),
    ...each('sitemap', typeof sitemap === 'boolean' ? undefined : sitemap, verifyUrl),
  ]
}

export const linksModel: DiscoveryModel<LinksOptions> = {
  type: 'links',
  schema: LinksOptions,
  check,
  parameters: () => [],
  open,
}
