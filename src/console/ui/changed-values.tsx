import type { VNode } from 'preact'
import type { Version } from '../../store/query/shapes.ts'
import { valueAt } from '../lib/format.ts'
import { Value } from './value.tsx'

export const CHANGE_KINDS = { added: 'Added', changed: 'Changed', removed: 'Removed' }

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
          </ins>
        </p>
      ))}
    </>
  )
}
