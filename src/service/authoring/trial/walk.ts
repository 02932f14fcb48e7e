// Reads a list page by page, as a crawl would, and finds the pager with which that gets furthest.
import { intersection, maxBy, sumBy } from 'es-toolkit'
import { findNextRequest } from '../../../discover/next-request.ts'
import type { Page } from '../../../extract/types.ts'
import type { PageRequest } from '../../../fetch/types.ts'
import { addPager } from '../../../induce/discovery/route.ts'
import type { PagingClues } from '../../../induce/discovery/types.ts'
import { askAboutPaging } from '../../../induce/trial/questions.ts'
import type { Question } from '../../../induce/trial/shapes.ts'
import type { Params } from '../../../template/format/common.ts'
import type { DiscoverOptions, Template } from '../../../template/format/template.ts'
import { ignoreRefusal, type Loaded, type Outcome, type TrialSite } from './site.ts'
import { addIfNew, type ReadPage } from './types.ts'

export interface Walk {
  discover: DiscoverOptions
  read: ReadPage[]
  /** The page with no rows at which it ended. */
  blankPages: Page[]
  /** It has not stopped at its limit, or at a page that could not be read. */
  isComplete: boolean
  unread?: string
}

export interface WalkOptions {
  maxPages: number
  params?: Params | undefined
  /** Default: the template's first request, for `params`. */
  first?: PageRequest
  /** The rows of the first page. A walk that begins with others is given up. */
  expected?: string[]
}

export async function readPage(site: TrialSite, template: Template, page: Page): Promise<ReadPage> {
  const links = template.discover.follow !== undefined
  const rows = await site.run('readRows', { template, page, links }).catch(ignoreRefusal)
  return { page, rows: [], filled: 0, problems: 0, links: [], ...rows }
}

export async function walkList(
  site: TrialSite,
  template: Template,
  { maxPages, params, first: given, expected }: WalkOptions,
): Promise<Walk> {
  const { discover } = template
  const walk: Walk = { discover, read: [], blankPages: [], isComplete: false }
  const first = given ?? (await site.findFirstRequest(template, params))
  if (!first) return walk
  let request = first
  const follow = discover.follow ? new RegExp(String(discover.follow)) : undefined
  const followed = new Set([first.url])
  const { origin } = new URL(first.url)

  async function getNext(loaded: Loaded, read: ReadPage): Promise<Outcome | undefined> {
    if (follow) {
      const url = walk.read
        .flatMap(({ links }) => links)
        .find((link) => link.startsWith(`${origin}/`) && follow.test(link) && !followed.has(link))
      if (!url) return undefined
      followed.add(url)
      return site.get({ url }, 'link')
    }
    const isFirst = request === first
    const found = {
      ...read,
      next: read.next ?? (discover.next === undefined ? loaded.page.nextLink : undefined),
    }
    const next = findNextRequest(template, request, found, isFirst)
    if (!next) return undefined
    const from = isFirst && next.request.isStateful ? await site.getLatest(request) : loaded
    request = next.request
    if ('failure' in from) return from
    return next.live ? site.get(next.live, 'next') : site.submit(from, discover.next as string)
  }

  let outcome: Outcome | undefined = await site.get(first)
  while (outcome) {
    if ('failure' in outcome) {
      const isEnd = outcome.failure === 'gone' && (walk.read.length === 0 || request.counter !== undefined)
      return isEnd ? { ...walk, isComplete: true } : { ...walk, unread: outcome.cause }
    }
    const read = await readPage(site, template, outcome.page)
    if (read.rows.length === 0) walk.blankPages.push(read.page)
    const isStray =
      expected && walk.read.length === 0 && intersection(expected, read.rows).length * 2 < expected.length
    // Links also lead to pages that were read under another URL.
    if (isStray || (!addIfNew(walk.read, read) && !follow)) break
    if (walk.read.length > maxPages || followed.size > 2 * maxPages) return walk
    outcome = await getNext(outcome, read)
  }
  return { ...walk, isComplete: true }
}

export interface PagedWalk extends Walk {
  /** Set if the site shows that the list is longer than what was reached. */
  question?: Question
}

export function inspectPaging(
  site: TrialSite,
  template: Template,
  { page, rows }: ReadPage,
  requests?: PageRequest[],
): Promise<PagingClues> {
  return site.run('findPaging', { template, page, rowCount: rows.length, requests })
}

/** Tries the guesses in turn, until one reads the whole list or as much as the limit allows. */
export async function findPager(
  site: TrialSite,
  template: Template,
  clues: PagingClues,
  options: WalkOptions,
): Promise<PagedWalk> {
  const plain = await walkList(site, template, options)
  const [start] = plain.read
  if (!start || plain.read.length > 1) return plain
  const countRows = ({ read }: Walk): number => sumBy(read, ({ rows }) => rows.length)
  const endsEarly = async (walk: Walk): Promise<boolean> =>
    countRows(walk) < (clues.total ?? 0) ||
    Boolean((await inspectPaging(site, template, walk.read.at(-1) as ReadPage)).hasLaterPages)
  const isWhole = start.rows.length < 2 || start.rows.length === clues.total

  const walks = [plain]
  for (const guess of clues.pagers) {
    const discover = addPager(template.discover, guess)
    if (!discover || (guess.isBlind && isWhole)) continue
    const walk = await walkList(site, { ...template, discover }, { ...options, expected: start.rows })
    // A link that the page shows, to a page that cannot be read now, is kept so that the crawl reports it.
    if (walk.read.length < (walk.unread && !guess.isBlind ? 1 : 2)) continue
    if (!walk.unread && (!walk.isComplete || !(await endsEarly(walk)))) return walk
    walks.push(walk)
  }
  const best = maxBy(
    walks,
    (walk) => countRows(walk) * 2 + Number(walk.read.length > 1 ? walk.isComplete : !walk.isComplete),
  ) as Walk
  return best.isComplete && (await endsEarly(best))
    ? { ...best, question: askAboutPaging(countRows(best), clues.total) }
    : best
}
