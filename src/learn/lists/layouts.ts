import { compileRecordFinder } from '../../extract/records/find.ts'
import type { Scope } from '../../extract/records/scope.ts'
import { groupBy, sumOf } from '../../mine/collections.ts'
import { dataOf } from '../rules/embedded.ts'
import { spotsIn } from '../rules/spots.ts'
import type { Wanted } from '../values/wanted.ts'
import { plainnessOf } from './cuts.ts'
import { jsonLayouts } from './json-layouts.ts'
import { lineLayouts } from './line-layouts.ts'
import { treeLayouts } from './tree-layouts.ts'
import type { Layout, Sample } from './types.ts'

/** Ways to find the records of which the samples are some. */
export function layoutsOf(samples: Sample[], regions: Scope[]): Layout[] {
  const inTree = regions.some(({ open, json }) => open.isMarkup && !json) ? treeLayouts(samples, regions) : []
  const all = [...inTree, ...lineLayouts(samples), ...jsonLayouts(samples)]
  return [...groupBy(all, (layout) => JSON.stringify(layout)).values()].map(([layout]) => layout as Layout)
}

/** The records in each region. */
export function recordsBy(layout: Layout, regions: Scope[]): Map<Scope, Scope[]> {
  const find = compileRecordFinder(layout)
  return new Map(regions.map((region) => [region, find(region)]))
}

/** How plainly a record holds a value, from 0 to 1. */
export function presenceOf(scope: Scope, whole: Wanted): number {
  const wanted = whole.items?.[0] ?? whole
  if (!scope.json) return Math.max(0, ...spotsIn(scope, wanted).map(plainnessOf))
  const leaves = dataOf(scope).flatMap((data) => data.leaves)
  if (leaves.some(({ text }) => wanted.is(text))) return 1
  return leaves.some(({ text }) => wanted.findIn(text).length > 0) ? 0.5 : 0
}

/** For each sample, the record that holds most of its values. No record serves two. */
export function locate(samples: Sample[], records: Map<Scope, Scope[]>): (Scope | undefined)[] {
  const taken = new Set<Scope>()
  return samples.map(({ region, values }) => {
    let best: Scope | undefined
    let most = 0.5
    for (const scope of records.get(region) ?? []) {
      const held = taken.has(scope) ? 0 : sumOf(values.values(), (wanted) => presenceOf(scope, wanted))
      if (held > most) [best, most] = [scope, held]
      if (most === values.size) break
    }
    if (best) taken.add(best)
    return best
  })
}
