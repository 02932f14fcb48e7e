// npm run bench [-- part ...]
import { comparisons } from './crawl/compare.ts'
import { latency, memory } from './crawl/scale.ts'
import { startStaticSite } from './crawl/sites.ts'
import { runParts, withScope } from './support/report.ts'

await withScope(async (site) => {
  const origin = await startStaticSite(site)
  await runParts({ ...comparisons, memory, latency }, (part) => withScope((scope) => part(origin, scope)))
})
