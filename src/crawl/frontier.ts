import { requestKey } from '../fetch/request-key.ts'
import type { PageRequest } from '../fetch/types.ts'
import type { Cell } from '../store/backend.ts'
import { overwriting, type Reader, type Writer } from '../store/store.ts'
import type { PageState } from '../store/tables.ts'
import type { Plan } from './plan.ts'
import { noteStop, type Progress, statusOfState } from './progress.ts'

export interface Task {
  request: PageRequest
  /** How the page was found. Absent for a seed. */
  via?: 'link' | 'next' | 'detail'
  /** For a detail page, the group whose records it completes. */
  group?: number
  /** For a next page, the fingerprint of the records on the page before. */
  before?: string
  /** For a next page, how many pages in a row before it gave nothing new. */
  idle?: number
}

export interface Found {
  key: string
  task: Task
  depth: number
  chain: string | null
}

export interface Entry extends Found {
  position: number
}

export interface Settled {
  entry: Entry
  state: Exclude<PageState, 'waiting'>
  cause?: string
  harvest?: number
  emptyGroups?: number[]
}

const FOUND_COLUMNS = ['crawl', 'position', 'key', 'task', 'depth', 'chain'] as const
const OUTCOME_COLUMNS = ['state', 'harvest', 'cause', 'empty_groups'] as const
const COLUMNS = [...FOUND_COLUMNS, ...OUTCOME_COLUMNS]

export function seedOf(request: PageRequest): Found {
  return { key: requestKey(request), task: { request }, depth: 0, chain: null }
}

/** A detail page has a key of its own, as the crawl may also read it as an ordinary page. */
export function detailKeyOf(group: number, url: string): string {
  return `${group}>${requestKey({ url })}`
}

/** Of these keys, those that are in the frontier, each with its page's chain. */
export async function chainsByKey(
  reader: Reader,
  crawl: number,
  keys: string[],
): Promise<Map<string, string | null>> {
  if (keys.length === 0) return new Map()
  const rows = await reader.db
    .selectFrom('frontier')
    .select(['key', 'chain'])
    .where('crawl', '=', crawl)
    .where(reader.isIn('key', keys))
    .execute()
  return new Map(rows.map(({ key, chain }) => [key, chain]))
}

/** Adds the pages that are new to this crawl, as far as `maxPages` allows, and gives their entries. */
export async function addPages(
  writer: Writer,
  plan: Plan,
  progress: Progress,
  found: Found[],
): Promise<Entry[]> {
  const known = await chainsByKey(
    writer,
    plan.id,
    found.map(({ key }) => key),
  )
  const entries: Entry[] = []
  for (const page of found) {
    if (known.has(page.key)) continue
    if (progress.size >= plan.maxPages) {
      noteStop(progress, `It reached fetch.maxPages (${plan.maxPages} pages)`, 'cut')
      break
    }
    known.set(page.key, page.chain)
    entries.push({
      key: page.key,
      task: page.task,
      depth: page.depth,
      chain: page.chain,
      position: ++progress.size,
    })
  }
  await writer.insertRows(
    'frontier',
    COLUMNS,
    entries.map(({ position, key, task, depth, chain }) => {
      return [plan.id, position, key, JSON.stringify(task), depth, chain, 'waiting', 0, null, null]
    }),
  )
  return entries
}

export async function settlePages(
  writer: Writer,
  crawl: number,
  progress: Progress,
  pages: Settled[],
): Promise<void> {
  const rows = pages.map(({ entry, state, cause, harvest, emptyGroups }): Cell[] => {
    progress.pages[statusOfState[state]]++
    const empty = emptyGroups?.length ? JSON.stringify(emptyGroups) : null
    // Every row exists, so only its outcome is written.
    return [
      crawl,
      entry.position,
      entry.key,
      '',
      0,
      null,
      state,
      harvest ?? 0,
      cause?.replaceAll('\0', '') ?? null,
      empty,
    ]
  })
  await writer.insertRows('frontier', COLUMNS, rows, overwriting('crawl, position', OUTCOME_COLUMNS))
}

export interface Range {
  after: number
  upTo?: number
  maxDepth?: number
  limit?: number
}

export async function waitingEntries({ db }: Reader, crawl: number, range: Range): Promise<Entry[]> {
  let query = db
    .selectFrom('frontier')
    .select(['position', 'key', 'task', 'depth', 'chain'])
    .where('crawl', '=', crawl)
    .where('position', '>', range.after)
    .where('state', '=', 'waiting')
    .orderBy('position')
  if (range.upTo !== undefined) query = query.where('position', '<=', range.upTo)
  if (range.maxDepth !== undefined) query = query.where('depth', '<=', range.maxDepth)
  if (range.limit !== undefined) query = query.limit(range.limit)
  return (await query.execute()).map((row) => ({ ...row, task: JSON.parse(row.task) }))
}

export async function stillWaiting(reader: Reader, crawl: number, positions: number[]): Promise<Set<number>> {
  const rows = await reader.db
    .selectFrom('frontier')
    .select('position')
    .where('crawl', '=', crawl)
    .where(reader.isIn('position', positions))
    .where('state', '=', 'waiting')
    .execute()
  return new Set(rows.map(({ position }) => position))
}
