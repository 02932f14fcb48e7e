import { sumBy } from 'es-toolkit'
import type { VNode } from 'preact'
import type { Crawl } from '../../crawl/shapes.ts'
import { describeScope } from '../lib/crawling.ts'

const TONES: Record<Crawl['status'], string> = {
  queued: 'busy',
  running: 'busy',
  done: 'good',
  partial: 'warn',
  held: 'warn',
  failed: 'bad',
  cancelled: '',
}

export function Status({ crawl }: { crawl: Crawl }): VNode {
  const missing = sumBy(crawl.kept, ({ count }) => count)
  return (
    <>
      <span class={`badge ${TONES[crawl.status]}`}>{crawl.status}</span>{' '}
      {crawl.status === 'done' && missing > 0 && (
        <span class="badge warn">{missing.toLocaleString()} not found</span>
      )}{' '}
      <small>{describeScope(crawl)}</small>
    </>
  )
}
