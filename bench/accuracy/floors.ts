import type { ReportRow } from './score.ts'

/**
 * The figures that the code has reached, on the sites used for tuning and on those held out. Scoring is
 * deterministic, so they are exact to the last place shown. Raise a floor when its figure rises.
 */
const FLOORS: Record<string, [score: number, heldOut?: number]> = {
  'suggest: search-results, record F1': [97.1033, 97.4092],
  'suggest: wien, court-lists, review-lists, F1 of the count': [98.2195, 97.9564],
  'suggest: wien, court-lists, values in the right column': [96.8461, 98.4966],
  "suggest: wien, F1 of the count on the site's other pages": [98.3009, 98.9349],
  'suggest: boilerplate, word F1': [98.1152],
  'suggest: tables, rate-pages, cells right': [99.8496, 99.5608],
  'suggest: structured-data, values found': [100, 99.7157],
  'auto: products, F1 of price': [91.6667, 100],
  'auto: products, F1 of SKU': [95.7447, 91.3043],
  'auto: products, F1 of availability': [95.8333, 91.3043],
  'auto: products, F1 of availability with nulls as misses': [92.4731, 88.8889],
  'auto: lodging, F1 of address': [80],
  'Learn: swde and exalg, three pages': [99.1969, 100],
  'Learn: swde and exalg, one page': [97.8444, 100],
  'Learn: wien, two records': [97.0653, 99.1453],
  'Learn: search-results, two titles': [96.4713, 97.2543],
  'Repair: broken fields recovered': [99.1453, 95.4545],
  // An error rate, so these two are ceilings.
  'Repair: wrong values': [0.01, 0.0135],
  'Running text, hmm: seminars, mean F1': [86.8047, 85.7209],
  'Running text, rapier: seminars, mean F1': [85.3479, 85.2641],
  'Running text, bwi: seminars, mean F1': [86.3656, 87.0307],
  'Running text, lp2: seminars, mean F1': [82.6401, 80.4815],
  'Running text, auto: seminars, mean F1': [95.0727, 91.83],
  'Matching: hotels, F1': [100, 98.9247],
  'Matching: hotels, precision': [100, 100],
  'Matching: hotels, links with no partners': [2],
  'Matching: restaurants, F1': [99.2806, 100],
  'Matching: restaurants, precision': [100, 100],
  'Matching: restaurants, links with no partners': [0],
  'Matching: electronics, F1': [94.9008, 95.8269],
  'Matching: electronics, precision': [99.5542, 100],
  'Matching: electronics, links with no partners': [13],
  'Matching: software, F1': [75.4121, 73.7327],
  'Matching: software, precision': [79.1, 77.4194],
}

const DECIMALS = 4

export interface FloorCheck {
  holds: boolean
  message: string
}

/** One check for each figure of a row. A figure that has no floor, or is not a number, fails. */
export function checkFloors({ work, score, heldOut, below, isTiming }: ReportRow): FloorCheck[] {
  if (isTiming) return []
  const figures = [
    { side: 'tuned on', figure: score, floor: FLOORS[work]?.[0] },
    { side: 'held out', figure: heldOut, floor: FLOORS[work]?.[1] },
  ]
  return figures.flatMap(({ side, figure, floor = Number.NaN }) => {
    if (figure === undefined) return []
    const rounded = Number(figure.toFixed(DECIMALS))
    return {
      holds: below ? rounded <= floor : rounded >= floor,
      message: `${work} (${side}): ${rounded}, ${below ? 'at most' : 'at least'} ${floor}`,
    }
  })
}
