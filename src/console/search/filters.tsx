import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { SearchAnswer } from '../../service/queries/shapes.ts'
import type { CollectionField } from '../../store/shapes.ts'
import { formatLabel, valueAt } from '../lib/format.ts'
import { setQuery } from '../lib/router.ts'
import { TextInput } from '../ui/controls.tsx'
import { Facet } from './facet.tsx'
import { chooseInputType, isFacet } from './filter-fields.ts'
import type { SearchState } from './search-state.ts'
import type { Condition } from './where.ts'

interface RangeProps {
  field: CollectionField
  extent?: { min: number; max: number }
  condition?: Condition
}

function Range({ field, extent, condition }: RangeProps): VNode {
  const bound = (end: 'min' | 'max', value?: string): VNode => (
    <TextInput
      label={`${formatLabel(field)} ${end === 'min' ? 'from' : 'to'}`}
      hideLabel
      type={chooseInputType(field)}
      placeholder={String(extent?.[end] ?? end)}
      value={value}
      onChange={(text) => setQuery({ [`${end}.${field.name}`]: text, page: '' }, { replace: true })}
    />
  )
  return (
    <fieldset>
      <legend>{formatLabel(field)}</legend>
      <div class={`range ${field.type}`}>
        {bound('min', condition?.gte)}
        {bound('max', condition?.lte)}
      </div>
    </fieldset>
  )
}

export function Filters({ state, answer }: { state: SearchState; answer?: SearchAnswer }): VNode | null {
  const [isOpen, setOpen] = useState(() => matchMedia('(width > 52rem)').matches)
  if (state.fields.length === 0) return null
  return (
    <details class="filters" open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>Filters</summary>
      {state.fields.map((field) =>
        isFacet(field) ? (
          <Facet
            key={field.name}
            field={field}
            state={state}
            counts={valueAt(answer?.facets, field.name) ?? {}}
          />
        ) : (
          <Range
            key={field.name}
            field={field}
            extent={valueAt(answer?.ranges, field.name)}
            condition={state.conditions[field.name]}
          />
        ),
      )}
    </details>
  )
}
