// Whether pages that responded normally are really one page: a category, the home page, or a "not found" notice. Pure.
import type { PageEvidence } from '../evidence.ts'
import { isReplaced, type PageSignature } from '../inspect/signature.ts'
import { leadsUpwards, listUrlTokens, namesSameThing } from '../url-tokens.ts'

/** `soft404`: what was requested is not there. `alike`: it may not be, and an admin has to tell. */
export type Soft404Verdict = 'soft404' | 'alike' | undefined

export interface ComparedPage extends PageEvidence {
  /** The URL that was requested. */
  url: string
}

/** What the crawl's other pages of the same kind are like. */
export interface SiteProfile {
  /** The discovery model, or `detail` for detail pages. */
  kind: string
  /** Pages of this kind in the crawl. */
  pages: number
  /** Those whose text no other page has. */
  distinctPages: number
  /** Those in a sample that did not redirect away from the requested id. */
  directPages: number
  /** Those in the sample that are real although they redirect to a URL without the id. */
  strayPages: number
  layouts: Set<string>
  /** The words and numbers in the URLs of a sample of those. */
  urlTokens: Set<string>
}

const MIN_SIMILAR_PAGES = 3
/** The sizes or colours of one product may have equal values, so it takes more of such pages to raise a doubt. */
const MIN_EQUAL_VALUE_PAGES = 5
/** No site has this many things of one name, while a counter that runs on into "not found" pages has no end. */
const MIN_ENDLESS_RUN = 100
const MIN_DISTINCT_SHARE = 0.7

const areEqual = (values: unknown[]): boolean => new Set(values).size === 1

