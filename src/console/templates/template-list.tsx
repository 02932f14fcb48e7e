import type { VNode } from 'preact'
import type { StoredTemplate } from '../../service/shapes.ts'
import { fetchCrawls, LastCrawl, REFRESH_MS } from '../crawls/last-crawl.tsx'
import { SCHEDULES } from '../editor/settings-card.tsx'
import { api } from '../lib/api.ts'
import { startCrawl } from '../lib/crawling.ts'
import { formatInstant } from '../lib/format.ts'
import { linkTo } from '../lib/router.ts'
import { useAction, useLoad } from '../lib/use-load.ts'
import { PageHeader, Table, VisuallyHiddenHeading } from '../ui/page.tsx'
import { Await, Empty, Failure } from '../ui/states.tsx'

const RECENT_CRAWLS = 50

const HEADINGS = [
  'Template',
  'Collections',
  'Schedule',
  'Last crawl',
  'Next crawl',
  'Changed',
  <VisuallyHiddenHeading key="" label="Crawl" />,
]

export function TemplateList(): VNode {
  const loaded = useLoad(
    () =>
      Promise.all([
        api<{ templates: StoredTemplate[] }>('v1/templates'),
        fetchCrawls({ limit: RECENT_CRAWLS }),
      ]),
    [],
    { refreshMs: REFRESH_MS },
  )
  const action = useAction()
  return (
    <>
      <PageHeader
        title="Templates"
        about="Each says how to find one site's pages and read records from them."
      >
        <a class="button primary" href={linkTo(['new'])}>
          New template
        </a>
      </PageHeader>
      <Failure error={action.error} />
      <Await loaded={loaded}>
        {([{ templates }, recent]) =>
          templates.length === 0 ? (
            <Empty title="No templates yet">All that a new one needs is the URL of a page.</Empty>
          ) : (
            <Table label="Templates" headings={HEADINGS}>
              {templates.map(
                ({ name, label, extract, schedule = '', timezone = 'UTC', nextRunAt, updatedAt }) => (
                  <tr key={name} class="middle">
                    <td>
                      <a href={linkTo(['templates', name])}>{name}</a>{' '}
                      {label && <small class="line">{label}</small>}
                    </td>
                    <td>{[...new Set(extract.map(({ collection }) => collection))].join(', ')}</td>
                    <td class="date">
                      {SCHEDULES.get(schedule) ?? <code>{schedule}</code>}{' '}
                      {schedule && <small class="line">{timezone}</small>}
                    </td>
                    <td class="date">
                      <LastCrawl template={name} recent={recent} />
                    </td>
                    <td class="date">{nextRunAt ? formatInstant(nextRunAt) : '–'}</td>
                    <td class="date">{formatInstant(updatedAt)}</td>
                    <td class="number">
                      <button
                        type="button"
                        aria-label={`Crawl now: ${name}`}
                        disabled={action.isBusy}
                        onClick={() => action.run(() => startCrawl(name))}
                      >
                        Crawl now
                      </button>
                    </td>
                  </tr>
                ),
              )}
            </Table>
          )
        }
      </Await>
    </>
  )
}
