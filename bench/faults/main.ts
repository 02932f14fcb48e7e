// npm run bench:faults [-- part ...]. Exits with 1 at the first fault that the server does not survive.
import { runParts, withScope } from '../support/report.ts'
import { cluster } from './cluster.ts'
import { kills } from './kills.ts'
import { largeRecords } from './large-records.ts'
import { limits } from './limits.ts'
import { load } from './load.ts'
import { malformed } from './malformed.ts'
import { overload } from './overload.ts'

await runParts({ kills, malformed, limits, 'large-records': largeRecords, overload, cluster, load }, (part) =>
  withScope(part),
)
