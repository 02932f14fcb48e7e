import type { DeadPager, Problem } from '../extract/types.ts'
import type { CrawlStatus, PageState } from '../store/tables.ts'
import type { FeedProgress } from './feed/resume.ts'
import type { Collapse, Crawl, CrawlProblem, PageStatus } from './shapes.ts'
import type { CollectionStats } from './stats.ts'

const MAX_PROBLEMS_PER_FIELD = 5
const MAX_PROBLEMS = 200
const MAX_FAULTS = 3

/**
 * How far a crawl got when something stopped it, best first: through the `whole` site, to the `bounds` that
 * depth or a trap sets on every crawl, to the `limit` that its template sets, or `cut` off among pages
 * that it should have read.
 */
const REACHES = ['whole', 'bounds', 'limit', 'cut'] as const
export type Reach = (typeof REACHES)[number]

/** All that a crawl has come to know, saved with every commit. */
export interface CrawlProgress {
  /** The write sequence as it began. None of its changes is earlier. */
  seqBefore?: number
  /** Entries in its frontier. */
  size: number
  pages: Omit<Crawl['pages'], 'waiting'>
  records: Crawl['records']
  /** Those entries that are only looked at because earlier crawls reached them. */
  unlinkedPages: number
  secondLooks: number
  /** Rows that repeated one that was already seen. */
  duplicates: number
  /** The rejected rows that a fault has cost, as against those that the template leaves out on purpose. */
  dropped: number
  /** Stored records that were seen again with nothing amiss, and records that wait for the health check. */
  confirmed: number
  deferred: number
  /** The first pager that could not be followed, and whether any other could. */
  deadPager?: DeadPager & { url: string }
  followedPager?: boolean
  /** A sign that `next` does not work at all. Any next page with rows of its own disproves it. */
  pagingDoubt?: string
  hasSecondPage?: boolean
  faults: string[]
  kept: Crawl['kept']
  /** Discovery has given all its first requests. */
  seeded?: boolean
  problems: CrawlProblem[]
  problemCount: number
  tallies: CollectionStats[]
  /** The last good crawl's statistics. */
  baseline: CollectionStats[]
  /** Notes for the next crawl: the discovery model's, and the pages that an admin has said are real. */
  notes: Record<string, number>
  stoppedBecause?: string
  reach?: Reach
  hasStaged?: boolean
  /** A staged record has lists that the conclusion has to complete. */
  hasStagedLists?: boolean
  /** Different records have had one key. */
  hasCollisions?: boolean
  /** Some id has come from two pages. */
  hasRepeats?: boolean
  /** Equal rows with no key have been counted, and no page has shown other rows since. */
  copiesCounted?: boolean
  /** By their positions in the frontier, the large feeds that are partly committed. */
  feeds?: Record<number, FeedProgress>
  collapses: Collapse[]
  /** It is held only because responses were cut off, which no repair mends. */
  isTruncated?: boolean
  /** How it will end, once the index has caught up. */
  verdict?: CrawlStatus
  /** An admin has said that what looked broken is real. */
  accepted?: boolean
  repair?: NonNullable<Crawl['repair']>
  /** Its list of pages has been deleted. */
  pruned?: boolean
}

export function createProgress(): CrawlProgress {
  return {
    size: 0,
    pages: { fetched: 0, unchanged: 0, failed: 0, skipped: 0 },
    records: { added: 0, changed: 0, unchanged: 0, removed: 0, rejected: 0 },
    unlinkedPages: 0,
    secondLooks: 0,
    duplicates: 0,
    dropped: 0,
    confirmed: 0,
    deferred: 0,
    faults: [],
    kept: [],
    problems: [],
    problemCount: 0,
    tallies: [],
    baseline: [],
    notes: {},
    collapses: [],
  }
}

export const STATUS_BY_STATE = {
  waiting: 'waiting',
  fetched: 'fetched',
  unchanged: 'unchanged',
  skipped: 'skipped',
  gone: 'skipped',
  missing: 'failed',
  suspect: 'failed',
  failed: 'failed',
} as const satisfies Record<PageState, PageStatus>

export const FAILED_STATES: PageState[] = ['failed', 'missing', 'suspect']

export function countWaitingPages({ size, unlinkedPages, pages }: CrawlProgress): number {
  return size - unlinkedPages - pages.fetched - pages.unchanged - pages.failed - pages.skipped
}

export function addProblem(progress: CrawlProgress, problem: Problem, url: string, count = 1): void {
  progress.problemCount += count
  const alike = progress.problems.filter(
    ({ collection, field }) => collection === problem.collection && field === problem.field,
  )
  const same = alike.find(({ message, raw }) => message === problem.message && raw === problem.raw)
  if (same) same.count += count
  else if (alike.length < MAX_PROBLEMS_PER_FIELD && progress.problems.length < MAX_PROBLEMS) {
    progress.problems.push({ ...problem, url, count })
  }
}

/** Keeps the most serious reason, and of those the first. */
export function setStopReason(progress: CrawlProgress, because: string, reach: Reach): void {
  if (progress.reach && REACHES.indexOf(progress.reach) >= REACHES.indexOf(reach)) return
  progress.stoppedBecause = because
  progress.reach = reach
}

/** Something that makes the crawl `partial`, with what to do about it. */
export function addFault(progress: CrawlProgress, fault: string): void {
  if (progress.faults.length < MAX_FAULTS && !progress.faults.includes(fault)) progress.faults.push(fault)
}

/** Whether the crawl stopped among pages that belong to it. */
export function isTruncated({ reach }: CrawlProgress): boolean {
  return reach === 'limit' || reach === 'cut'
}

export function isRead(state: PageState | null | undefined): boolean {
  return state === 'fetched' || state === 'unchanged'
}

/** Counts pages under another state. */
export function recountPages(progress: CrawlProgress, count: number, from: PageState, to: PageState): void {
  const [old, now] = [STATUS_BY_STATE[from], STATUS_BY_STATE[to]]
  if (old !== 'waiting') progress.pages[old] -= count
  if (now !== 'waiting') progress.pages[now] += count
}
