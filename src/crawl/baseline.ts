// What the health check remembers from one good crawl to the next.
import type { GroupPlan } from './group-plan.ts'
import { isCut } from './progress.ts'
import type { CrawlState } from './state.ts'
import {
  believedRecords,
  expectedFillRate,
  findComparable,
  findField,
  findTally,
  type Tally,
} from './tally.ts'

function remember(tally: Tally, before: Tally | undefined, isAccepted: boolean): Tally {
  const keptItsKeys =
    (tally.records - (tally.fresh ?? 0)) * 2 >= Math.min(tally.records, before?.records ?? 0)
  const stable = before?.stableCrawls ?? 0
  return {
    ...tally,
    moves: tally.moves || before?.moves,
    stableCrawls: !before ? 0 : stable < 0 || !keptItsKeys ? -1 : stable + 1,
    fields: tally.fields.map((counted) => {
      const old = findComparable(before, counted)
      const currencies = [...new Set([...(old?.currencies ?? []), ...(counted.currencies ?? [])])]
      const rate = expectedFillRate(tally, counted) ?? 0
      // What an admin has accepted is the new normal.
      return { ...counted, currencies, bestRate: isAccepted ? rate : Math.max(rate, old?.bestRate ?? 0) }
    }),
  }
}

/** The baseline of the crawl after this one. A crawl that saw little because it missed pages hands on its own. */
export function nextBaseline({ status, params, progress }: CrawlState): Tally[] {
  const sawAll =
    status === 'done' &&
    params === null &&
    progress.pages.fetched + progress.pages.unchanged > 0 &&
    !isCut(progress)
  return progress.tallies.map((tally) => {
    const before = findTally(progress.baseline, tally.collection)
    const seen = believedRecords(tally)
    const stands =
      !before || (seen > 0 && (sawAll || progress.accepted || seen * 2 >= believedRecords(before)))
    // An empty collection has no fill rates or values, so those of the crawl before still serve.
    return stands ? remember(tally, before, progress.accepted === true) : before
  })
}

export function listKnownCurrencies(groups: GroupPlan[], baseline: Tally[]): Map<string, string[]> {
  const known = new Map<string, string[]>()
  for (const { collection, fields, namesCurrency } of groups) {
    for (const { name, ruleHash } of namesCurrency ? [] : fields.values()) {
      const { currencies = [], rule } = findField(findTally(baseline, collection), name) ?? {}
      if (currencies.length > 0 && rule?.includes(ruleHash)) known.set(`${collection}.${name}`, currencies)
    }
  }
  return known
}
