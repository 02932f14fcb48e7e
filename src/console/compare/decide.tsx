import type { ComponentChildren, VNode } from 'preact'
import type { MatchDecision } from '../../store/query/shapes.ts'
import { api, path } from '../lib/api.ts'
import { useAction } from '../lib/use-load.ts'
import { Failure } from '../ui/states.tsx'

export async function decideMatches(collection: string, decisions: MatchDecision[]): Promise<void> {
  for (const body of decisions) await api(path`v1/collections/${collection}/matches`, { body })
}

interface Props {
  collection: string
  decisions: MatchDecision[]
  onUndone(): void
  children: ComponentChildren
}

/** Tells of decisions that were just made, and offers to withdraw them. */
export function Decided({ collection, decisions, onUndone, children }: Props): VNode {
  const action = useAction()
  const withdrawn = decisions.map((decision) => ({ ...decision, same: null }))
  return (
    <>
      <div class="notice row spread">
        <span>{children}</span>
        <button
          type="button"
          disabled={action.isBusy}
          onClick={() => action.run(() => decideMatches(collection, withdrawn).then(onUndone))}
        >
          Undo
        </button>
      </div>
      <Failure error={action.error} />
    </>
  )
}
