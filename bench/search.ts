// npm run bench:search [-- part ...]   SECONDS_EACH and RECORDS shorten a trial run.
import { offers } from './search/offers.ts'
import { paging } from './search/paging.ts'
import { throughput } from './search/throughput.ts'
import { runParts, withScope } from './support/report.ts'

await runParts({ throughput, paging, offers }, (part) => withScope(part))
