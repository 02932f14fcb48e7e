import type { VNode } from 'preact'
import type { Crawl } from '../../crawl/shapes.ts'
import { api, path } from '../lib/api.ts'
import { isActive, startCrawl } from '../lib/crawling.ts'
import { formatInstant } from '../lib/format.ts'
import { linkTo } from '../lib/router.ts'
import { useAction } from '../lib/use-load.ts'
import { Card, PageHeader } from '../ui/page.tsx'
import { Await, Failure } from '../ui/states.tsx'
import { explainCause } from './causes.ts'
import { Changes } from './changes.tsx'
import { FillRates, KeptRecords, Problems, UnreadPages } from './findings.tsx'
import { AcceptButton, Held, hasHeldBack, Repair } from './held.tsx'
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

function formatTimes({ version, createdAt, startedAt, endedAt, stoppedBecause }: Crawl): string {
  // Such a crawl ended when it was accepted, perhaps days later.
  const wasAccepted = /admin accepted/.test(stoppedBecause ?? '')
  const seconds = !wasAccepted && startedAt && endedAt && (Date.parse(endedAt) - Date.parse(startedAt)) / 1000
  const took = seconds ? ` · took ${seconds.toLocaleString(undefined, { maximumFractionDigits: 1 })} s` : ''
  return `Version ${version} · ${formatInstant(startedAt ?? createdAt)}${took}`
}

function Report({ crawl, reload }: { crawl: Crawl; reload(): void }): VNode {
  const action = useAction()
  const cancel = (): Promise<unknown> => api(path`v1/crawls/${crawl.id}/cancel`, { method: 'POST' })
  const collection = crawl.health[0]?.collection
  const { added, changed, removed } = crawl.records
  const accept = crawl.status !== 'held' && hasHeldBack(crawl) && (
    <AcceptButton crawl={crawl} onAccepted={reload} />
  )
  const retry = (
    <button
      type="button"
      disabled={action.isBusy}
      onClick={() => action.run(() => startCrawl(crawl.template, { retry: crawl.id }))}
    >
      Retry these pages
    </button>
  )
  return (
    <>
      <PageHeader
        title={`Crawl of ${crawl.template}`}
        back={{ link: linkTo(['crawls']), label: 'Crawls' }}
        about={
          <>
            <span role="status">
              <Status crawl={crawl} />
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
          // The second click of a double click on Cancel would land on Crawl again.
          onClick={({ detail }) =>
            detail < 2 && action.run(isActive(crawl) ? cancel : () => startCrawl(crawl.template))
          }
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
        <div class={`notice row spread ${crawl.status === 'failed' ? 'bad' : ''}`}>
          <span>
            {crawl.status === 'failed' && 'Why it stopped: '}
            {explainCause(crawl.stoppedBecause)}
          </span>
          {crawl.kept.length === 0 && accept}
        </div>
      )}
      <div class="columns">
        <Counts title="Pages" counts={crawl.pages} />
        <Counts title="Records" counts={crawl.records} />
      </div>
      {crawl.pages.failed > 0 && (
        <UnreadPages crawl={crawl} status="failed" actions={!isActive(crawl) && retry} />
      )}
      {crawl.pages.skipped > 0 && <UnreadPages crawl={crawl} status="skipped" />}
      {crawl.kept.length > 0 && <KeptRecords crawl={crawl} actions={accept} />}
      {crawl.problems.length > 0 && <Problems crawl={crawl} />}
      {!isActive(crawl) && added + changed + removed > 0 && <Changes crawl={crawl} />}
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
  return (
    <>
      {loaded.isReconnecting && <p class="notice warn">The server cannot be reached. Trying again…</p>}
      <Await loaded={loaded}>{(crawl) => <Report crawl={crawl} reload={loaded.reload} />}</Await>
    </>
  )
}
