import { groupBy } from '../../arrays.ts'
import { findJsonDocuments } from '../../rules/json.ts'
import { ANY_ITEM, withAnyItem, writeJsonPath, writeScriptSelector } from '../../selectors/json-path.ts'
import type { Layout } from '../regions/layout.ts'
import type { ExampleRecord } from './types.ts'

const MAX_LAYOUTS = 3

/** Arrays, and objects used as such, with an item that holds a value of the example. */
function layoutsHolding({ region, values }: ExampleRecord): Layout[] {
  const expected = [...values.values()].map((each) => each.items?.[0] ?? each)
  return findJsonDocuments(region).flatMap(({ script, leaves }) =>
    leaves
      .filter(({ text }) => expected.some((each) => each.is(text)))
      .flatMap(({ keys }) => {
        const general = withAnyItem(keys)
        const paths = general.flatMap((key, index) =>
          key === ANY_ITEM || index === general.length - 2
            ? writeJsonPath([...general.slice(0, index), ANY_ITEM])
            : [],
        )
        return paths
          .reverse()
          .map((json) => ({ json, ...(script && { within: writeScriptSelector(script) }) }))
      }),
  )
}

/** Where records like the examples may be in a JSON response, or in the JSON of a page's scripts. */
export function proposeJsonLayouts(examples: ExampleRecord[]): Layout[] {
  const same = groupBy(examples.slice(0, 3).flatMap(layoutsHolding), (layout) => JSON.stringify(layout))
  return [...same.values()]
    .filter(({ length }) => length > 1)
    .sort((a, b) => b.length - a.length)
    .slice(0, MAX_LAYOUTS)
    .map(([layout]) => layout as Layout)
}
