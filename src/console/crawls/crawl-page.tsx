import type { VNode } from 'preact'
import type { Crawl } from '../../crawl/shapes.ts'
import { api, path } from '../lib/api.ts'
import { isActive, startCrawl } from '../lib/crawling.ts'
import { formatInstant } from '../lib/format.ts'
import { linkTo } from '../lib/router.ts'
import { useAction } from '../lib/use-load.ts'
import { Card, PageHeader } from '../ui/page.tsx'
import { Await, Failure } from '../ui/states.tsx'
import { FailedPages, FillRates, KeptRecords, Problems } from './findings.tsx'
import { Held, Repair } from './held.tsx'
import { Status } from './status.tsx'
import { useCrawl } from './use-crawl.ts'

function Counts({ title, counts }: { title: string; counts: Record<string, number> }): VNode {
  return (
    <Card title={title}>
      <dl class="counts">
        {Object.entries(counts).map(([name, count]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd class={count === 0 ? 'muted' : undefined}>{count.toLocaleString()}</dd>
          </div>
        ))}
      </dl>
    </Card>
  )
}

function Progress({ pages }: Pick<Crawl, 'pages'>): VNode {
  const known = Object.values(pages).reduce((sum, count) => sum + count, 0)
  return (
    <progress aria-label="Pages done, of those found so far" max={known || 1} value={known - pages.waiting} />
  )
}

function formatTimes({ version, createdAt, startedAt, endedAt }: Crawl): string {
  const seconds = startedAt && endedAt && (Date.parse(endedAt) - Date.parse(startedAt)) / 1000
  const took = seconds ? ` · took ${seconds.toLocaleString(undefined, { maximumFractionDigits: 1 })} s` : ''
  return `Version ${version} · ${formatInstant(startedAt ?? createdAt)}${took}`
}

function Report({ crawl, reload }: { crawl: Crawl; reload(): void }): VNode {
  const action = useAction()
  const cancel = (): Promise<unknown> => api(path`v1/crawls/${crawl.id}/cancel`, { method: 'POST' })
  const collection = crawl.health[0]?.collection
  return (
    <>
      <PageHeader
        title={`Crawl of ${crawl.template}`}
        back={{ link: linkTo(['crawls']), label: 'Crawls' }}
        about={
          <>
            <span role="status">
              <Status status={crawl.status} />
            </span>{' '}
            {formatTimes(crawl)}
          </>
        }
      >
        <a class="button" href={linkTo(['templates', crawl.template])}>
          Template
        </a>
        <button
          type="button"
          disabled={action.isBusy}
          onClick={() => action.run(isActive(crawl) ? cancel : () => startCrawl(crawl.template))}
        >
          {isActive(crawl) ? 'Cancel' : 'Crawl again'}
        </button>
        {collection && crawl.status !== 'held' && (
          <a class="button primary" href={linkTo(['search', collection])}>
            Search the records
          </a>
        )}
      </PageHeader>
      <Failure error={action.error} />
      {isActive(crawl) && <Progress pages={crawl.pages} />}
      {crawl.status === 'held' && <Held crawl={crawl} onAccepted={reload} />}
      {crawl.status === 'held' && crawl.repair === 'offered' && <Repair crawl={crawl} />}
      {crawl.stoppedBecause && crawl.status !== 'held' && (
        <p class={crawl.status === 'failed' ? 'notice bad' : 'notice'}>
          Why it stopped: {crawl.stoppedBecause}
        </p>
      )}
      <div class="columns">
        <Counts title="Pages" counts={crawl.pages} />
        <Counts title="Records" counts={crawl.records} />
      </div>
      {crawl.pages.failed > 0 && <FailedPages crawl={crawl} />}
      {crawl.kept.length > 0 && <KeptRecords crawl={crawl} />}
      {crawl.problems.length > 0 && <Problems crawl={crawl} />}
      <div class="columns">
        {crawl.health.map((health) => (
          <FillRates key={health.collection} health={health} />
        ))}
      </div>
    </>
  )
}

export function CrawlPage({ id }: { id: string }): VNode {
  const loaded = useCrawl(id)
  return <Await loaded={loaded}>{(crawl) => <Report crawl={crawl} reload={loaded.reload} />}</Await>
}
