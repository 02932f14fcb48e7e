// Times each feature through each interface that offers it, at a usual size and at ten times that.
import { mapValues } from 'es-toolkit'
import { printTable, runParts, withScope } from '../support/report.ts'
import { timeOneSite } from './one-site.ts'
import { timeSeveralSites } from './several-sites.ts'
import { createTimer, type Timings } from './timer.ts'

const SIZES = { 'Usual, ms': 1, 'Ten times, ms': 10 }
const scale = Number(process.env.BENCH_SCALE ?? 1)

await runParts(
  mapValues({ 'one-site': timeOneSite, 'several-sites': timeSeveralSites }, (measure) => async () => {
    const rows: Timings = new Map()
    for (const [column, size] of Object.entries(SIZES))
      await withScope((scope) => measure(scope, createTimer(rows, column), size * scale))
    printTable([...rows.values()])
  }),
  withScope,
)
