import type { VNode } from 'preact'

interface Props {
  /** Those that led to the present page. */
  cursors: string[]
  next: string | null
  onChange(cursors: string[]): void
}

export function CursorPager({ cursors, next, onChange }: Props): VNode | null {
  if (cursors.length === 0 && !next) return null
  return (
    <div class="row spread">
      <button type="button" disabled={cursors.length === 0} onClick={() => onChange(cursors.slice(0, -1))}>
        Previous
      </button>
      <button
        type="button"
        disabled={!next || cursors.includes(next)}
        onClick={() => next && onChange([...cursors, next])}
      >
        Next
      </button>
    </div>
  )
}
