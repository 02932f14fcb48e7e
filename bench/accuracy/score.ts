import { hash } from 'node:crypto'

/** One line of the report. Figures are percentages. */
export interface ReportRow {
  work: string
  /** On the sites used for tuning. Absent when only the held-out part was run. */
  score?: number
  /** On the sites kept aside. */
  heldOut?: number
  target?: number
  /** The target is a ceiling. */
  below?: boolean
  /** Depends on the machine, so it has no floor. */
  isTiming?: boolean
  peer?: string
  note?: string
}

/** A third of the sites, chosen by name, are never looked at while tuning. */
export function isHeldOut(site: string): boolean {
  return hash('sha256', site, 'buffer').readUInt32BE() % 3 === 0
}

/** From 0 to 1. */
export function f1(right: number, found: number, wanted: number): number {
  return found + wanted === 0 ? 1 : (2 * right) / (found + wanted)
}

export function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length
}

/** In microseconds. */
export function cpuTime(work: () => unknown, runs = 1): number {
  const start = process.cpuUsage()
  for (let run = 0; run < runs; run++) work()
  const { user, system } = process.cpuUsage(start)
  return (user + system) / runs
}
