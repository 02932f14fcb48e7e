import type { VNode } from 'preact'
import type { Crawl } from '../../crawl/shapes.ts'

const TONES: Record<Crawl['status'], string> = {
  queued: 'busy',
  running: 'busy',
  done: 'good',
  partial: 'warn',
  held: 'warn',
  failed: 'bad',
  cancelled: '',
}

export function Status({ status }: Pick<Crawl, 'status'>): VNode {
  return <span class={`badge ${TONES[status]}`}>{status}</span>
}
