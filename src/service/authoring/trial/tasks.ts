// The parts of a trial that read pages, and so run in the authoring thread.
import { uniq } from 'es-toolkit'
import { compileListClaims } from '../../../crawl/inspect/list-claims.ts'
import { compileLinkRules } from '../../../discover/links/scope.ts'
import type { UrlRules } from '../../../discover/types.ts'
import { compileTemplate } from '../../../extract/compile.ts'
import { extractLinks } from '../../../extract/links/collect.ts'
import { OpenPage } from '../../../extract/open-page.ts'
import type { Page } from '../../../extract/types.ts'
import { listSentValues, type SentRequest } from '../../../induce/discovery/api.ts'
import { listPagingActions } from '../../../induce/discovery/paging-actions.ts'
import { findPaging } from '../../../induce/discovery/route.ts'
import { mayBeDrawnByScript } from '../../../induce/discovery/scripts.ts'
import { findSearchForm } from '../../../induce/discovery/search-form.ts'
import type { PagingClues } from '../../../induce/discovery/types.ts'
import { addDetail, findDetailLinks } from '../../../induce/trial/detail.ts'
import { findMissingValues, learnDetail } from '../../../induce/trial/learn-detail.ts'
import { readRows } from '../../../induce/trial/rows.ts'
import type { LinksOptions } from '../../../template/format/discover.ts'
import type { Template } from '../../../template/format/template.ts'

export interface ListPage {
  page: Page
  rowCount: number
}

export const trialTasks = {
  readRows,
  findDetailLinks,
  addDetail,
  findMissingValues,
  learnDetail,

  /** What a crawl would take from a page: its records, unless it is read only for its links, and the links in scope. */
  tryPage({ template, page, follows }: { template: Template; page: Page; follows: boolean }) {
    const { discover } = template
    const rules: UrlRules = discover.type === 'links' ? compileLinkRules(discover as LinksOptions) : {}
    const isMatch = (url: string): boolean => rules.extracts?.(url) ?? true
    const options = { records: isMatch(page.url), links: follows && rules.follows !== undefined }
    const extraction = compileTemplate(template).read(page, options)
    const links = extraction.links.flatMap((url) =>
      rules.follows?.(url) ? { url, isMatch: isMatch(url) } : [],
    )
    return { extraction: options.records ? extraction : undefined, links }
  },

  inspect(page: Page) {
    const open = new OpenPage(page)
    return { form: findSearchForm(open), mayBeDrawn: mayBeDrawnByScript(open) }
  },

  findPaging({
    template,
    page,
    rowCount,
    requests = [],
  }: ListPage & { template: Template; requests?: SentRequest[] | undefined }): PagingClues {
    const open = new OpenPage(page)
    const [sent, second] = requests.map(listSentValues)
    const clues = findPaging(open, rowCount, sent, second)
    const { total = clues.total, hasMore = clues.hasLaterPages } = compileListClaims(template)(open) ?? {}
    return { ...clues, total, hasLaterPages: hasMore }
  },

  listPagingActions: ({ page, rowCount }: ListPage) => listPagingActions(new OpenPage(page), rowCount),

  /** The links to other pages of the first page's site that match a regex. */
  findLinks({ pages, pattern }: { pages: Page[]; pattern: string }): string[] {
    const [regex, { origin }] = [new RegExp(pattern), new URL((pages[0] as Page).url)]
    const links = uniq(pages.flatMap((page) => extractLinks(new OpenPage(page))))
    return links.filter(
      (link) => link.startsWith(`${origin}/`) && regex.test(link) && !pages.some(({ url }) => url === link),
    )
  },
}
