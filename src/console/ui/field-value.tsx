import type { VNode } from 'preact'
import type { Hit } from '../../service/queries/shapes.ts'
import type { CollectionField } from '../../store/shapes.ts'
import { valueAt } from '../lib/format.ts'
import { formatConverted, formatStated } from '../lib/money.ts'
import { Value } from './value.tsx'

interface Props {
  record: Partial<Hit>
  field: CollectionField
  /** That of the record's converted amounts. */
  currency?: string
}

/** Money names its currency, and a converted amount has the site's own beside it. */
export function FieldValue({ record, field, currency }: Props): VNode {
  const { name, type } = field
  const stated = formatStated(record, field)
  const converted = formatConverted(record, field, currency)
  if (converted && stated && !stated.includes(currency ?? '')) {
    return (
      <>
        {converted} <small>({stated})</small>
      </>
    )
  }
  return (
    <Value
      value={stated ?? converted ?? valueAt(record, name)}
      type={type}
      highlight={valueAt(record._highlights, name)}
    />
  )
}
