import type { Issue } from '../../errors.ts'
import { compileExpression } from '../../extract/expression.ts'
import { issuesOf, verifyAddress } from '../../fetch/check.ts'
import type { PageRequest } from '../../fetch/types.ts'
import { LinksOptions } from '../../template/format/discover.ts'
import { inBatches } from '../domain.ts'
import { AddressPattern } from '../placeholders.ts'
import type { Discovery, DiscoveryModel, LinkVerdict } from '../types.ts'
import { compilePatterns, compileScope, listOf } from './scope.ts'
import { announcedSitemaps, pagesInSitemaps } from './sitemaps.ts'
import { Traps } from './traps.ts'

function open({ start, follow, match, maxDepth, sitemap }: LinksOptions): Discovery {
  const starts = listOf(start)
  const isInScope = compileScope(starts, listOf(follow))
  const placeOfMatch = compilePatterns(listOf(match))
  const traps = new Traps()

  return {
    async *seeds(context): AsyncGenerator<PageRequest[]> {
      const charset = context.template.fetch?.charset
      yield* inBatches(starts, (url) => ({ url: new AddressPattern(url).fill({}, charset) }))
      if (!sitemap) return
      const sitemaps = sitemap === true ? await announcedSitemaps(starts, context.session) : listOf(sitemap)
      for await (const pages of pagesInSitemaps(sitemaps, context)) {
        yield* inBatches(pages.filter(isInScope), (url) => ({ url }))
      }
    },

    judgeLink(url, depth): LinkVerdict {
      if (!isInScope(url)) return 'ignore'
      if (maxDepth !== undefined && depth > maxDepth) return { limited: `maxDepth (${maxDepth}) was reached` }
      const trap = traps.judge(url, depth)
      return trap ? { limited: trap } : 'follow'
    },

    notePage: (depth, harvest) => traps.notePage(depth, harvest),
    extracts: (url) => match === undefined || placeOfMatch(url) >= 0,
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
    ...each('follow', follow, compileExpression),
    ...each('match', match, compileExpression),
    ...each('sitemap', typeof sitemap === 'boolean' ? undefined : sitemap, verifyAddress),
  ]
}

export const linksModel: DiscoveryModel<LinksOptions> = { type: 'links', schema: LinksOptions, check, open }
