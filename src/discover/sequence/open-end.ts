import type { PageRequest } from '../../fetch/types.ts'
import type { Counter } from '../../template/format/discover.ts'
import { fetchDefaults } from '../../template/format/fetch.ts'
import { BATCH_SIZE } from '../domain.ts'
import type { PageOutcome, SeedContext } from '../types.ts'

// Requesting ahead keeps a long run concurrent, at the cost of a few needless pages at its end.
const HITS_PER_PAGE_AHEAD = 16
const AHEAD_PER_CONNECTION = 16
const MAX_CONSECUTIVE_FAILURES = 25

/** What the pages of an open-ended counter have given, in order. */
class CounterProgress {
  read = 0
  hits = 0
  /** Index after the last page that gave a record. */
  afterLastHit = 0
  misses = 0
  failures = 0
  failedInRow = 0

  record(outcome: PageOutcome): void {
    this.read++
    this.failedInRow = outcome === 'failed' ? this.failedInRow + 1 : 0
    if (outcome === 'failed') this.failures++
    else if (outcome === 'nothing') this.misses++
    else {
      this.hits++
      this.afterLastHit = this.read
      this.misses = 0
    }
  }
}

/** Counts on until `misses` pages in a row give nothing new, but at least as far as the last crawl got. */
export async function* countUntilMisses(
  requestAt: (index: number) => PageRequest,
  { note, from, step = 1 }: Counter & { note: string },
  misses: number,
  context: SeedContext,
): AsyncGenerator<PageRequest[]> {
  // The last value is noted, not the length, so that it holds when the template's URL or start changes.
  const last = context.notes[note]
  const known = last === undefined ? 0 : Math.floor((last - from) / step) + 1
  const maxAhead = (context.template.fetch?.concurrency ?? fetchDefaults.concurrency) * AHEAD_PER_CONNECTION
  const progress = new CounterProgress()
  const unread: PageRequest[][] = []
  const isBroken = (): boolean => progress.failedInRow >= Math.max(misses, MAX_CONSECUTIVE_FAILURES)
  let asked = 0

  for (;;) {
    const needed = Math.max(known, progress.read + misses - progress.misses)
    const ahead =
      progress.misses < misses ? Math.min(Math.floor(progress.hits / HITS_PER_PAGE_AHEAD), maxAhead) : 0
    const end = isBroken() ? asked : Math.min(needed + ahead, progress.read + 4 * BATCH_SIZE)
    // Several batches are in flight, so that the next is asked for before the connections run dry.
    const size = Math.ceil((end - progress.read) / 4)
    while (asked < end) {
      const batch = Array.from({ length: Math.min(size, end - asked) }, () => requestAt(asked++))
      unread.push(batch)
      yield batch
    }
    const oldest = unread.shift()
    if (!oldest) break
    for (const outcome of await context.harvestOf(oldest)) progress.record(outcome)
  }

  // A crawl that saw errors or nothing at all is no evidence that the sequence has shrunk.
  const isTrusted = progress.hits > 0 && progress.failures === 0
  if (isTrusted || progress.afterLastHit > Math.max(known, 0))
    context.notes[note] = from + (progress.afterLastHit - 1) * step
  const because = isBroken()
    ? `${progress.failedInRow} pages in a row failed`
    : `${misses} pages in a row gave no new record (stopAfterMisses)`
  context.reportStop(`${because}, up to ${requestAt(asked - 1).url}`, { complete: !isBroken() })
}
