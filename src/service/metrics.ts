import { collectDefaultMetrics, Gauge, Registry } from 'prom-client'
import type { CrawlProgress } from '../crawl/progress.ts'
import type { Queries } from '../search/queries.ts'
import type { Store } from '../store/store.ts'
import type { CollectionService } from './services.ts'

type Sample = [labels: Record<string, string>, value: number]

/** The figures are read from the store when they are scraped, so any server of a cluster gives the same. */
export function createMetrics({ db }: Store, collections: CollectionService, queries: Queries): Registry {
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
  gauge('crawls', 'Crawls by template and status', ['template', 'status'], async () => {
    const rows = await db
      .selectFrom('crawls')
      .select(({ fn }) => ['template', 'status', fn.countAll<number>().as('count')])
      .groupBy(['template', 'status'])
      .execute()
    return rows.map(({ count, ...labels }) => [labels, count])
  })
  gauge('crawl_pages', "Pages of each template's latest crawl", ['template', 'outcome'], async () => {
    const latest = db
      .selectFrom('crawls')
      .select(({ fn }) => fn.max('id').as('id'))
      .where('started_at', 'is not', null)
      .groupBy('template')
    const rows = await db
      .selectFrom('crawls')
      .select(['template', 'progress'])
      .where('id', 'in', latest)
      .execute()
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
      const rows = await db
        .selectFrom('crawls')
        .select(({ fn }) => ['template', fn.max('ended_at').as('ended')])
        .where('status', 'in', ['done', 'partial'])
        .groupBy('template')
        .execute()
      return rows.map(({ template, ended }) => [{ template }, Number(ended) / 1000])
    },
  )
  gauge('webhook_messages_waiting', 'Webhook messages not yet delivered', [], async () => {
    const { count } = await db
      .selectFrom('deliveries')
      .select(({ fn }) => fn.count<number>('due_at').as('count'))
      .executeTakeFirstOrThrow()
    return [[{}, count]]
  })
  gauge('meilisearch_up', 'Whether Meilisearch answers', [], async () => [
    [{}, Number((await queries.engine()) === 'meilisearch')],
  ])
  return registry
}
