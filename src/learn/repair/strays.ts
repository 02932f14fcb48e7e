import type { Value } from '../../extract/types.ts'
import { groupBy, shareOf, spread } from '../../mine/collections.ts'
import { recordsBy } from '../lists/layouts.ts'
import type { Layout } from '../lists/types.ts'
import type { StoredRecord } from '../types.ts'
import { likenessTo } from '../values/likeness.ts'
import type { Region } from './records.ts'
import { readsPage } from './stored.ts'
import type { Mended, OldField } from './types.ts'
import { readerFor } from './verify.ts'

const SAMPLED = 60
const ALIKE = 0.3
const BEARABLE_SHARE = 0.01

/**
 * Whether a layout takes in things that are no records, such as a header or a menu. A record that was not
 * stored may be new, but then it looks like the stored ones, and is not the same on several pages.
 */
export function findsStrays(
  layout: Layout,
  regions: Region[],
  fields: OldField[],
  mended: Map<string, Mended>,
): boolean {
  const stored = regions.flatMap(({ records }) => records)
  const columns = fields.flatMap((old) => {
    const result = mended.get(old.name)
    if (!result || result.outcome === 'lost' || !readsPage(old)) return []
    const texts = stored.flatMap(({ values }) => values[old.name] ?? []).map(String)
    const isUsual = shareOf(stored, ({ values }) => values[old.name] != null) > 0.95
    const likeness = likenessTo(spread(texts, SAMPLED))
    const isOdd = (value: Value): boolean =>
      value === null ? isUsual : likeness(String([value].flat().find((item) => item !== null))) < ALIKE
    return {
      read: readerFor(old, result.field),
      known: new Set(old.type === 'string' || old.type === 'url' ? texts : []),
      isOdd,
    }
  })
  const filled = regions.filter(({ records }) => records.length > 0)
  const found = recordsBy(
    layout,
    filled.map(({ scope }) => scope),
  )
  const rows = filled
    .flatMap(({ scope: region, records: [first] }) =>
      spread(found.get(region) ?? [], SAMPLED).map((scope) =>
        columns.map(({ read }) => read({ scope, stored: first as StoredRecord })),
      ),
    )
    .filter((row) => row.some((value) => value !== null))
  const unknown = rows.filter((row) => !row.some((value, at) => columns[at]?.known.has(String(value))))
  const strays = [...groupBy(unknown, String).values()].filter(
    (same) =>
      same.length > Math.max(2, filled.length / 2) ||
      shareOf([...columns.entries()], ([at, { isOdd }]) => isOdd(same[0]?.[at] ?? null)) >= 1 / 3,
  )
  return strays.flat().length > rows.length * BEARABLE_SHARE
}
