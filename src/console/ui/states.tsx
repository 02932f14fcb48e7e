import type { ComponentChildren, VNode } from 'preact'
import { explain } from '../lib/explain.ts'
import type { Loaded } from '../lib/use-load.ts'

export function Loading({ label = 'Loading' }: { label?: string }): VNode {
  return (
    <p class="loading" role="status">
      {label}…
    </p>
  )
}

export function Empty({ title, children }: { title: string; children?: ComponentChildren }): VNode {
  return (
    <div class="empty">
      <h2>{title}</h2>
      {children}
    </div>
  )
}

export function Failure({ error, retry }: { error?: Error; retry?: () => void }): VNode | null {
  if (!error) return null
  return (
    <div class="notice bad row spread" role="alert">
      <span>{explain(error)}</span>
      {retry && (
        <button type="button" onClick={retry}>
          Try again
        </button>
      )}
    </div>
  )
}

interface AwaitProps<Value> {
  loaded: Loaded<Value>
  label?: string
  children(value: Value): ComponentChildren
}

/** Shows what has loaded, or that it is loading, or why it failed. */
export function Await<Value>({ loaded, label, children }: AwaitProps<Value>): ComponentChildren {
  const { value, error, reload } = loaded
  if (error) return <Failure error={error} retry={reload} />
  return value === undefined ? <Loading label={label} /> : children(value)
}
