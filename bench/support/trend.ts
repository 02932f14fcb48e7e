import { percentile } from './report.ts'

/** The median slope between all pairs of points (Theil-Sen), which a few outliers do not move. */
export function fitSlope(points: [x: number, y: number][]) {
  const slopes = points.flatMap(([x, y], index) =>
    points.slice(0, index).map(([x0, y0]) => (y - y0) / (x - x0)),
  )
  return percentile(slopes, 0.5)
}
