import t from 'tap'
import { crawlThrough, faults, startCluster } from '../support/cluster-faults.ts'
import { needsMeili } from '../support/meili.ts'
import { needsPostgres } from '../support/postgres.ts'

t.test('a crawl ends with exact records', { skip: needsPostgres().skip || needsMeili().skip }, async (t) => {
  const cluster = await startCluster(t)
  for (const fault of Object.keys(faults))
    await t.test(`through ${fault}`, (t) => t.resolves(crawlThrough(t, cluster, fault, 150)))
})
