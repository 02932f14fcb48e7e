// When a chain of next pages goes on, and when it ends. Pure.

import { requestKey } from '../../fetch/request-key.ts'
import type { NewPage, PageTask } from '../../store/crawl/frontier.ts'
import type { Reach } from '../progress.ts'
import type { PageResult } from '../visit/page-result.ts'
import type { Visit } from '../visit/visit.ts'

const MAX_EMPTY_PAGES = 3
const MAX_STALE_PAGES = 50

/** Some sites respond to a page number past the end with the last or the first page. Says so if this page is one. */
export function describeRepeat(
  { via, previous = [] }: PageTask,
  contentHash: string | undefined,
): string | undefined {
  if (via !== 'next' || contentHash === undefined || !previous.includes(contentHash)) return undefined
  return `It repeats ${contentHash === previous[0] ? 'the page before it' : 'the first page'}`
}

export type PagingDecision = { next: NewPage } | { stop: string; reach: Reach }

/**
 * Decides what follows a page that has a next page. A chain ends after too many pages in a row with nothing new.
 * `newLinks` are the page's links that the crawl had not seen, or undefined if it follows no links.
 */
export function decideNextPage(
  { entry, newRecordCount, evidence, contentHash }: Visit,
  { next, records, url }: PageResult,
  newLinks: string[] | undefined,
): PagingDecision | undefined {
  if (next === undefined) return undefined
  const { task } = entry
  // One new link besides the next page's may be only the pager moving along.
  const hasNewContent =
    Boolean(newRecordCount || evidence?.dropped || entry.firstState) ||
    (newLinks ?? []).filter((link) => link !== next).length > 1
  const idle = hasNewContent ? 0 : (task.idle ?? 0) + 1
  const isEmpty = records.length === 0 && newLinks === undefined
  if (idle >= (isEmpty ? MAX_EMPTY_PAGES : MAX_STALE_PAGES)) {
    const stop = `Paging stopped at ${url}, after ${idle} pages in a row with nothing new`
    return { stop, reach: isEmpty ? 'whole' : 'cut' }
  }
  const request = { url: next, params: task.request.params }
  const previous = [contentHash ?? null, task.previous?.at(-1) ?? contentHash ?? null]
  return {
    next: {
      key: requestKey({ url: next }),
      task: { request, via: 'next', previous, idle },
      depth: entry.depth,
      chain: entry.chain ?? entry.key,
    },
  }
}
