// Whether a chain that has ended has read its whole list, judged by what its pages say. Pure.
import { intersection, minBy } from 'es-toolkit'
import type { ListTally } from '../../store/crawl/frontier.ts'
import type { NextCounter } from '../../template/format/next.ts'
import type { ListClaims } from '../inspect/list-claims.ts'

export const EMPTY_TALLY: ListTally = { pages: 0, items: 0, largest: 0, last: 0 }

export function addToTally(
  tally: ListTally,
  items: number,
  ids: string[],
  claims: ListClaims = {},
): ListTally {
  if (items === 0) return { ...tally, hasMore: claims.hasMore ?? tally.hasMore }
  // A list may grow while it is read, so the smallest total counts.
  const totals = [tally.total, claims.total].filter((total) => total !== undefined)
  return {
    pages: tally.pages + 1,
    items: tally.items + items,
    largest: Math.max(tally.largest, items),
    last: items,
    total: totals.length > 0 ? Math.min(...totals) : undefined,
    hasMore: claims.hasMore,
    ...(totals.length > 0 && {
      lastIds: ids,
      repeats: (tally.repeats ?? 0) + intersection(ids, tally.lastIds ?? []).length,
    }),
  }
}

/** A page's text may have several numbers that could be its list's length. The nearest one that is not reached counts. */
export function withStatedTotal(tally: ListTally, totals: number[] = []): ListTally {
  const total = minBy(
    totals.filter((each) => each >= tally.items),
    Number,
  )
  return { ...tally, total: tally.total ?? total }
}

/** Whether the site says that items remain. Undefined if it does not say. */
export function saysMore({ hasMore, total, items }: ListTally): boolean | undefined {
  return hasMore ?? (total === undefined ? undefined : total > items)
}

/** With one page, only a round number suggests that it is full. */
export function endsWithFullPage({ pages, last, largest }: ListTally): boolean {
  return pages > 1 ? last === largest : last >= 10 && [5, 12, 16].some((factor) => last % factor === 0)
}

/** Whether the pages so far are known to be the whole list. */
export function isListComplete(tally: ListTally): boolean {
  return !(saysMore(tally) ?? tally.last === tally.largest)
}

/** Totals are often estimates, so a shortfall counts only if the pages show how it came about. */
export function describeShortfall(tally: ListTally, counter: NextCounter | undefined): string | undefined {
  const { items, total = 0, largest, pages, hasMore, repeats = 0 } = tally
  const advice = counter ? `Check that the site takes \`${counter.counter}\`` : 'Check `next`'
  if (hasMore && items > 0 && (tally.total === undefined || total > items))
    return `The site says that more follows. ${advice}`
  if (total === items && repeats > 0)
    return `The site has ${total} items, but its pages repeat some in the place of others. Ask it for a fixed order`
  if (total <= items) return undefined
  const shortfall = `The site says that the list has ${total} items, but its pages had ${items}`
  if (counter && pages > 1 && (counter.step ?? 1) > largest)
    return `${shortfall}. A page has ${largest}, so set \`step\` to that`
  if (counter && pages > 1 && total - items === largest)
    return `${shortfall}. One page is missing. If the site counts from 0, set \`from: 0\``
  if (hasMore === false || !endsWithFullPage(tally)) return undefined
  return `${shortfall}. ${pages > 1 ? 'If it limits how far a list goes, use narrower searches' : advice}`
}
