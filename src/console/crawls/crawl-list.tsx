import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Crawl } from '../../crawl/shapes.ts'
import { api } from '../lib/api.ts'
import { formatInstant } from '../lib/format.ts'
import { linkTo } from '../lib/router.ts'
import { useLoad } from '../lib/use-load.ts'
import { CursorPager } from '../ui/cursor-pager.tsx'
import { PageHeader, Table } from '../ui/page.tsx'
import { Await, Empty } from '../ui/states.tsx'
import { Status } from './status.tsx'

const COUNTS = ['Pages read', 'Failed', 'Added', 'Changed', 'Removed']

function formatCounts({ pages, records }: Crawl): number[] {
  return [pages.fetched + pages.unchanged, pages.failed, records.added, records.changed, records.removed]
}

export function CrawlTable({ template, limit }: { template?: string; limit: number }): VNode {
  const [cursors, setCursors] = useState<string[]>([])
  const query = { template, limit, cursor: cursors.at(-1) }
  const loaded = useLoad(
    () => api<{ crawls: Crawl[]; next: string | null }>('v1/crawls', { query }),
    [query],
    {
      refreshMs: 2000,
    },
  )
  const headings = [
    'Started',
    'Template',
    'Status',
    ...COUNTS.map((label) => (
      <th key={label} class="number">
        {label}
      </th>
    )),
  ]
  return (
    <Await loaded={loaded}>
      {({ crawls, next }) =>
        crawls.length === 0 ? (
          <Empty title="No crawls yet">
            A crawl starts from a template's “Crawl now”, or by its schedule.
          </Empty>
        ) : (
          <>
            <Table label="Crawls" headings={headings}>
              {crawls.map((crawl) => (
                <tr key={crawl.id}>
                  <td class="date">
                    <a href={linkTo(['crawls', crawl.id])}>{formatInstant(crawl.createdAt)}</a>
                  </td>
                  <td>
                    {crawl.template} <small>v{crawl.version}</small>
                  </td>
                  <td>
                    <Status crawl={crawl} />
                  </td>
                  {formatCounts(crawl).map((count, index) => (
                    <td key={COUNTS[index]} class="number">
                      {count.toLocaleString()}
                    </td>
                  ))}
                </tr>
              ))}
            </Table>
            <CursorPager cursors={cursors} next={next} onChange={setCursors} />
          </>
        )
      }
    </Await>
  )
}

export function CrawlList(): VNode {
  return (
    <>
      <PageHeader title="Crawls" about="Every run of a template, newest first." />
      <CrawlTable limit={25} />
    </>
  )
}
