import { uniqBy } from 'es-toolkit'
import { collectDefaultMetrics, Gauge, Registry } from 'prom-client'
import type { CrawlProgress } from '../crawl/progress.ts'
import { GOOD_STATUSES } from '../crawl/state.ts'
import { countCrawls, loadLatestCrawlRows } from '../store/crawl/crawls.ts'
import type { Store } from '../store/store.ts'
import { countWaitingDeliveries } from '../store/webhooks.ts'
import type { Queries } from './queries/queries.ts'
import type { CollectionService } from './services.ts'

type Sample = [labels: Record<string, string>, value: number]

/** The figures are read from the store when they are scraped, so any server of a cluster gives the same. */
export function createMetrics(store: Store, collections: CollectionService, queries: Queries): Registry {
  const registry = new Registry()
  collectDefaultMetrics({ register: registry })
  const gauge = (name: string, help: string, labelNames: string[], read: () => Promise<Sample[]>): Gauge =>
    new Gauge({
      name: `gleanery_${name}`,
      help,
      labelNames,
      registers: [registry],
      async collect() {
        const samples = await read()
        this.reset()
        for (const [labels, value] of samples) this.set(labels, value)
      },
    })

  gauge('records', 'Records in each collection', ['collection'], async () =>
    (await collections.list()).map(({ name, count }) => [{ collection: name }, count]),
  )
  gauge('crawls', 'Crawls by template and status', ['template', 'status'], async () =>
    (await countCrawls(store)).map(({ template, status, count }) => [{ template, status }, count]),
  )
  gauge('crawl_pages', "Pages of each template's latest crawl", ['template', 'outcome'], async () => {
    const rows = await loadLatestCrawlRows(store)
    return rows.flatMap(({ template, progress }) =>
      Object.entries((JSON.parse(progress) as CrawlProgress).pages).map(
        ([outcome, count]): Sample => [{ template, outcome }, count],
      ),
    )
  })
  gauge(
    'last_good_crawl_timestamp_seconds',
    'When each template was last crawled as done or partial',
    ['template'],
    async () => {
      const good = (await countCrawls(store)).filter(({ status }) => GOOD_STATUSES.includes(status))
      good.sort((a, b) => Number(b.lastEnded) - Number(a.lastEnded))
      return uniqBy(good, ({ template }) => template).map(({ template, lastEnded }) => [
        { template },
        Number(lastEnded) / 1000,
      ])
    },
  )
  gauge('webhook_messages_waiting', 'Webhook messages not yet delivered', [], async () => [
    [{}, await countWaitingDeliveries(store)],
  ])
  gauge('meilisearch_up', 'Whether Meilisearch answers', [], async () => [
    [{}, Number((await queries.engine()) === 'meilisearch')],
  ])
  return registry
}
