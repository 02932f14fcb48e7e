import type { VNode } from 'preact'
import { useEffect } from 'preact/hooks'
import type { SearchAnswer } from '../../service/queries/shapes.ts'
import { setQuery } from '../lib/router.ts'
import { PAGE_SIZE, type SearchState } from './search-state.ts'

export function Pager({ state, answer }: { state: SearchState; answer: SearchAnswer }): VNode | null {
  const { page, skip } = state
  const { total, nextOffset } = answer
  const last = Math.max(1, Math.ceil(total / PAGE_SIZE))
  const isPastEnd = page > last
  useEffect(() => {
    if (isPastEnd) setQuery({ page: last > 1 ? String(last) : '' }, { replace: true })
  }, [isPastEnd])
  if (last <= 1 && page === 1 && !skip && !nextOffset) return null
  const turnTo = (number: number, skipped = 0): void => {
    setQuery({ page: skipped > 0 ? `${number}-${skipped}` : number > 1 ? String(number) : '' })
    scrollTo(0, 0)
  }
  return (
    <nav class="row spread" aria-label="Pages">
      <button type="button" disabled={page === 1 && !skip} onClick={() => turnTo(skip ? page : page - 1)}>
        Previous
      </button>
      <span class="muted">
        Page {page.toLocaleString()} of {last.toLocaleString()}
        {skip > 0 && ', continued'}
      </span>
      <button
        type="button"
        disabled={page >= last && !nextOffset}
        onClick={() => (nextOffset ? turnTo(page, nextOffset % PAGE_SIZE) : turnTo(page + 1))}
      >
        Next
      </button>
    </nav>
  )
}
