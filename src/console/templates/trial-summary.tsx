import type { VNode } from 'preact'
import type { Trial } from '../../induce/trial/shapes.ts'
import { formatCount } from '../lib/format.ts'
import { TriedPages } from '../ui/tried-pages.tsx'

/** What the trial of a suggested or learned template has shown. */
export function TrialSummary({ trial }: { trial: Trial | undefined }): VNode | null {
  if (!trial) return null
  const { pages, rows, complete, corrections, stoppedBecause } = trial
  return (
    <details>
      <summary>
        Tested on {formatCount(pages.length, 'page')}
        {complete ? ', the whole list' : ''}: {formatCount(rows, 'record')}
        {stoppedBecause && `. ${stoppedBecause}`}
      </summary>
      <div class="stack tight">
        {corrections.map((text) => (
          <small key={text}>{text}</small>
        ))}
        <TriedPages pages={pages} />
      </div>
    </details>
  )
}
