// What the health check remembers from one good crawl to the next.
import type { GroupPlan } from './group-plan.ts'
import { isTruncated } from './progress.ts'
import type { CrawlState } from './state.ts'
import {
  type CollectionStats,
  countStillExpected,
  countTrusted,
  expectedFillRate,
  findComparable,
  findFieldStats,
  findStats,
} from './stats.ts'

function mergeIntoBaseline(
  stats: CollectionStats,
  before: CollectionStats | undefined,
  isAccepted: boolean,
): CollectionStats {
  const keptItsKeys =
    (stats.records - (stats.fresh ?? 0)) * 2 >= Math.min(stats.records, before?.records ?? 0)
  const stable = before?.stableCrawls ?? 0
  return {
    ...stats,
    moves: stats.moves || before?.moves,
    stableCrawls: !before ? 0 : stable < 0 || !keptItsKeys ? -1 : stable + 1,
    fields: stats.fields.map((fieldStats) => {
      const old = findComparable(before, fieldStats)
      const currencies = [...new Set([...(old?.currencies ?? []), ...(fieldStats.currencies ?? [])])]
      const rate = expectedFillRate(stats, fieldStats) ?? 0
      // What an admin has accepted is the new normal.
      return { ...fieldStats, currencies, bestRate: isAccepted ? rate : Math.max(rate, old?.bestRate ?? 0) }
    }),
  }
}

/** The baseline for the next crawl. A crawl that saw little because it missed pages passes on its own baseline. */
export function computeNextBaseline({ status, params, progress }: CrawlState): CollectionStats[] {
  const sawAll =
    status === 'done' &&
    params === null &&
    progress.pages.fetched + progress.pages.unchanged > 0 &&
    !isTruncated(progress)
  return progress.tallies.map((stats) => {
    const before = findStats(progress.baseline, stats.collection)
    const seen = countTrusted(stats)
    const isRepresentative =
      !before ||
      countStillExpected(before, stats) < Math.min(1, countTrusted(before)) ||
      (seen > 0 && (sawAll || progress.accepted || seen * 2 >= countStillExpected(before, stats)))
    // An empty collection has no fill rates or values, so those of the crawl before still serve.
    return isRepresentative ? mergeIntoBaseline(stats, before, progress.accepted === true) : before
  })
}

export function listKnownCurrencies(groups: GroupPlan[], baseline: CollectionStats[]): Map<string, string[]> {
  const known = new Map<string, string[]>()
  for (const { collection, fields, namesCurrency } of groups) {
    for (const { name, ruleHash } of namesCurrency ? [] : fields.values()) {
      const { currencies = [], rule } = findFieldStats(findStats(baseline, collection), name) ?? {}
      if (currencies.length > 0 && rule?.includes(ruleHash)) known.set(`${collection}.${name}`, currencies)
    }
  }
  return known
}
