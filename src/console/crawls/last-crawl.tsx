import type { VNode } from 'preact'
import type { Crawl } from '../../crawl/shapes.ts'
import { api } from '../lib/api.ts'
import { formatInstant } from '../lib/format.ts'
import { linkTo } from '../lib/router.ts'
import { useLoad } from '../lib/use-load.ts'
import { Status } from './status.tsx'

export const REFRESH_MS = 3000

export async function fetchCrawls(query: { template?: string; limit: number }): Promise<Crawl[]> {
  return (await api<{ crawls: Crawl[] }>('v1/crawls', { query })).crawls
}

/** `recent` is one list for many templates. A template that has no crawl in it is asked for once. */
export function LastCrawl({ template, recent }: { template: string; recent: Crawl[] }): VNode {
  const listed = recent.find((crawl) => crawl.template === template)
  const older = useLoad(async () => (listed ? [] : fetchCrawls({ template, limit: 1 })), [template, !listed])
  const crawl = listed ?? older.value?.[0]
  if (!crawl) return <span class="muted">–</span>
  return (
    <>
      <Status crawl={crawl} /> <a href={linkTo(['crawls', crawl.id])}>{formatInstant(crawl.createdAt)}</a>
    </>
  )
}
