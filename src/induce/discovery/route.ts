// The route that the given pages alone show, and how a guess about paging changes a route.
import { omit, uniq } from 'es-toolkit'
import type { OpenPage } from '../../extract/open-page.ts'
import type { DiscoverOptions } from '../../template/format/template.ts'
import { parsePageUrl } from '../schema/template.ts'
import { findHtmlPaging } from './html-paging.ts'
import { findJsonPaging, type SentValues } from './json-paging.ts'
import { findSearchForm } from './search-form.ts'
import { listSearchPlans } from './search-plan.ts'
import type { PagerGuess, PagingClues, Route } from './types.ts'
import { escapeBraces } from './url-numbers.ts'

/** A last page has no next-page link, so a few are searched. */
const MAX_PAGES_FOR_PAGER = 3

export function findPaging(
  open: OpenPage,
  rowCount: number,
  sent?: SentValues,
  second?: SentValues,
): PagingClues {
  if (open.page.kind === 'json')
    return findJsonPaging(
      open,
      rowCount,
      sent ?? Object.fromEntries(parsePageUrl(open.page).searchParams),
      second,
    )
  return open.isMarkup && !open.isFile ? findHtmlPaging(open, rowCount) : { earlierPages: [], pagers: [] }
}

export function startAt(urls: string[]): DiscoverOptions {
  return { type: 'links', start: uniq(urls.map(escapeBraces)), maxDepth: 0 }
}

/** Undefined if the model cannot page in that way. */
export function addPager(
  discover: DiscoverOptions,
  { next, start, follow }: PagerGuess,
): DiscoverOptions | undefined {
  const starts = discover.type === 'links' ? [discover.start].flat() : []
  if (follow)
    return starts.length > 0
      ? { ...omit(discover, ['maxDepth']), type: 'links', follow: [follow] }
      : undefined
  if (start && starts.length !== 1) return undefined
  return { ...discover, ...(start && { start: [start] }), ...(next && { next }) }
}

/** For a list whose other pages have not been seen. Only what its pages show is believed. */
export function guessRoute(pages: OpenPage[], rowCounts: number[]): Route {
  const clues = pages.map((open, at) => {
    const rowCount = rowCounts[at] || 1
    return at < MAX_PAGES_FOR_PAGER
      ? open.memo(`paging ${rowCount}`, () => findPaging(open, rowCount))
      : undefined
  })
  const first = pages[0] as OpenPage
  const form = first.memo(findSearchForm, () => findSearchForm(first))
  const urls = pages.map(({ page }) => parsePageUrl(page).href)
  const route = (form?.shown && listSearchPlans(form).find(({ isBroad }) => !isBroad)?.route) || {
    discover: startAt(urls),
  }
  const guesses = clues.flatMap((each) => each?.pagers ?? []).filter(({ isBlind }) => !isBlind)
  const discover = guesses.map((guess) => addPager(route.discover, guess)).find(Boolean) ?? route.discover
  // A counter starts at the first page by itself. A link leads only onwards.
  const earlier = discover.type === 'links' && typeof discover.next === 'string' && clues[0]?.earlierPages[0]
  return { ...route, discover: earlier ? { ...discover, ...startAt([earlier, ...urls]) } : discover }
}
