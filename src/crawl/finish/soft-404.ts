// Whether pages that answered well are really one page: a category, the home page, or a "not found" notice. Pure.
import type { Evidence } from '../evidence.ts'
import { leadsUpwards, listUrlTokens, namesSameThing } from '../url-tokens.ts'

/** `soft404`: what was asked for is not there. `alike`: it may not be, and an admin has to tell. */
export type Likeness = 'soft404' | 'alike' | undefined

export interface Member extends Evidence {
  /** The URL that was asked for. */
  url: string
}

/** What the crawl's other pages of the same kind are like. */
export interface Site {
  /** The discovery model, or `detail` for detail pages. */
  kind: string
  /** Pages of this kind in the crawl. */
  pages: number
  /** Those whose text no other page has. */
  distinctPages: number
  layouts: Set<string>
  /** The words and numbers in the URLs of a sample of those. */
  urlTokens: Set<string>
}

const MANY = 3
/** The sizes or colours of one product may have equal values, so it takes more of such pages to raise a doubt. */
const MANY_WITH_EQUAL_VALUES = 5
/** No site has this many things of one name, while a counter that runs on into "not found" pages has no end. */
const ENDLESS = 100
const MIN_DISTINCT_SHARE = 0.7

const areEqual = (values: unknown[]): boolean => new Set(values).size === 1

/** Whether the URLs share an id or a slug that other pages lack, as several ways to one page do. */
function areAliases(members: Member[], { urlTokens }: Site): boolean {
  const [first = [], ...others] = members.map(({ url }) => listUrlTokens(url))
  const isShared = (token: string): boolean => others.every((tokens) => tokens.includes(token))
  const ownNumbers = members.map(({ url }) =>
    listUrlTokens(url).filter((token) => /\d/.test(token) && !isShared(token)),
  )
  const shared = first.filter((token) => isShared(token) && !urlTokens.has(token))
  // Products of one category share its name too, but each has a number of its own.
  return (
    urlTokens.size > 0 &&
    shared.some((token) => /\d/.test(token) || ownNumbers.some(({ length }) => length === 0))
  )
}

function countFormerTexts(members: Member[]): number {
  return new Set(members.flatMap(({ signature }) => signature?.former?.text ?? [])).size
}

/** For pages whose records have the same text. */
export function judgeSameText(members: Member[], site: Site): Likeness {
  const signatures = members.flatMap(({ signature }) => signature ?? [])
  const count = members.length
  const others = site.pages - count
  const textIdentifies = others > 0 && site.distinctPages >= others * MIN_DISTINCT_SHARE
  const equalValues = areEqual(signatures.map(({ values }) => values))
  const equalBodies = areEqual(members.map(({ body }) => body))
  const otherLayout = site.layouts.size > 0 && signatures.every(({ layout }) => !site.layouts.has(layout))
  const formerTexts = countFormerTexts(members)

  if (signatures.some(({ saysNotFound }) => saysNotFound)) return 'soft404'
  if ((textIdentifies || others === 0) && formerTexts >= (equalValues ? 2 : MANY)) return 'soft404'
  if (otherLayout && signatures.some(({ former, layout }) => former && former.layout !== layout))
    return 'soft404'
  // Searches have the same results all the time.
  if (count < MANY || site.kind === 'form') return undefined
  if (others === 0)
    return site.kind === 'sequence' && equalBodies && count >= MANY_WITH_EQUAL_VALUES ? 'alike' : undefined
  if (!textIdentifies || areAliases(members, site)) return undefined
  if (otherLayout && equalValues && site.kind === 'sequence') return 'soft404'
  if (members.every(({ isFamiliar }) => isFamiliar)) return undefined
  const manyEqual = equalValues && count >= MANY_WITH_EQUAL_VALUES && site.kind !== 'detail'
  return equalBodies || otherLayout || manyEqual || count >= ENDLESS ? 'alike' : undefined
}

/** For pages that redirect to one URL. `isRead` tells whether the crawl also asked for that URL itself. */
export function judgeSameTarget(
  members: Member[],
  site: Site,
  target: { url: string; isRead: boolean; usesParams: boolean },
): Likeness {
  const hasRecordOfItsOwn = members.some(({ signature }) => signature)
  if (site.kind === 'form') {
    // A site may keep each search in its session, and show all results at one URL.
    const isOnePage = members.length >= MANY && areEqual(members.map(({ body }) => body))
    return isOnePage && members.length < site.pages ? 'soft404' : undefined
  }
  // Then they only give that page's records again.
  if (target.isRead && site.kind !== 'detail' && !target.usesParams) return undefined
  if (target.isRead && site.kind !== 'detail') return 'soft404'
  if (
    members.every(({ signature }) => signature?.former?.wasAtAnotherUrl) &&
    members.some(({ url }) => !namesSameThing(url, target.url))
  )
    return 'soft404'
  if (hasRecordOfItsOwn && site.kind !== 'links' && members.every(({ url }) => leadsUpwards(url, target.url)))
    return 'soft404'
  return members.length >= MANY && (site.kind === 'sequence' || !areAliases(members, site))
    ? 'soft404'
    : undefined
}
