import type { ComponentChildren, VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { CollectionHealth, Crawl, CrawlPage } from '../../crawl/shapes.ts'
import { api, path } from '../lib/api.ts'
import { explainText } from '../lib/explain.ts'
import { formatCount } from '../lib/format.ts'
import { linkTo } from '../lib/router.ts'
import { useLoad } from '../lib/use-load.ts'
import { CursorPager } from '../ui/cursor-pager.tsx'
import { Card, Table } from '../ui/page.tsx'
import { Await } from '../ui/states.tsx'
import { UrlLink, Value } from '../ui/value.tsx'
import { explainCause } from './causes.ts'
import { KeptPageButton } from './kept-page.tsx'

const formatPercent = (share: number): string => `${Math.floor(share * 100)}%`

export function KeptRecords({ crawl, actions }: { crawl: Crawl; actions: ComponentChildren }): VNode {
  return (
    <Card title="Not found, but kept" actions={actions}>
      <Table label="Records that were kept" headings={['Collection', 'Records', 'Why', 'Last seen on']}>
        {crawl.kept.map(({ collection, count, reason, samplePages: [sample] }) => (
          <tr key={collection + reason}>
            <td>{collection}</td>
            <td>{count.toLocaleString()}</td>
            <td>{explainCause(reason)}</td>
            <td>{sample && <UrlLink url={sample} />}</td>
          </tr>
        ))}
      </Table>
    </Card>
  )
}

const PAGE_LISTS = { failed: 'Failed pages', skipped: 'Skipped pages' }

interface PagesProps {
  crawl: Crawl
  status: keyof typeof PAGE_LISTS
  actions?: ComponentChildren
}

export function UnreadPages({ crawl, status, actions }: PagesProps): VNode {
  const [cursors, setCursors] = useState<string[]>([])
  const query = { status, limit: 20, cursor: cursors.at(-1) }
  const loaded = useLoad(
    () => api<{ pages: CrawlPage[]; next: string | null }>(path`v1/crawls/${crawl.id}/pages`, { query }),
    [query, crawl.pages[status]],
  )
  return (
    <Card title={PAGE_LISTS[status]} actions={actions}>
      <Await loaded={loaded}>
        {({ pages, next }) => (
          <>
            <Table label={PAGE_LISTS[status]} headings={['Page', 'Cause']}>
              {pages.map(({ url, params, cause, keptPage }, row) => (
                <tr key={row}>
                  <td>
                    <UrlLink url={url} />{' '}
                    <small>
                      {params &&
                        Object.entries(params)
                          .map((pair) => pair.join('='))
                          .join(', ')}
                    </small>
                  </td>
                  <td>
                    {cause && explainCause(cause)}{' '}
                    {keptPage && <KeptPageButton route={path`v1/kept-pages/${keptPage}`} />}
                  </td>
                </tr>
              ))}
            </Table>
            <CursorPager cursors={cursors} next={next} onChange={setCursors} />
          </>
        )}
      </Await>
    </Card>
  )
}

export function Problems({ crawl }: { crawl: Crawl }): VNode {
  return (
    <Card title={formatCount(crawl.problemCount, 'problem')}>
      <Table label="Problems" headings={['Field', 'Problem', 'Text', 'Times', 'First seen on']}>
        {crawl.problems.map(({ collection, field, message, raw, count, url }, row) => (
          <tr key={row}>
            <td>{[collection, field].filter(Boolean).join('.')}</td>
            <td>{explainText(message)}</td>
            <td>
              <Value value={raw} />
            </td>
            <td>{count.toLocaleString()}</td>
            <td>
              <UrlLink url={url} />{' '}
              <KeptPageButton route={path`v1/crawls/${crawl.id}/page`} query={{ url }} />
            </td>
          </tr>
        ))}
      </Table>
    </Card>
  )
}

function describeEarlier(status: Crawl['status'] | undefined): string {
  if (status === 'cancelled' || status === 'failed')
    return `an earlier crawl, which ${status === 'failed' ? 'failed' : 'was cancelled'}`
  return status ? 'the last good crawl' : 'an earlier crawl'
}

export function FillRates({
  health: { collection, records, recordsBefore, crawlBefore, fields },
}: {
  health: CollectionHealth
}): VNode {
  const { value: earlier } = useLoad(
    async () => (crawlBefore ? api<Crawl>(path`v1/crawls/${crawlBefore}`) : null),
    [crawlBefore],
  )
  const before =
    recordsBefore === null
      ? ''
      : `, and ${recordsBefore.toLocaleString()} in ${describeEarlier(earlier?.status)}`
  return (
    <Card
      title={`Fill rates of ${collection}`}
      actions={<a href={linkTo(['search', collection])}>Search {collection}</a>}
    >
      <p class="muted">
        {formatCount(records, 'record')}
        {before}
      </p>
      <Table label={`Fill rates of ${collection}`} headings={['Field', 'Filled', 'Before']}>
        {fields.map(({ field, fillRate, fillRateBefore }) => (
          <tr key={field}>
            <td>{field}</td>
            <td class="fill">
              <progress value={fillRate} aria-label={`${field} filled`} /> {formatPercent(fillRate)}
            </td>
            <td class="muted">{fillRateBefore === null ? '–' : formatPercent(fillRateBefore)}</td>
          </tr>
        ))}
      </Table>
    </Card>
  )
}
