import type { PageRequest } from '../../fetch/types.ts'
import type { Counter } from '../../template/format/discover.ts'
import { fetchDefaults } from '../../template/format/fetch.ts'
import { BATCH_SIZE } from '../domain.ts'
import type { Harvest, SeedContext } from '../types.ts'

// Asking ahead keeps a long run concurrent, at the price of a few needless pages at its end.
const HITS_PER_PAGE_AHEAD = 16
const AHEAD_PER_CONNECTION = 16
const FAILURES_TO_GIVE_UP = 25

/** What the pages of an open-ended counter have given, in order. */
class Run {
  read = 0
  hits = 0
  /** Index after the last page that gave a record. */
  afterLastHit = 0
  misses = 0
  failures = 0
  failedInRow = 0

  note(harvest: Harvest): void {
    this.read++
    this.failedInRow = harvest === 'failed' ? this.failedInRow + 1 : 0
    if (harvest === 'failed') this.failures++
    else if (harvest === 'nothing') this.misses++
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
  // The last value is noted, not the length, so that it holds when the template's address or start changes.
  const last = context.notes[note]
  const known = last === undefined ? 0 : Math.floor((last - from) / step) + 1
  const mostAhead = (context.template.fetch?.concurrency ?? fetchDefaults.concurrency) * AHEAD_PER_CONNECTION
  const run = new Run()
  const unread: PageRequest[][] = []
  const isBroken = (): boolean => run.failedInRow >= Math.max(misses, FAILURES_TO_GIVE_UP)
  let asked = 0

  for (;;) {
    const needed = Math.max(known, run.read + misses - run.misses)
    const ahead = run.misses < misses ? Math.min(Math.floor(run.hits / HITS_PER_PAGE_AHEAD), mostAhead) : 0
    const end = isBroken() ? asked : Math.min(needed + ahead, run.read + 4 * BATCH_SIZE)
    // Several batches are under way, so that the next is asked for before the connections run dry.
    const size = Math.ceil((end - run.read) / 4)
    while (asked < end) {
      const batch = Array.from({ length: Math.min(size, end - asked) }, () => requestAt(asked++))
      unread.push(batch)
      yield batch
    }
    const oldest = unread.shift()
    if (!oldest) break
    for (const harvest of await context.harvestOf(oldest)) run.note(harvest)
  }

  // A crawl that saw errors or nothing at all is no evidence that the sequence has shrunk.
  const isTrusted = run.hits > 0 && run.failures === 0
  if (isTrusted || run.afterLastHit > Math.max(known, 0))
    context.notes[note] = from + (run.afterLastHit - 1) * step
  const because = isBroken()
    ? `${run.failedInRow} pages in a row failed`
    : `${misses} pages in a row gave no new record (stopAfterMisses)`
  context.reportStop(`${because}, up to ${requestAt(asked - 1).url}`, { complete: !isBroken() })
}
