import type { VNode } from 'preact'
import type { Version } from '../../store/query/shapes.ts'
import { valueAt } from '../lib/format.ts'
import { Value } from './value.tsx'

export const CHANGE_KINDS = { added: 'Added', changed: 'Changed', removed: 'Removed' }

/** An edit of the template is in the history too, and must not look like a change on the site. */
function describeEdit(before: unknown, after: unknown): string | undefined {
  if (after === undefined) return '(the field was renamed or dropped)'
  return before !== null && after !== null && typeof before !== typeof after
    ? '(the field got a new type)'
    : undefined
}

export function ChangedValues({ fields, previous }: Pick<Version, 'fields' | 'previous'>): VNode {
  return (
    <>
      {Object.entries(previous ?? {}).map(([name, before]) => (
        <p key={name} class="change">
          {name}:{' '}
          <del>
            <Value value={before} />
          </del>{' '}
          →{' '}
          <ins>
            <Value value={valueAt(fields, name)} />
          </ins>{' '}
          <small>{describeEdit(before, valueAt(fields, name))}</small>
        </p>
      ))}
    </>
  )
}
