import type { Scope } from '../../extract/records/scope.ts'
import { shareOf, spread, sumOf } from '../../mine/collections.ts'
import { layoutsOf, locate, presenceOf, recordsBy } from '../lists/layouts.ts'
import type { Layout, Sample } from '../lists/types.ts'
import type { StoredRecord } from '../types.ts'
import type { Wanted } from '../values/wanted.ts'
import { readsPage, storedValue } from './stored.ts'
import type { OldField, Pair } from './types.ts'

/** A page, or a parent's record, and the records of one group that were stored from it. */
export interface Region {
  scope: Scope
  records: StoredRecord[]
}

export interface StoredSample extends Sample {
  stored: StoredRecord
}

const MOST_RECORDS = 48
const SEEDS = 6
const STILL_SHOWN = 0.6
const FOUND_SHARE = 0.7
/** A list that seems to have grown more than this has rather taken in something else. */
const GREATEST_GROWTH = 2

/** Some of the stored records, with those of their values that rarely change and are still on the page. */
export function samplesOf(regions: Region[], fields: OldField[]): StoredSample[] {
  const filled = spread(
    regions.filter(({ records }) => records.length > 0),
    MOST_RECORDS / 4,
  )
  const pairs = filled.flatMap(({ scope, records }) =>
    spread(records, Math.ceil(MOST_RECORDS / filled.length)).map((stored) => ({ scope, stored })),
  )
  const shown = (old: OldField, pair: Pair): boolean => {
    const wanted = storedValue(old, pair)
    return !!wanted && presenceOf(pair.scope, wanted) > 0
  }
  const lasting = fields.filter((old) => {
    const stated = spread(
      pairs.filter((pair) => storedValue(old, pair)),
      12,
    )
    return readsPage(old) && shareOf(stated, (pair) => shown(old, pair)) >= STILL_SHOWN
  })
  // A number turns up by chance too often to say which record it is, so numbers count only beside a text.
  const telling = lasting.filter(({ type }) => /^(?:string|url|currency)$/.test(type))
  return pairs
    .filter((pair) => (telling.length > 0 ? telling : lasting).some((old) => shown(old, pair)))
    .map((pair) => ({
      region: pair.scope,
      stored: pair.stored,
      values: new Map(
        lasting.filter((old) => shown(old, pair)).map((old) => [old.name, storedValue(old, pair) as Wanted]),
      ),
    }))
}

/** The stored records' places under a layout, if it finds most of them and not too much else. */
export function pairsUnder(layout: Layout, samples: StoredSample[], regions: Region[]): Pair[] | undefined {
  const records = recordsBy(
    layout,
    regions.map(({ scope }) => scope),
  )
  const found = sumOf(regions, ({ scope, records: stored }) =>
    stored.length > 0 ? (records.get(scope)?.length ?? 0) : 0,
  )
  if (found > GREATEST_GROWTH * sumOf(regions, (region) => region.records.length) + 2) return undefined
  const pairs = locate(samples, records, 0.6).flatMap((scope, index) =>
    scope ? { scope, stored: (samples[index] as StoredSample).stored } : [],
  )
  return pairs.length >= 2 && pairs.length >= samples.length * FOUND_SHARE ? pairs : undefined
}

/** Layouts learned from a few of the samples. A value that changed may lie outside what they span, so runs are tried too. */
export function newLayouts(samples: StoredSample[], regions: Region[], words: string[]): Layout[] {
  const fullest = Math.max(...samples.map(({ values }) => values.size))
  const whole = samples.filter(({ values }) => values.size === fullest)
  const seeds = new Set([...samples.slice(0, 1), ...spread(whole.length > 2 ? whole : samples, SEEDS)])
  const layouts = layoutsOf(
    [...seeds],
    regions.map(({ scope }) => scope),
    words,
  )
  return [
    ...layouts,
    ...layouts
      .filter(({ each, until, since }) => each && !until && !since)
      .slice(0, 1)
      .map(({ each }) => ({ each, until: each })),
  ]
}
