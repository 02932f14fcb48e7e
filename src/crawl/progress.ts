import type { Problem, Values } from '../extract/types.ts'
import { isEmpty, valueIn } from '../store/records.ts'
import type { CrawlStatus, PageState } from '../store/tables.ts'
import type { Collapse, Crawl, CrawlProblem, PageStatus } from './shapes.ts'

const PROBLEMS_OF_A_KIND = 5
const MOST_PROBLEMS = 200
export const SAMPLE_PAGES = 3

/** How many records of a collection a crawl saw, and how well filled they were. */
export interface Tally {
  collection: string
  records: number
  /** Those of them that came from suspect pages. */
  doubted: number
  /** A page showed its `empty` text. */
  declaredEmpty?: boolean
  fields: { field: string; filled: number; emptyOn: string[] }[]
}

/**
 * How far a crawl got when something stopped it, best first: through the `whole` site, to the `bounds` that
 * depth or a trap sets on every crawl, or `cut` off among pages that it should have read.
 */
const REACHES = ['whole', 'bounds', 'cut'] as const
export type Reach = (typeof REACHES)[number]

/** All that a crawl has come to know, saved with every commit. */
export interface Progress {
  /** Entries in its frontier. */
  size: number
  pages: Omit<Crawl['pages'], 'waiting'>
  records: Crawl['records']
  problems: CrawlProblem[]
  problemCount: number
  tallies: Tally[]
  /** The last good crawl's tallies. */
  baseline: Tally[]
  /** The discovery model's notes for the next crawl. */
  notes: Record<string, number>
  stoppedBecause?: string
  reach?: Reach
  hasStaged?: boolean
  collapses: Collapse[]
  /** How it will end, once the index has caught up. */
  verdict?: CrawlStatus
  /** An admin has said that what looked broken is real. */
  accepted?: boolean
  repair?: NonNullable<Crawl['repair']>
  /** Its list of pages has been deleted. */
  pruned?: boolean
}

export function noProgress(): Progress {
  return {
    size: 0,
    pages: { fetched: 0, unchanged: 0, failed: 0, skipped: 0 },
    records: { added: 0, changed: 0, unchanged: 0, removed: 0, rejected: 0 },
    problems: [],
    problemCount: 0,
    tallies: [],
    baseline: [],
    notes: {},
    collapses: [],
  }
}

export const statusOfState = {
  waiting: 'waiting',
  fetched: 'fetched',
  unchanged: 'unchanged',
  skipped: 'skipped',
  gone: 'skipped',
  missing: 'failed',
  suspect: 'failed',
  failed: 'failed',
} as const satisfies Record<PageState, PageStatus>

export function waitingPages({ size, pages }: Progress): number {
  return size - pages.fetched - pages.unchanged - pages.failed - pages.skipped
}

export function noteProblem(progress: Progress, problem: Problem, url: string): void {
  progress.problemCount++
  const alike = progress.problems.filter(
    ({ collection, field }) => collection === problem.collection && field === problem.field,
  )
  const same = alike.find(({ message, raw }) => message === problem.message && raw === problem.raw)
  if (same) same.count++
  else if (alike.length < PROBLEMS_OF_A_KIND && progress.problems.length < MOST_PROBLEMS) {
    progress.problems.push({ ...problem, url, count: 1 })
  }
}

/** The first of the gravest reasons is the one that is told. */
export function noteStop(progress: Progress, because: string, reach: Reach): void {
  if (progress.reach && REACHES.indexOf(progress.reach) >= REACHES.indexOf(reach)) return
  progress.stoppedBecause = because
  progress.reach = reach
}

export function believedRecords({ records, doubted }: Tally): number {
  return records - doubted
}

export function tallyRecord(tally: Tally, values: Values, url: string): void {
  tally.records++
  for (const counted of tally.fields) {
    if (!isEmpty(valueIn(values, counted.field))) counted.filled++
    else if (counted.emptyOn.length < SAMPLE_PAGES && !counted.emptyOn.includes(url))
      counted.emptyOn.push(url)
  }
}
