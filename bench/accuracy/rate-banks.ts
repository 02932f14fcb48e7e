// npm run bench:rate-banks: every value that the templates in templates/rates/ store, beside an independent reader's.
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { countBy, sum } from 'es-toolkit'
import { spawnServer } from '../../test/support/command.ts'
import { corpusFolder } from '../../test/support/corpus.ts'
import { crawlBank } from '../../test/support/rate-banks.ts'
import { scratchFolder } from '../../test/support/store.ts'
import { printTable, withScope } from '../support/report.ts'

type Rate = [day: string, rate: number]

const reader = [join(import.meta.dirname, 'rate_banks.py'), join(corpusFolder, 'rate-banks')]
const expected: Record<string, Rate[]> = JSON.parse(
  execFileSync(process.env.PYTHON ?? 'python3', reader, { encoding: 'utf8', maxBuffer: 2 ** 26 }),
)

function countAbsent(rates: Rate[], others: Rate[]): number {
  // Python's arithmetic is binary, so the last digits may differ.
  const [counts, otherCounts] = [rates, others].map((list) =>
    countBy(list, ([day, rate]) => `${day} ${rate.toPrecision(12)}`),
  )
  return sum(Object.entries(counts).map(([key, count]) => Math.max(0, count - (otherCounts[key] ?? 0))))
}

await withScope(async (scope) => {
  const server = await spawnServer(scope, { DATA: scratchFolder() })
  const rows = []
  for (const [bank, rates] of Object.entries(expected)) {
    const { crawl, records } = await crawlBank(scope, server, bank)
    const stored: Rate[] = records.map(({ day, rate }) => [day, rate ?? Number.NaN])
    const [wrong, missing] = [countAbsent(stored, rates), countAbsent(rates, stored)]
    rows.push({ Bank: bank, Status: crawl.status, Records: stored.length, Wrong: wrong, Missing: missing })
    if (wrong + missing > 0 || crawl.status !== 'done') process.exitCode = 1
  }
  printTable(rows)
})
