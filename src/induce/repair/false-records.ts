import type { Value } from '../../extract/types.ts'
import { fieldTypes } from '../../types/registry.ts'
import { fractionWhere, groupBy, sampleEvenly } from '../arrays.ts'
import type { StoredRecord } from '../examples/types.ts'
import { findRecords } from '../records/by-example/layouts.ts'
import type { Layout } from '../records/regions/layout.ts'
import { compileSimilarity } from '../values/similarity.ts'
import { REPAIR_SHARE, SIMILARITY } from '../weights.ts'
import type { StoredRegion } from './records.ts'
import { readsPage } from './stored.ts'
import type { OldField, RepairedField } from './types.ts'
import { compileReader } from './verify.ts'

const SAMPLE_SIZE = 60
const MAX_STRAY_SHARE = 0.01

/**
 * Whether a layout takes in things that are no records, such as a header or a menu. A record that was not
 * stored may be new, but then it looks like the stored ones, and is not the same on several pages.
 */
export function findsStrays(
  layout: Layout,
  regions: StoredRegion[],
  fields: OldField[],
  repaired: Map<string, RepairedField>,
): boolean {
  const stored = regions.flatMap(({ records }) => records)
  const columns = fields.flatMap((old) => {
    const result = repaired.get(old.name)
    if (!result || result.outcome === 'lost' || !readsPage(old)) return []
    const texts = stored.flatMap(({ values }) => values[old.name] ?? []).map(String)
    const isUsual =
      fractionWhere(stored, ({ values }) => values[old.name] != null) > REPAIR_SHARE.alwaysFilled
    const similarity = compileSimilarity(sampleEvenly(texts, SAMPLE_SIZE))
    const isOdd = (value: Value): boolean =>
      value === null
        ? isUsual
        : similarity(String([value].flat().find((item) => item !== null))) < SIMILARITY.newRecord
    return {
      read: compileReader(old, result.field),
      known: new Set(fieldTypes[old.type].isLenient ? texts : []),
      isOdd,
    }
  })
  const filled = regions.filter(({ records }) => records.length > 0)
  const found = findRecords(
    layout,
    filled.map(({ scope }) => scope),
  )
  const rows = filled
    .flatMap(({ scope: region, records: [first] }) =>
      sampleEvenly(found.get(region) ?? [], SAMPLE_SIZE).map((scope) =>
        columns.map(({ read }) => read({ scope, stored: first as StoredRecord })),
      ),
    )
    .filter((row) => row.some((value) => value !== null))
  const unknown = rows.filter((row) => !row.some((value, at) => columns[at]?.known.has(String(value))))
  const strays = [...groupBy(unknown, String).values()].filter(
    (same) =>
      same.length > Math.max(2, filled.length / 2) ||
      fractionWhere([...columns.entries()], ([at, { isOdd }]) => isOdd(same[0]?.[at] ?? null)) >= 1 / 3,
  )
  return strays.flat().length > rows.length * MAX_STRAY_SHARE
}
