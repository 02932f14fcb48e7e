import { SingleBar } from 'cli-progress'
import type { Crawl } from '../crawl/shapes.ts'
import type { CrawlService } from '../service/services.ts'

/** Shows a crawl's progress on standard error, and gives the crawl as it ended, or as it stood at `stop`. */
export async function followCrawl(crawls: CrawlService, started: Crawl, stop?: AbortSignal): Promise<Crawl> {
  const bar = new SingleBar({
    format: `${started.template.padEnd(10)} {bar} {value}/{total} pages, {records} records, {status}`,
    barCompleteChar: '█',
    barIncompleteChar: '░',
    barsize: 30,
    noTTYOutput: true,
    notTTYSchedule: 5000,
    emptyOnZero: true,
  })
  let crawl = started
  bar.start(0, 0, { records: 0, status: crawl.status })
  try {
    for await (crawl of crawls.watch(started.id, stop)) {
      const { waiting, fetched, unchanged, failed, skipped } = crawl.pages
      const done = fetched + unchanged + failed + skipped
      const records = crawl.records.added + crawl.records.changed + crawl.records.unchanged
      bar.setTotal(done + waiting)
      bar.update(done, { records, status: crawl.status })
    }
  } finally {
    bar.stop()
  }
  return crawl
}
