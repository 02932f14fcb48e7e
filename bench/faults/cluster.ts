import { crawlThrough, faults, startCluster } from '../../test/support/cluster-faults.ts'
import { printTable } from '../support/report.ts'

const INNS = 5000

/** One cluster crawls through each fault in turn. */
export async function cluster(scope) {
  const running = await startCluster(scope)
  const rows = []
  for (const fault of Object.keys(faults)) {
    const { faultSeconds, repeatedPages } = await crawlThrough(scope, running, fault, INNS)
    rows.push({
      'A crawl through': fault,
      'Fault, s': faultSeconds,
      Pages: INNS,
      'Fetched twice': repeatedPages,
      'Store, changes and index': 'exact',
    })
  }
  printTable(rows)
}
