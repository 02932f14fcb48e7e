import {
  type Draft,
  draftOf,
  frequencyOf,
  gainOf,
  type Option,
  passing,
  type Search,
  specialize,
  weightOf,
} from './search.ts'
import { RULE_FEATURES, type Sheet } from './sheet.ts'

/** The tokens at which a field's values start, or those at which they end. */
export interface Boundary {
  side: 'first' | 'last'
  positions: Int32Array
  /** 1 at each of those positions. */
  marks: Uint8Array
}

/** How many tokens a rule sees on each side of a boundary. */
const WINDOW = 4

export function boundaryOf(sheet: Sheet, side: Boundary['side']): Boundary {
  const positions = Int32Array.from(sheet.spans, (span) => span[side])
  const marks = new Uint8Array(sheet.length)
  for (const at of positions) marks[at] = 1
  return { side, positions, marks }
}

/** The most specific rule for one example: all that is true of the tokens around its boundary. */
export function windowAt(sheet: Sheet, { side }: Boundary, seed: number): Option[] {
  const from = side === 'first' ? -WINDOW : 1 - WINDOW
  const options: Option[] = []
  for (let at = from; at < from + 2 * WINDOW; at++) {
    for (const feature of RULE_FEATURES) {
      const id = sheet.columns[feature][seed + at]
      if (id && (feature !== 'lineHead' || at === 0))
        options.push({ at, feature, ids: [id], anchors: undefined })
    }
  }
  return options
}

/** The tokens that pass a test and are no boundary. */
function negativesOf(sheet: Sheet, { marks }: Boundary, { at, ids }: Option): Int32Array {
  const negatives = sheet.positionsOf(ids[0] as number).slice()
  const words = sheet.columns.word
  let count = 0
  for (let index = 0; index < negatives.length; index++) {
    const anchor = (negatives[index] as number) - at
    if (!marks[anchor] && words[anchor]) negatives[count++] = anchor
  }
  return negatives.subarray(0, count)
}

/** Generalisations of the window around `seed`, each grown from one of its most telling tests. */
export function generalize(
  search: Search,
  boundary: Boundary,
  { seed, positives, count }: { seed: number; positives: Int32Array; count: number },
): Draft[] {
  const { sheet, weights } = search
  const options = windowAt(sheet, boundary, seed)
  const everything = { right: weightOf(positives, weights), wrong: sheet.length }
  return options
    .map((option) => {
      const kept = passing(sheet, positives, option)
      return { option, kept, gain: gainOf(everything, weightOf(kept, weights), frequencyOf(sheet, option)) }
    })
    .sort((a, b) => b.gain - a.gain)
    .slice(0, count)
    .map(({ option, kept }) => {
      const negatives = negativesOf(sheet, boundary, option)
      return specialize(search, draftOf(search, [option], kept, negatives), options)
    })
}
