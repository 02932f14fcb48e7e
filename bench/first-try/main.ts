// npm run bench:first-try [-- --sites 120 | --seed 7 --trace] [--held-out]
// Whether one URL, with no edits, ends with every row of a generated site stored and right.
import { parseArgs } from 'node:util'
import { countBy, groupBy, range } from 'es-toolkit'
import pLimit from 'p-limit'
import { spawnServer } from '../../test/support/command.ts'
import { scratchFolder } from '../../test/support/store.ts'
import { printTable, withScope } from '../support/report.ts'
import { attemptSite } from './attempt.ts'
import { isHeldOut } from './site.ts'

const MIN_RIGHT_SHARE = 0.95

const { values: options } = parseArgs({
  options: {
    sites: { type: 'string', default: '120' },
    seed: { type: 'string', multiple: true },
    'held-out': { type: 'boolean' },
    trace: { type: 'boolean' },
  },
})
const seeds = (options.seed?.map(Number) ?? range(1, Number(options.sites) + 1)).filter(
  (seed) => options['held-out'] || !isHeldOut(seed),
)

const outcomes = await withScope(async (scope) => {
  const server = await spawnServer(scope, { DATA: scratchFolder() })
  return pLimit(3).map(seeds, (seed) => attemptSite(scope, server, seed))
})
for (const { seed, kinds, verdict, note, candidate } of outcomes) {
  const isShown = options.seed || (verdict !== 'right' && !isHeldOut(seed))
  if (isShown) console.log(`${seed} (${kinds}) is ${verdict}. ${note ?? ''}`)
  if (isShown && options.trace) console.log(JSON.stringify({ ...candidate, records: undefined }))
}
const sets = groupBy(outcomes, ({ seed }) => (isHeldOut(seed) ? 'Held out' : 'Tuning'))
printTable(
  Object.entries(sets).map(([name, set]) => ({
    Sites: name,
    all: set.length,
    ...countBy(set, ({ verdict }) => verdict),
  })),
)
const counts = countBy(outcomes, ({ verdict }) => verdict)
if (counts['silently wrong'] || (counts.right ?? 0) < MIN_RIGHT_SHARE * outcomes.length) process.exitCode = 1