/** Whether the URLs share an id or a slug that other pages lack, as several ways to one page do. */
function areAliases(members: ComparedPage[], { urlTokens }: SiteProfile): boolean {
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

/** What the page was, unless an earlier crawl has already trusted what it is now. */
function findReplaced({ signature, isFamiliar }: ComparedPage): PageSignature['former'] {
  return !isFamiliar && isReplaced(signature) ? signature?.former : undefined
}

/** Of pages with the same text, those that have turned into a copy of another, as when a cache mixes pages up. */
export function findCopies<Page extends ComparedPage>(members: Page[], site: SiteProfile): Page[] {
  const changed = members.filter(({ signature, isFamiliar }) => signature?.former && !isFamiliar)
  if (members[0]?.signature?.isList) return members.length > 1 ? changed : []
  const isCopy =
    site.kind === 'sequence' && changed.length < members.length && areEqual(members.map(({ body }) => body))
  return isCopy && hasIdentifyingText(members, site) ? changed : []
}

function hasUsualLayout({ signature }: ComparedPage, { layouts }: SiteProfile): boolean {
  return signature !== undefined && layouts.has(signature.layout)
}

/** Spares an unchanged page with the usual layout: it is not a soft 404 just because others now copy it. */
export function excludeOriginals<Page extends ComparedPage>(members: Page[], site: SiteProfile): Page[] {
  return members.filter(
    (member) =>
      !member.isFamiliar ||
      member.signature?.former ||
      member.signature?.saysNotFound ||
      !hasUsualLayout(member, site),
  )
}

function hasIdentifyingText({ length }: ComparedPage[], { pages, distinctPages }: SiteProfile): boolean {
  return pages > length && distinctPages >= (pages - length) * MIN_DISTINCT_SHARE
}

function countFormerTexts(members: ComparedPage[]): number {
  return new Set(members.flatMap(({ signature }) => (isReplaced(signature) && signature?.former?.text) || []))
    .size
}

/** For pages whose records have the same text. */
export function classifySameText(members: ComparedPage[], site: SiteProfile): Soft404Verdict {
  const signatures = members.flatMap(({ signature }) => signature ?? [])
  const count = members.length
  const others = site.pages - count
  const textIdentifies = hasIdentifyingText(members, site)
  const equalValues = areEqual(signatures.map(({ values }) => values))
  const equalBodies = areEqual(members.map(({ body }) => body))
  const otherLayout = site.layouts.size > 0 && signatures.every(({ layout }) => !site.layouts.has(layout))
  const formerTexts = countFormerTexts(members)

  if (signatures[0]?.isList) return undefined
  // A real title may hold words such as "not found".
  const mayBeTitle = !otherLayout && count === 1 && formerTexts === 0 && signatures[0]?.isTyped
  if (signatures.some(({ saysNotFound }) => saysNotFound === 'only' || (saysNotFound && !mayBeTitle)))
    return 'soft404'
  if ((textIdentifies || others === 0) && formerTexts >= (equalValues ? 2 : MIN_SIMILAR_PAGES))
    return 'soft404'
  if (
    otherLayout &&
    members.some(
      (member) => (findReplaced(member)?.layout ?? member.signature?.layout) !== member.signature?.layout,
    )
  )
    return 'soft404'
  // Different searches often have the same results.
  if (count < MIN_SIMILAR_PAGES || site.kind === 'form') return undefined
  if (site.kind === 'sequence' && equalBodies && count >= Math.max(MIN_ENDLESS_RUN, others)) return 'alike'
  if (others === 0)
    return site.kind === 'sequence' && equalBodies && count >= MIN_EQUAL_VALUE_PAGES ? 'alike' : undefined
  if (!textIdentifies || areAliases(members, site)) return undefined
  if (otherLayout && equalValues && site.kind === 'sequence') return 'soft404'
  if (members.every(({ isFamiliar }) => isFamiliar)) return undefined
  const manyEqual = equalValues && count >= MIN_EQUAL_VALUE_PAGES && site.kind !== 'detail'
  return equalBodies || otherLayout || manyEqual || count >= MIN_ENDLESS_RUN ? 'alike' : undefined
}

/** For pages that redirect to one URL. `isRead` tells whether the crawl also requested that URL itself. */
export function classifySameTarget(
  members: ComparedPage[],
  site: SiteProfile,
  target: { url: string; isRead: boolean; usesParams: boolean },
): Soft404Verdict {
  const hasRecordOfItsOwn = members.some(({ signature }) => signature && !signature.isList)
  if (site.kind === 'form') {
    // A site may keep each search in its session, and show all results at one URL.
    const isOnePage = members.length >= MIN_SIMILAR_PAGES && areEqual(members.map(({ body }) => body))
    return isOnePage && members.length < site.pages ? 'soft404' : undefined
  }
  // Redirects to a page that was read only repeat its records.
  if (target.isRead && site.kind !== 'detail') return target.usesParams ? 'soft404' : undefined
  // One record's detail page now leads to another's.
  if (
    target.isRead &&
    members.every(({ signature, isFamiliar }) => signature?.former?.wasAtAnotherUrl && !isFamiliar)
  )
    return 'soft404'
  if (
    members.some((member) => findReplaced(member)?.wasAtAnotherUrl) &&
    members.some(({ url }) => !namesSameThing(url, target.url))
  )
    return 'soft404'
  if (hasRecordOfItsOwn && site.kind !== 'links' && members.every(({ url }) => leadsUpwards(url, target.url)))
    return 'soft404'
  const isOtherKind = (member: ComparedPage): boolean =>
    member.signature?.isList === undefined &&
    !member.isFamiliar &&
    (!hasUsualLayout(member, site) ||
      (site.kind === 'sequence' &&
        site.directPages >= Math.max(MIN_SIMILAR_PAGES, site.strayPages) &&
        !member.signature?.isNamedInUrl)) &&
    !namesSameThing(member.url, target.url) &&
    !member.signature?.former?.isSimilar
  if (
    hasRecordOfItsOwn &&
    site.layouts.size > 0 &&
    members.some(isOtherKind) &&
    (site.kind !== 'links' || members.some(({ signature }) => signature?.former))
  )
    return 'soft404'
  if (members.length < MIN_SIMILAR_PAGES || (site.kind !== 'sequence' && areAliases(members, site)))
    return undefined
  // Links that were never anything else may all be ways to one real page.
  return site.kind === 'links' && members.every((member) => hasUsualLayout(member, site))
    ? 'alike'
    : 'soft404'
}
