// npm run bench [-- part ...]
import { mapValues, once } from 'es-toolkit'
import { bulkParts } from './crawl/bulk/run.ts'
import { comparisons } from './crawl/compare.ts'
import { largeFeed } from './crawl/large-feed.ts'
import { latency, memory } from './crawl/scale.ts'
import { startStaticSite } from './crawl/sites.ts'
import { runParts, withScope } from './support/report.ts'

await withScope(async (site) => {
  const startSite = once(() => startStaticSite(site))
  const pageParts = mapValues(
    { ...comparisons, memory, latency },
    (part) => async (scope) => part(await startSite(), scope),
  )
  await runParts({ ...pageParts, ...bulkParts, 'large-feed': largeFeed }, withScope)
})
