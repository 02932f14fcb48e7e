// npm run bench:simulation [-- --kind chain --seed 2 --crawls 17 --trace]
// Crawls seeded sites that change and go wrong, and compares the store with each site's truth after every crawl.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { spawnServer } from '../../test/support/command.ts'
import { kinds } from './kinds.ts'
import { simulate } from './simulate.ts'
import { describe, summarize } from './summary.ts'

const { values: options } = parseArgs({
  options: {
    kind: { type: 'string', multiple: true, default: Object.keys(kinds) },
    seed: { type: 'string', multiple: true, default: ['1', '2'] },
    crawls: { type: 'string', default: '60' },
    notes: { type: 'boolean' },
    trace: { type: 'boolean' },
  },
})
const unknown = options.kind.find((kind) => !(kind in kinds))
if (unknown)
  throw new Error(`No kind of site is called ${unknown}. Choose from ${Object.keys(kinds).join(', ')}`)

const data = mkdtempSync(join(tmpdir(), 'gleanery-simulation-'))
const closers: (() => unknown)[] = [() => rmSync(data, { recursive: true })]
const cleanup = { teardown: (close: () => unknown) => void closers.unshift(close) }
try {
  const server = await spawnServer(cleanup, { DATA: data })
  const runs = options.kind.flatMap((kind) =>
    options.seed.map((seed) => ({ kind, seed: Number(seed), crawls: Number(options.crawls) })),
  )
  const outcomes = (await Promise.all(runs.map((run) => simulate(cleanup, server, run)))).flat()
  const { misses, notes, figures } = summarize(outcomes)
  if (options.trace) {
    for (const outcome of outcomes) console.log(describe(outcome))
    console.log(JSON.stringify(outcomes.at(-1)?.trace))
  }
  if (options.notes) for (const note of notes) console.log(`Note: ${note}`)
  for (const miss of misses) console.log(`MISS: ${miss}`)
  for (const [name, figure] of Object.entries(figures)) console.log(`${name}: ${figure}`)
  if (misses.length) {
    console.log(
      'Replay a miss with: npm run bench:simulation -- --kind KIND --seed SEED --crawls CRAWL --trace',
    )
    process.exitCode = 1
  }
} finally {
  for (const close of closers) await close()
}
