import { sumBy } from 'es-toolkit'
import type { Scope } from '../../extract/records/scope.ts'
import { fieldTypes } from '../../types/registry.ts'
import { fractionWhere, sampleEvenly } from '../arrays.ts'
import type { StoredRecord } from '../examples/types.ts'
import { findRecords, locateExamples, presenceScore, proposeLayouts } from '../records/by-example/layouts.ts'
import type { ExampleRecord } from '../records/by-example/types.ts'
import type { Layout } from '../records/regions/layout.ts'
import type { ExpectedValue } from '../values/expected.ts'
import { REPAIR_SHARE } from '../weights.ts'
import { readsPage, storedValue } from './stored.ts'
import type { LocatedRecord, OldField } from './types.ts'

/** A page, or a parent's record, and the records of one group that were stored from it. */
export interface StoredRegion {
  scope: Scope
  records: StoredRecord[]
}

export interface StoredSample extends ExampleRecord {
  stored: StoredRecord
}

const MAX_RECORDS = 48
const SEEDS = 6
const MIN_SHOWN_SHARE = 0.6
const MIN_FOUND_SHARE = 0.7
/** A list that seems to have grown more than this has rather taken in something else. */
const MAX_GROWTH = 2

/** Some of the stored records, with those of their values that rarely change and are still on the page. */
export function pickSamples(regions: StoredRegion[], fields: OldField[]): StoredSample[] {
  const filled = sampleEvenly(
    regions.filter(({ records }) => records.length > 0),
    MAX_RECORDS / 4,
  )
  const pairs = filled.flatMap(({ scope, records }) =>
    sampleEvenly(records, Math.ceil(MAX_RECORDS / filled.length)).map((stored) => ({ scope, stored })),
  )
  const shown = (old: OldField, pair: LocatedRecord): boolean => {
    const expected = storedValue(old, pair)
    return !!expected && presenceScore(pair.scope, expected) > 0
  }
  const stable = fields.filter((old) => {
    const stated = sampleEvenly(
      pairs.filter((pair) => storedValue(old, pair)),
      12,
    )
    return readsPage(old) && fractionWhere(stated, (pair) => shown(old, pair)) >= MIN_SHOWN_SHARE
  })
  // A number turns up by chance too often to say which record it is, so numbers count only beside a text.
  const textual = stable.filter(({ type }) => fieldTypes[type].isText)
  return pairs
    .filter((pair) => (textual.length > 0 ? textual : stable).some((old) => shown(old, pair)))
    .map((pair) => ({
      region: pair.scope,
      stored: pair.stored,
      values: new Map(
        stable
          .filter((old) => shown(old, pair))
          .map((old) => [old.name, storedValue(old, pair) as ExpectedValue]),
      ),
    }))
}

/** The stored records' places under a layout, if it finds most of them and not too much else. */
export function locateRecords(
  layout: Layout,
  samples: StoredSample[],
  regions: StoredRegion[],
): LocatedRecord[] | undefined {
  const records = findRecords(
    layout,
    regions.map(({ scope }) => scope),
  )
  const found = sumBy(regions, ({ scope, records: stored }) =>
    stored.length > 0 ? (records.get(scope)?.length ?? 0) : 0,
  )
  if (found > MAX_GROWTH * sumBy(regions, (region) => region.records.length) + 2) return undefined
  const pairs = locateExamples(samples, records, REPAIR_SHARE.valuesInRecord).flatMap((scope, index) =>
    scope ? { scope, stored: (samples[index] as StoredSample).stored } : [],
  )
  return pairs.length >= 2 && pairs.length >= samples.length * MIN_FOUND_SHARE ? pairs : undefined
}

/** Layouts learned from a few of the samples. A value that changed may lie outside what they span, so runs are tried too. */
export function learnLayouts(samples: StoredSample[], regions: StoredRegion[], words: string[]): Layout[] {
  const fullest = Math.max(...samples.map(({ values }) => values.size))
  const whole = samples.filter(({ values }) => values.size === fullest)
  const seeds = new Set([...samples.slice(0, 1), ...sampleEvenly(whole.length > 2 ? whole : samples, SEEDS)])
  const layouts = proposeLayouts(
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
