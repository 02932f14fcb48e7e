// npm run bench:search [-- part ...]   SECONDS_EACH and RECORDS shorten a trial run.
import { paging } from './search/paging.ts'
import { throughput } from './search/throughput.ts'
import { withScope } from './support/report.ts'

const parts = { throughput, paging }
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts)
const unknown = chosen.find((name) => !Object.hasOwn(parts, name))
if (unknown) throw new Error(`There is no part "${unknown}". The parts are ${Object.keys(parts).join(', ')}.`)

for (const name of chosen) await withScope(parts[name])
