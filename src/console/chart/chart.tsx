import { range, uniq } from 'es-toolkit'
import type { VNode } from 'preact'
import { useEffect, useMemo, useRef } from 'preact/hooks'
import UPlot from 'uplot'
import 'uplot/dist/uPlot.min.css'
import type { SeriesAnswer } from '../../store/query/shapes.ts'
import { Table } from '../ui/page.tsx'
import { Value } from '../ui/value.tsx'

export type Measure = 'mean' | 'last' | 'min' | 'max'

const COLOURS = ['#2a9470', '#d98324', '#4c86d6', '#c9577f', '#8a6fd1', '#2ba3b5', '#9a9a2e', '#8c8279']
const HEIGHT = 300
const DAY_SECONDS = 86_400
const LABEL_WIDTH = 150

const dayFormat = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeZone: 'UTC' })

interface Lines {
  dates: string[]
  lines: { label: string; values: (number | null)[] }[]
}

function buildLines({ field, series }: SeriesAnswer, measure: Measure): Lines {
  const shown = series.slice(0, COLOURS.length)
  const dates = [...new Set(shown.flatMap(({ points }) => points.map(({ date }) => date)))].sort()
  const lines = shown.map(({ group, points }) => {
    const values = new Map(points.map((point) => [point.date, Number(point[measure].toPrecision(10))]))
    const label = String(group ?? (series.length > 1 ? 'none' : field))
    return { label, values: dates.map((date) => values.get(date) ?? null) }
  })
  return { dates, lines }
}

/** Whole days from the first to the last, for at least two labels on the narrowest screen. */
function spreadDays(first: number, last: number, count: number): number[] {
  const gaps = Math.max(1, count - 1)
  const days = (last - first) / DAY_SECONDS
  return uniq(range(gaps + 1).map((index) => first + Math.round((index * days) / gaps) * DAY_SECONDS))
}

function draw(element: HTMLElement, { dates, lines }: Lines): UPlot {
  const axis = {
    stroke: () => getComputedStyle(element).color,
    grid: { stroke: '#8882', width: 1 },
    ticks: { show: false },
    font: `12px ${getComputedStyle(element).fontFamily}`,
  }
  const written = (value: number | null): string =>
    value?.toLocaleString(undefined, { maximumSignificantDigits: 10 }) ?? '–'
  // The axis counts plain seconds from midnights in UTC, where no day is longer than another.
  const times = dates.map((date) => Date.parse(date) / 1000)
  const margin = times.length > 1 ? DAY_SECONDS / 2 : 3 * DAY_SECONDS
  const [first, last] = [times[0] as number, times.at(-1) as number]
  const options: UPlot.Options = {
    width: element.clientWidth,
    height: HEIGHT,
    padding: [null, 40, null, null],
    scales: { x: { time: false, range: [first - margin, last + margin] } },
    axes: [
      {
        ...axis,
        splits: ({ width }) => spreadDays(first, last, Math.floor(width / LABEL_WIDTH)),
        values: (_, ticks) => ticks.map((seconds) => dayFormat.format(seconds * 1000)),
      },
      { ...axis, size: 72, values: (_, ticks) => ticks.map(written) },
    ],
    series: [
      { label: 'Date', value: (_, seconds) => (seconds === null ? '–' : dayFormat.format(seconds * 1000)) },
      ...lines.map(({ label }, index) => ({
        label,
        stroke: COLOURS[index],
        width: 2,
        spanGaps: true,
        points: { fill: COLOURS[index] },
        value: (_: UPlot, value: number | null) => written(value),
      })),
    ],
  }
  return new UPlot(options, [times, ...lines.map(({ values }) => values)], element)
}

export function Chart({ answer, measure }: { answer: SeriesAnswer; measure: Measure }): VNode {
  const holder = useRef<HTMLDivElement>(null)
  const data = useMemo(() => buildLines(answer, measure), [answer, measure])
  useEffect(() => {
    const element = holder.current
    if (!element) return
    const plot = draw(element, data)
    const resizing = new ResizeObserver(() => plot.setSize({ width: element.clientWidth, height: HEIGHT }))
    resizing.observe(element)
    return () => {
      resizing.disconnect()
      plot.destroy()
    }
  }, [data])

  if (data.dates.length === 0) return <p class="muted">There are no values to chart.</p>
  return (
    <>
      <div ref={holder} class="chart" aria-hidden="true" />
      {answer.series.length > data.lines.length && (
        <small>
          The first {data.lines.length} of {answer.series.length} lines. Use a filter to choose others.
        </small>
      )}
      <details>
        <summary>As a table</summary>
        <Table label="Charted values" headings={['Date', ...data.lines.map(({ label }) => label)]}>
          {data.dates.map((date, row) => (
            <tr key={date}>
              <td>{date}</td>
              {data.lines.map(({ label, values }) => (
                <td key={label}>
                  <Value value={values[row]} />
                </td>
              ))}
            </tr>
          ))}
        </Table>
      </details>
    </>
  )
}
