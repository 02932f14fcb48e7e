import { maxBy, sumBy } from 'es-toolkit'
import { compileRecordFinder } from '../../../extract/records/find.ts'
import type { Scope } from '../../../extract/records/scope.ts'
import { groupBy } from '../../arrays.ts'
import { getTextIndex } from '../../dom/text-index.ts'
import { findJsonDocuments } from '../../rules/json.ts'
import type { ExpectedValue } from '../../values/expected.ts'
import { exactness, findRecordOccurrences } from '../../values/occurrences.ts'
import { EXACTNESS } from '../../weights.ts'
import type { Layout } from '../regions/layout.ts'
import { proposeJsonLayouts } from './json-layouts.ts'
import { proposeLineLayouts } from './line-layouts.ts'
import { proposeTreeLayouts } from './tree-layouts.ts'
import type { ExampleRecord } from './types.ts'

const SHORT_LIST = 30

/** Ways to find the records of which the examples are some. `words` are those of the fields' names. */
export function proposeLayouts(examples: ExampleRecord[], regions: Scope[], words: string[]): Layout[] {
  const inTree = regions.some(({ open, json }) => open.isMarkup && !json)
    ? proposeTreeLayouts(examples, regions, words)
    : []
  const all = [...inTree, ...proposeLineLayouts(examples), ...proposeJsonLayouts(examples)]
  return [...groupBy(all, (layout) => JSON.stringify(layout)).values()].map(([layout]) => layout as Layout)
}

/** The records in each region. */
export function findRecords(layout: Layout, regions: Scope[]): Map<Scope, Scope[]> {
  const find = compileRecordFinder(layout)
  return new Map(regions.map((region) => [region, find(region)]))
}

/** How plainly a page or a record holds a value, from 0 to 1. */
export function presenceScore(scope: Scope, whole: ExpectedValue): number {
  const expected = whole.items?.[0] ?? whole
  const occurrences = scope.json ? [] : findRecordOccurrences(scope, expected)
  if (occurrences.length > 0) return Math.max(...occurrences.map(exactness))
  const leaves = findJsonDocuments(scope).flatMap((data) => data.leaves)
  if (leaves.some(({ text }) => expected.is(text))) return 1
  return leaves.some(({ text }) => expected.findIn(text).length > 0) ? EXACTNESS.partOfJson : 0
}

/** In a long list, only the records that show an example's longest text are worth a closer look. */
function likelyRecords(scopes: Scope[], { values }: ExampleRecord): Scope[] {
  const needle = maxBy([...values.values()], (expected) => expected.needle?.length ?? 0)?.needle
  const likely =
    needle && scopes.length > SHORT_LIST
      ? scopes.filter((scope) => !scope.json && getTextIndex(scope).normalizedText.includes(needle))
      : []
  return likely.length > 0 ? likely : scopes
}

/** For each example, the record that holds most of its values, and more than a `share` of them. No record serves two. */
export function locateExamples(
  examples: ExampleRecord[],
  records: Map<Scope, Scope[]>,
  share = 0,
): (Scope | undefined)[] {
  const taken = new Set<Scope>()
  return examples.map((example) => {
    const { region, values } = example
    let best: Scope | undefined
    let most = Math.max(EXACTNESS.partOfJson, values.size * share)
    for (const scope of likelyRecords(records.get(region) ?? [], example)) {
      const held = taken.has(scope)
        ? 0
        : sumBy([...values.values()], (expected) => presenceScore(scope, expected))
      if (held > most) [best, most] = [scope, held]
      if (most === values.size) break
    }
    if (best) taken.add(best)
    return best
  })
}
