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
  return (
    <>
      <span class={`badge ${TONES[crawl.status]}`}>{crawl.status}</span> <small>{describeScope(crawl)}</small>
    </>
  )
}
