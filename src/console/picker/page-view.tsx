import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { PageSource } from '../../service/shapes.ts'
import { Check } from '../ui/controls.tsx'
import type { Pick } from './messages.ts'
import { PageFrame } from './page-frame.tsx'

interface Props {
  page: PageSource
  marks?: number[]
  onPick(pick: Pick): void
}

/** A page to click in, with the switch for its styles. */
export function PageView({ page, marks = [], onPick }: Props): VNode {
  const [isPlain, setPlain] = useState(false)
  return (
    <div class="page-view stack tight">
      <PageFrame
        page={page}
        isPlain={isPlain}
        marks={marks}
        onPick={onPick}
        onSheetsMissing={() => setPlain(true)}
      />
      <div class="row spread">
        <small>This is a still copy of the page, with no images.</small>
        <Check label="Leave out the site's styles" checked={isPlain} onChange={setPlain} />
      </div>
    </div>
  )
}
