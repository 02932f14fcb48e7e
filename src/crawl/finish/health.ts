import { believedRecords, type Progress, SAMPLE_PAGES, type Tally } from '../progress.ts'
import type { Collapse } from '../shapes.ts'
import { type CrawlState, fillRateOf } from '../state.ts'
import type { Coverage } from './coverage.ts'
import type { Loss } from './vanished.ts'

// Fewer lost than these is ordinary life on a small site.
const LEAST_LOST_RECORDS = 5
const LEAST_LOST_VALUES = 3
/** A field that was rarer than this may come and go. */
const LEAST_FILL_RATE = 0.2

function percent(rate: number): string {
  return `${Math.round(rate * 100)}%`
}

function fieldCollapses(tally: Tally, before: Tally | undefined): Collapse[] {
  return tally.fields.flatMap(({ field, filled, emptyOn }) => {
    const rateBefore = fillRateOf(before, field) ?? 0
    const expected = rateBefore * tally.records
    const alwaysThereAndNowNever = rateBefore === 1 && filled === 0 && tally.records > 1
    const halved =
      rateBefore >= LEAST_FILL_RATE && filled < expected / 2 && expected - filled >= LEAST_LOST_VALUES
    if (!halved && !alwaysThereAndNowNever) return []
    const message = `${tally.collection}.${field} is filled in ${percent(filled / tally.records)} of the records, down from ${percent(rateBefore)}`
    return { collection: tally.collection, field, message, samplePages: emptyOn }
  })
}

function countCollapse(
  crawl: CrawlState,
  coverage: Coverage,
  tally: Tally,
  before: Tally | undefined,
  loss: Loss,
): Collapse[] {
  const seen = believedRecords(tally)
  const seenBefore = before && believedRecords(before)
  const suspects = coverage.suspectPages.slice(0, SAMPLE_PAGES)
  const shortfall = coverage.thorough && !tally.declaredEmpty ? (seenBefore ?? 0) - seen : 0
  const lost = loss.accumulates ? Math.max(shortfall, tally.doubted) : loss.unexplained + tally.doubted
  // Records that merely make way for others are no loss, so a whole crawl is measured against the last.
  const expected = crawl.params === null && seenBefore ? seenBefore : seen + lost
  const halved = lost >= LEAST_LOST_RECORDS && seen < expected / 2
  const lostFromLivePages = loss.accumulates ? lost : loss.fromLivePages
  const emptied = seen === 0 && (lostFromLivePages > 1 || (suspects.length > 0 && expected > 0))
  if (!halved && !emptied) return []
  return [
    {
      collection: tally.collection,
      message: `${tally.collection} has ${seen} records where there were ${expected}`,
      samplePages: suspects.length > 0 ? suspects : loss.samplePages,
    },
  ]
}

function baselineOf({ baseline }: Progress, collection: string): Tally | undefined {
  return baseline.find((tally) => tally.collection === collection)
}

/** What makes the template look broken. */
export function findCollapses(crawl: CrawlState, coverage: Coverage, losses: Loss[]): Collapse[] {
  return crawl.progress.tallies.flatMap((tally) => {
    const before = baselineOf(crawl.progress, tally.collection)
    const loss = losses.find(({ collection }) => collection === tally.collection) as Loss
    return [...countCollapse(crawl, coverage, tally, before, loss), ...fieldCollapses(tally, before)]
  })
}
