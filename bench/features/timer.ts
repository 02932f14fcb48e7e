import { range } from '../../test/support/mutable-site.ts'
import { percentile } from '../support/report.ts'

/** A row for each feature and interface, with a column for each size. */
export type Timings = Map<string, Record<string, unknown>>

export function createTimer(rows: Timings, column: string) {
  /** The median of three runs. Each gets its number, so that no cache can answer it. */
  return async (Feature: string, Through: string, work: (run: number) => Promise<unknown>, runs = 3) => {
    const times = []
    for (const run of range(1, runs)) {
      const began = performance.now()
      const result = (await work(run)) as { code?: number; stderr?: string } | undefined
      if (result?.code) throw new Error(`${Feature}: ${result.stderr}`)
      times.push(performance.now() - began)
    }
    const key = `${Feature} ${Through}`
    rows.set(key, { Feature, Through, ...rows.get(key), [column]: percentile(times, 0.5) })
  }
}

export type Timer = ReturnType<typeof createTimer>
