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

const dayFormat = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' })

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

function draw(element: HTMLElement, { dates, lines }: Lines): UPlot {
  const axis = {
    stroke: () => getComputedStyle(element).color,
    grid: { stroke: '#8882', width: 1 },
    ticks: { show: false },
    font: `12px ${getComputedStyle(element).fontFamily}`,
  }
  const written = (value: number | null): string =>
    value?.toLocaleString(undefined, { maximumSignificantDigits: 10 }) ?? '–'
  // Midnight where the reader is, since that is how the axis reads a time.
  const times = dates.map((date) => Date.parse(`${date}T00:00`) / 1000)
  const margin = times.length > 1 ? DAY_SECONDS / 2 : 3 * DAY_SECONDS
  const options: UPlot.Options = {
    width: element.clientWidth,
    height: HEIGHT,
    scales: { x: { range: [(times[0] as number) - margin, (times.at(-1) as number) + margin] } },
    axes: [
      {
        ...axis,
        space: 100,
        incrs: [1, 2, 7, 14, 30, 90, 180, 365, 1825].map((days) => days * DAY_SECONDS),
        values: (_, ticks) => ticks.map((seconds) => dayFormat.format(seconds * 1000)),
      },
      { ...axis, size: 72, values: (_, ticks) => ticks.map(written) },
    ],
    series: [
      { label: 'Date', value: '{YYYY}-{MM}-{DD}' },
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
